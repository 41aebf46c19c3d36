"""A trained shot model: what each fold learned, and the one network that makes embeddings."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.baselines import Baselines, Chances
from nba_shots_dag.model.baselines.shot_features import FlatShots
from nba_shots_dag.model.chances import chance_rows, make_predictions
from nba_shots_dag.model.comparison import RECOMMENDED
from nba_shots_dag.model.folds import folds_of
from nba_shots_dag.model.networks.inference import chances
from nba_shots_dag.model.networks.keys import NetworkKey, embedding_network, fold_networks
from nba_shots_dag.model.networks.network import ShotNetwork, Weights
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.model.targets import MAKE
from nba_shots_dag.threads import one_thread

# Fixed in advance: a weight fitted to held-out predictions would have seen the games it scores.
BOOSTING_SHARE, HEADS_BOOSTING_SHARE = 0.6, 0.3
_FORMAT_1_BOOSTING_SHARE = 0.3
# Heaves are too rare to learn from, and every model rates them like long threes. These bounds on
# a make's chance, by feet from the basket, are generous guesses and not fitted.
HEAVE_CEILING = {28: 1.0, 30: 0.4, 35: 0.2, 40: 0.1, 47: 0.04}


@dataclass(frozen=True)
class ShotModel:
    settings: ModelSettings
    offsets_s: tuple[float, ...]
    neighbours: int
    training_games: tuple[str, ...]
    baselines: Mapping[int, Baselines]  # by the fold that was held out
    weights: Mapping[NetworkKey, Weights]
    extra_height_in: Mapping[int, float]  # by player id, as known when it trained
    boosting_share: float = BOOSTING_SHARE  # of a make's chance
    earlier_games: tuple[str, ...] = ()  # those of the model that it started from
    _built: dict[tuple[NetworkKey, str], ShotNetwork] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @property
    def seen_games(self) -> set[str]:
        return {*self.training_games, *self.earlier_games}

    @property
    def network(self) -> ShotNetwork:
        """The final network, trained on every game. Embeddings come from it alone."""
        return self.built(embedding_network(self.settings))

    def held_out_network(self, fold: int) -> ShotNetwork:
        """A network trained like the final one, but without the games of `fold`."""
        return self.built(embedding_network(self.settings, fold))

    def built(self, key: NetworkKey, device: str = "cpu") -> ShotNetwork:
        """One of its networks. Every caller gets the same one, so copy it before changing it."""
        if (key, device) not in self._built:
            weights = self.weights[key]
            has_heads = any(name.startswith("heads.") for name in weights)
            network = ShotNetwork(self.settings, self.offsets_s, has_heads).with_weights(weights)
            self._built[key, device] = network.to(device)
        return self._built[key, device]

    def predict(self, graphs: ShotGraphs, device: str = "cpu") -> pd.DataFrame:
        """One row per shot and model: game_id, event_id, model, fold, p_make.

        A game that it learned from, here or in the home that it started from, is scored by the fold
        that left it out. Any other game gets the mean of all folds, and no `fold`.
        """
        return make_predictions(self.chances(graphs, device))

    def chances(self, graphs: ShotGraphs, device: str = "cpu") -> pd.DataFrame:
        """Like `predict`, for every head: game_id, event_id, fold, head, model, p."""
        self.require_readable(graphs)
        graphs = graphs.with_heights(self.extra_height_in)
        own_fold = folds_of(graphs.shots["game_id"])
        is_seen = graphs.shots["game_id"].isin(self.seen_games).to_numpy()
        is_new = ~(is_seen & np.isin(own_fold, list(self.baselines)))
        parts = []
        with one_thread():
            flat = FlatShots.of(graphs)
            for fold, baselines in self.baselines.items():
                rows = np.flatnonzero(is_new | (own_fold == fold))
                if len(rows):
                    by_network = {
                        key: chances(self.built(key, device), graphs[rows])
                        for key in fold_networks(self.settings, fold)
                    }
                    blended = blend(flat.take(rows), baselines, by_network, self.boosting_share)
                    parts.append(blended.set_axis(rows))
        wide = pd.concat(parts).groupby(level=0).mean() if parts else pd.DataFrame()
        return chance_rows(graphs.shots, wide, pd.Series(own_fold, dtype="Int64").mask(is_new))

    def require_readable(self, graphs: ShotGraphs) -> None:
        if (graphs.offsets_s, graphs.k) != (self.offsets_s, self.neighbours):
            raise NbaShotsError(
                f"This model reads frames at {list(self.offsets_s)} s with {self.neighbours} "
                "neighbours, and the graphs differ. Build them with those settings, or retrain."
            )

    def save(self, folder: Path) -> None:
        """Write `networks.safetensors` and `model.json`. Nothing is pickled."""
        flat = {
            f"{json.dumps(key)}/{name}": array
            for key, weights in self.weights.items()
            for name, array in weights.items()
        }
        with replacing(folder / "networks.safetensors") as scratch:
            save_file(flat, scratch)
        described = {
            "settings": asdict(self.settings),
            "offsets_s": self.offsets_s,
            "neighbours": self.neighbours,
            "training_games": self.training_games,
            "earlier_games": self.earlier_games,
            "boosting_share": self.boosting_share,
            "extra_height_in": list(self.extra_height_in.items()),
            "baselines": {fold: asdict(fitted) for fold, fitted in self.baselines.items()},
        }
        with replacing(folder / "model.json") as scratch:
            scratch.write_text(json.dumps(described), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        described = json.loads((folder / "model.json").read_bytes())
        weights: dict[NetworkKey, Weights] = {}
        for path, array in load_file(folder / "networks.safetensors").items():
            key, name = path.split("/")
            weights.setdefault(NetworkKey(*json.loads(key)), {})[name] = array
        settings = described["settings"]
        settings |= {name: tuple(each) for name, each in settings.items() if type(each) is list}
        return cls(
            ModelSettings(**settings),
            tuple(described["offsets_s"]),
            described["neighbours"],
            tuple(described["training_games"]),
            {int(fold): Baselines.from_dict(each) for fold, each in described["baselines"].items()},
            weights,
            dict(described.get("extra_height_in", ())),
            described.get("boosting_share", _FORMAT_1_BOOSTING_SHARE),
            tuple(described.get("earlier_games", ())),
        )


def blend(
    flat: FlatShots,
    baselines: Baselines,
    by_network: Mapping[NetworkKey, dict[str, np.ndarray]],
    boosting_share: float = BOOSTING_SHARE,
) -> pd.DataFrame:
    """One fold's chances, a column per head and model: members averaged, then `shot_quality`."""
    wide: Chances = baselines.predict(flat)
    for head in (MAKE, *baselines.heads):
        members: dict[str, list[np.ndarray]] = {}
        for key, by_head in by_network.items():
            members.setdefault(key.model if head == MAKE else "gnn", []).append(by_head[head])
        wide |= {(head, name): np.mean(each, axis=0) for name, each in members.items()}
        networks = np.mean([by_head[head] for by_head in by_network.values()], axis=0)
        share = boosting_share if head == MAKE else HEADS_BOOSTING_SHARE
        wide[head, RECOMMENDED] = share * wide[head, "boosting"] + (1 - share) * networks
    ceiling = np.interp(flat.distance_ft, list(HEAVE_CEILING), list(HEAVE_CEILING.values()))
    wide[MAKE, RECOMMENDED] = np.minimum(wide[MAKE, RECOMMENDED], ceiling)
    return pd.DataFrame(wide)
