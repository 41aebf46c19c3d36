"""A home's game in the open table format: what was read, before anything was found in it."""

from pathlib import Path

import pandas as pd

from nba_shots_dag.errors import InputError, NbaShotsError
from nba_shots_dag.home import Home
from nba_shots_dag.simulation.marker import is_simulated, mark_as_simulated
from nba_shots_dag.sources.game_log import GameLog
from nba_shots_dag.sources.tables.write import write_game
from nba_shots_dag.storage.games import ATTEMPTS_FILE, LOG_FILE, game_store, load_tracking
from nba_shots_dag.storage.given import RELEASES, given_names, read_given
from nba_shots_dag.storage.origins import origins


def export_game(home: Home, game_id: str, folder: Path) -> Path:
    """Write the game as a new folder inside `folder`, and return that."""
    home.check_format()
    if game_id not in origins(home, "games"):
        raise NbaShotsError(
            f"{home.root} has no game {game_id}. Check --home, and the id in the table `games`."
        )
    tracking, log = load_tracking(home, game_id), _stored_log(home, game_id)
    if home.simulated:
        mark_as_simulated(folder)
    elif is_simulated(folder):
        raise InputError(folder, "it is simulated, and this game is real", "Name another folder")
    return write_game(folder, tracking, log)


def _stored_log(home: Home, game_id: str) -> GameLog:
    stored = game_store(home, game_id, "game_log").current()
    if stored is None or stored.unusable:
        raise NbaShotsError(f"Game {game_id} has no log in {home.root}. Run the pipeline again.")
    events = stored.folder / LOG_FILE
    doubts = stored.facts.get("doubts", [])
    if lost := [name for name in given_names(stored.folder) if name != RELEASES]:
        doubts = [*doubts, f"an export leaves out the provider's own {', '.join(lost)}"]
    return GameLog(
        pd.read_parquet(stored.folder / ATTEMPTS_FILE),
        pd.read_parquet(events) if events.exists() else None,
        doubts,
        read_given(stored.folder, RELEASES),
    )
