"""The champion's view of every game: predictions, embeddings and the report on them.

Each game is scored once per champion and kept, so a new game costs one game's work. The tables
are then written for the whole league at once, so two models' numbers never share one.
"""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from nba_shots_dag.atomic import replacing
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.home import Home
from nba_shots_dag.model.comparison import RECOMMENDED, of_model, with_outcomes
from nba_shots_dag.model.scoring import player_scoring, team_scoring
from nba_shots_dag.pipeline.games import (
    game_store,
    load_graphs,
    load_league_graphs,
    load_shooting_fouls,
    load_shots,
    players_and_teams,
)
from nba_shots_dag.pipeline.pages import REPORT_FILE
from nba_shots_dag.pipeline.registry import StoredModel
from nba_shots_dag.pipeline.versions import CODE_VERSIONS
from nba_shots_dag.pipeline.workers import counted
from nba_shots_dag.shots.releases import OK
from nba_shots_dag.storage.store import Facts, fingerprint
from nba_shots_dag.warehouse.tables import model as tables
from nba_shots_dag.warehouse.tables.scoring import PLAYER_SCORING, TEAM_SCORING

if TYPE_CHECKING:
    from nba_shots_dag.model.shot_model import ShotModel

_ARRAYS_FILE = "embeddings.npz"


@dataclass(frozen=True)
class Scorer:
    """A champion, and the games for it to score with the fingerprints of their shots."""

    home: Home
    stored: StoredModel
    games: dict[str, str]

    @cached_property
    def model(self) -> "ShotModel":
        return self.stored.load()

    def graphs(self, game_id: str) -> ShotGraphs:
        return load_graphs(self.home, game_id, self.stored.graph_settings)

    def per_game(
        self, stage: str, game_ids: list[str], write: Callable[[ShotGraphs, Path], None]
    ) -> list[Path]:
        """The folders of these games' results, after `write` has filled those that were stale."""

        def ensure(game_id: str) -> Path:
            def build(folder: Path) -> Facts:
                write(self.graphs(game_id), folder)
                return {}

            wanted = fingerprint(CODE_VERSIONS[stage], self.stored.id, self.games[game_id])
            return game_store(self.home, game_id, stage).ensure(wanted, build).folder

        return list(counted(map(ensure, game_ids), len(game_ids)))


def _predictions(scorer: Scorer) -> pd.DataFrame:
    """Training already scored its own games, so only new and changed ones need the model."""

    def write(graphs: ShotGraphs, folder: Path) -> None:
        tables.PREDICTIONS.write(folder, scorer.model.predict(graphs))

    unchanged = dict(scorer.games.items() & scorer.stored.card["games"].items())
    others = [game_id for game_id in scorer.games if game_id not in unchanged]
    stored = scorer.stored.predictions()[tables.PREDICTIONS.column_names]
    scored = tables.PREDICTIONS.read(*scorer.per_game("shot_quality", others, write))
    return pd.concat([stored[stored["game_id"].isin(unchanged)], scored], ignore_index=True)


def store_quality(scorer: Scorer, folder: Path) -> Facts:
    shots, predictions = load_shots(scorer.home, scorer.games), _predictions(scorer)
    fouls = load_shooting_fouls(scorer.home, scorer.games)
    quality = with_outcomes(of_model(predictions), shots)
    quality["expected_points"] = quality["p_make"] * quality["points"]
    tables.PREDICTIONS.write(folder, predictions[predictions["model"] != RECOMMENDED])
    tables.SHOT_QUALITY.write(folder, quality)
    tables.MODEL_CHECKS.write(folder, pd.DataFrame(map(dataclasses.asdict, scorer.stored.checks)))
    PLAYER_SCORING.write(folder, player_scoring(shots, predictions, fouls))
    TEAM_SCORING.write(folder, team_scoring(shots, predictions, fouls))
    untrained = scorer.games.keys() - scorer.stored.card["games"].keys()
    return {"shots": len(quality), "games": len(scorer.games), "untrained_games": len(untrained)}


def store_embeddings(scorer: Scorer, folder: Path) -> Facts:
    from nba_shots_dag.model.embeddings import ShotEmbeddings, embed, embedding_tables
    from nba_shots_dag.pipeline.profiles import store_profiles

    def write(graphs: ShotGraphs, game_folder: Path) -> None:
        with replacing(game_folder / _ARRAYS_FILE) as scratch:
            np.savez(scratch, allow_pickle=False, **embed(scorer.model.network, graphs)._asdict())

    def read(game_folder: Path) -> list[np.ndarray]:
        with np.load(game_folder / _ARRAYS_FILE, allow_pickle=False) as arrays:
            return [arrays[name] for name in ShotEmbeddings._fields]

    by_game = map(read, scorer.per_game("embeddings", list(scorer.games), write))
    embeddings = ShotEmbeddings(*map(np.concatenate, zip(*by_game, strict=True)))
    shots = load_shots(scorer.home, scorer.games)
    shots = shots[shots["status"] == OK].reset_index(drop=True)
    situations, shooters, teams = embedding_tables(shots, embeddings)
    players, _ = players_and_teams(scorer.home)
    names = players.set_index("player_id")["player_name"]
    names = names.combine_first(shots.groupby("shooter_id")["shooter_name"].last())
    tables.SITUATION_EMBEDDINGS.write(folder, situations)
    tables.SHOOTER_EMBEDDINGS.write(
        folder, shooters.assign(player_name=shooters["player_id"].map(names))
    )
    store_profiles(folder, shots, embeddings.shooter)
    tables.TEAM_EMBEDDINGS.write(folder, teams)
    return {
        "shots": len(situations),
        "shooters": len(shooters),
        "teams": int(teams["team_id"].nunique()),
        "situation_width": embeddings.situation.shape[1],
    }


def store_report(scorer: Scorer, folder: Path) -> Facts:
    from nba_shots_dag.reports.model_report import write_model_report

    home, stored = scorer.home, scorer.stored
    players, teams = players_and_teams(home)
    write_model_report(
        folder / REPORT_FILE,
        model=scorer.model,
        graphs=load_league_graphs(home, scorer.games, stored.graph_settings),
        predictions=_predictions(scorer),
        shots=load_shots(home, scorer.games),
        shooting_fouls=load_shooting_fouls(home, scorer.games),
        players=players,
        teams=teams,
        warnings=stored.card["warnings"],
        checks=stored.checks,
        simulated=home.simulated,
    )
    return {}
