"""A trained shot model: what each fold learned, and the one network that makes embeddings."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.baselines import Baselines, Chances
from nba_shots_dag.model.chances import chance_rows, make_predictions
from nba_shots_dag.model.folds import folds_of
from nba_shots_dag.model.judging.comparison import RECOMMENDED
from nba_shots_dag.model.networks.inference import chances
from nba_shots_dag.model.networks.keys import NetworkKey, embedding_network, fold_networks
from nba_shots_dag.model.networks.network import ShotNetwork, Weights
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.model.targets import MAKE
from nba_shots_dag.shots.windows import SHOOTER

# Fixed in advance: a weight fitted to held-out predictions would have seen the games it scores.
BOOSTING_SHARE, HEADS_BOOSTING_SHARE = 0.5, 0.3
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

    @cached_property
    def network(self) -> ShotNetwork:
        """The final network, trained on every game. Embeddings come from it alone."""
        return self._build(embedding_network(self.settings))

    def held_out_network(self, fold: int) -> ShotNetwork:
        """A network trained like the final one, but without the games of `fold`."""
        return self._build(embedding_network(self.settings, fold))

    def predict(self, graphs: ShotGraphs, device: str = "cpu") -> pd.DataFrame:
        """One row per shot and model: game_id, event_id, model, fold, p_make.

        A training game is scored by the fold that left it out. Any other game gets the mean of
        all folds, and no `fold`.
        """
        return make_predictions(self.chances(graphs, device))

    def chances(self, graphs: ShotGraphs, device: str = "cpu") -> pd.DataFrame:
        """Like `predict`, for every head: game_id, event_id, fold, head, model, p."""
        if (graphs.offsets_s, graphs.k) != (self.offsets_s, self.neighbours):
            raise NbaShotsError(
                f"This model reads frames at {list(self.offsets_s)} s with {self.neighbours} "
                "neighbours, and the graphs differ. Build them with those settings, or retrain."
            )
        is_new = ~graphs.shots["game_id"].isin(self.training_games).to_numpy()
        own_fold = folds_of(graphs.shots["game_id"])
        parts = []
        for fold, baselines in self.baselines.items():
            rows = np.flatnonzero(is_new | (own_fold == fold))
            if len(rows):
                scored = graphs[rows].with_heights(self.extra_height_in)
                by_network = {
                    key: chances(self._build(key).to(device), scored)
                    for key in fold_networks(self.settings, fold)
                }
                blended = blend(scored, baselines, by_network, self.boosting_share)
                parts.append(blended.set_axis(rows))
        wide = pd.concat(parts).groupby(level=0).mean() if parts else pd.DataFrame()
        return chance_rows(graphs.shots, wide, pd.Series(own_fold, dtype="Int64").mask(is_new))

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
        return cls(
            ModelSettings(**settings | {"losses": tuple(settings["losses"])}),
            tuple(described["offsets_s"]),
            described["neighbours"],
            tuple(described["training_games"]),
            {int(fold): Baselines(**fitted) for fold, fitted in described["baselines"].items()},
            weights,
            dict(described.get("extra_height_in", ())),
            described.get("boosting_share", _FORMAT_1_BOOSTING_SHARE),
        )

    def _build(self, key: NetworkKey) -> ShotNetwork:
        weights = self.weights[key]
        has_heads = any(name.startswith("heads.") for name in weights)
        return ShotNetwork(self.settings, self.offsets_s, has_heads).with_weights(weights)


def blend(
    graphs: ShotGraphs,
    baselines: Baselines,
    by_network: Mapping[NetworkKey, dict[str, np.ndarray]],
    boosting_share: float = BOOSTING_SHARE,
) -> pd.DataFrame:
    """One fold's chances, a column per head and model: members averaged, then `shot_quality`."""
    wide: Chances = baselines.predict(graphs)
    for head in (MAKE, *baselines.heads):
        members: dict[str, list[np.ndarray]] = {}
        for key, by_head in by_network.items():
            members.setdefault(key.model if head == MAKE else "gnn", []).append(by_head[head])
        wide |= {(head, name): np.mean(each, axis=0) for name, each in members.items()}
        networks = np.mean([by_head[head] for by_head in by_network.values()], axis=0)
        share = boosting_share if head == MAKE else HEADS_BOOSTING_SHARE
        wide[head, RECOMMENDED] = share * wide[head, "boosting"] + (1 - share) * networks
    shot_ft = np.linalg.norm(graphs.nodes[:, -1, SHOOTER, :2], axis=1)
    ceiling = np.interp(shot_ft, list(HEAVE_CEILING), list(HEAVE_CEILING.values()))
    wide[MAKE, RECOMMENDED] = np.minimum(wide[MAKE, RECOMMENDED], ceiling)
    return pd.DataFrame(wide)
