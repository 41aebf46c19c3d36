"""The champion's view of every game: predictions, embeddings and the report on them.

Each game is scored once per champion and kept, so a new game costs one game's work. The tables
are then written for the whole league at once, so two models' numbers never share one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.home import Home
from nba_shots_dag.model.scoring import quality_tables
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
from nba_shots_dag.storage.store import Facts, fingerprint
from nba_shots_dag.warehouse.build import TABLES
from nba_shots_dag.warehouse.tables import model as tables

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


def _write(folder: Path, rows: dict[str, pd.DataFrame]) -> None:
    for table in TABLES:
        if table.name in rows:
            table.write(folder, rows[table.name])


def _quality(scorer: Scorer) -> dict[str, pd.DataFrame]:
    shots, fouls = (load(scorer.home, scorer.games) for load in (load_shots, load_shooting_fouls))
    return quality_tables(shots, _predictions(scorer), fouls, scorer.stored.checks)


def store_quality(scorer: Scorer, folder: Path) -> Facts:
    _write(folder, rows := _quality(scorer))
    untrained = scorer.games.keys() - scorer.stored.card["games"].keys()
    shots = len(rows["shot_quality"])
    return {"shots": shots, "games": len(scorer.games), "untrained_games": len(untrained)}


def _embeddings(scorer: Scorer) -> dict[str, pd.DataFrame]:
    from nba_shots_dag.model.embeddings import ShotEmbeddings, embed, embedding_tables

    def write(graphs: ShotGraphs, game_folder: Path) -> None:
        embed(scorer.model.network, graphs).save(game_folder / _ARRAYS_FILE)

    folders = scorer.per_game("embeddings", list(scorer.games), write)
    embeddings = ShotEmbeddings.load(folder / _ARRAYS_FILE for folder in folders)
    players, _ = players_and_teams(scorer.home)
    return embedding_tables(load_shots(scorer.home, scorer.games), embeddings, players)


def store_embeddings(scorer: Scorer, folder: Path) -> Facts:
    _write(folder, rows := _embeddings(scorer))
    return {
        "shots": len(rows["situation_embeddings"]),
        "shooters": int(rows["shooter_embeddings"]["player_id"].nunique()),
        "teams": int(rows["team_embeddings"]["team_id"].nunique()),
        "situation_width": len(rows["situation_embeddings"]["embedding"].iloc[0]),
    }


def store_report(scorer: Scorer, folder: Path) -> Facts:
    from nba_shots_dag.model.study import Study, study_model
    from nba_shots_dag.reports.model_report import write_model_report

    home, stored = scorer.home, scorer.stored
    players, teams = players_and_teams(home)
    quality, embeddings = _quality(scorer), _embeddings(scorer)
    study_model(
        model=scorer.model,
        graphs=load_league_graphs(home, scorer.games, stored.graph_settings),
        predictions=_predictions(scorer),
        shots=load_shots(home, scorer.games),
        situation_embeddings=embeddings["situation_embeddings"],
        shooter_embeddings=embeddings["shooter_embeddings"],
        team_embeddings=embeddings["team_embeddings"],
        players=players,
        teams=teams,
        warnings=stored.card["warnings"],
        checks=stored.checks,
    ).save(folder)
    scoring = quality["player_scoring"], quality["team_scoring"]
    write_model_report(folder / REPORT_FILE, Study.load(folder), *scoring, simulated=home.simulated)
    return {}
