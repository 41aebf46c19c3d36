"""Reading what the per-game stages have stored."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.home import Home
from nba_shots_dag.storage.store import Output, Store, fingerprint
from nba_shots_dag.warehouse.schema import Table
from nba_shots_dag.warehouse.tables.shots import FOULED_MISSES, SHOTS

TRACKING_FILE, GRAPHS_FILE = "tracking.npz", "graphs.npz"
ATTEMPTS_FILE, LOG_FILE = "attempts.parquet", "log.parquet"
GRAPH_FILES = {SHOTS: GRAPHS_FILE, FOULED_MISSES: "fouled_misses.npz"}


def game_store(home: Home, game_id: str, stage: str) -> Store:
    return Store(home.folder_of("games", game_id) / stage)


def load_tracking(home: Home, game_id: str) -> Tracking:
    return Tracking.load(_folder(home, game_id, "raw_tracking") / TRACKING_FILE)


def load_shots(home: Home, game_ids: Iterable[str]) -> pd.DataFrame:
    """Every attempt of these games, found or not."""
    return SHOTS.read(*(_folder(home, game_id, "corrected_shots") for game_id in game_ids))


def graphs_fingerprint(tracking: Output, shots: Output, settings: GraphSettings) -> str:
    return fingerprint(tracking.digest, shots.digest, settings)


def load_graphs(home: Home, game_id: str, settings: GraphSettings, of: Table = SHOTS) -> ShotGraphs:
    """The graphs of a game's shots or fouled misses, built afresh if those stored won't do."""
    stages = ("raw_tracking", "corrected_shots", "shot_graphs")
    tracking, shots, graphs = (game_store(home, game_id, stage).current() for stage in stages)
    wanted = tracking and shots and graphs_fingerprint(tracking, shots, settings)
    if wanted and graphs and graphs.facts.get("_built_from") == wanted:
        with suppress(FileNotFoundError):  # A run has just replaced them.
            return ShotGraphs.load(graphs.folder / GRAPH_FILES[of])
    rows = of.read(*of.among([_folder(home, game_id, "corrected_shots")]))
    return build_graphs(load_tracking(home, game_id), rows, settings)


def load_league_graphs(home: Home, game_ids: Iterable[str], settings: GraphSettings) -> ShotGraphs:
    return ShotGraphs.concatenate([load_graphs(home, game_id, settings) for game_id in game_ids])


def load_attempt_graphs(home: Home, game_ids: Iterable[str], settings: GraphSettings) -> ShotGraphs:
    """Each game's shots, and then its fouled misses."""
    parts = [load_graphs(home, game_id, settings, of) for game_id in game_ids for of in GRAPH_FILES]
    return ShotGraphs.concatenate(parts)


def _folder(home: Home, game_id: str, stage: str) -> Path:
    output = game_store(home, game_id, stage).current()
    if output is None or output.unusable:
        raise NbaShotsError(
            f"Game {game_id} has no {stage} in {home.root}. Run the pipeline again."
        )
    return output.folder
