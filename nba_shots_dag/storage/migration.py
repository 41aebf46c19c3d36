"""Bringing a home of format 1 up to date.

Only what came straight from a data folder is rewritten, because that folder may be out of reach.
The next run works out all else from there. Models and MLflow's runs stay as they are.
"""

import dataclasses
from functools import partial
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.home import FORMAT_VERSION, Home
from nba_shots_dag.sources.game_log import ATTEMPT_COLUMNS
from nba_shots_dag.sources.nba.game_ids import season_of
from nba_shots_dag.storage.games import ATTEMPTS_FILE, TRACKING_FILE, game_store
from nba_shots_dag.storage.origins import origins
from nba_shots_dag.storage.store import Facts, Output
from nba_shots_dag.warehouse.tables.shots import SHOOTING_FOULS, SHOTS

_MIGRATED = "format-1"


def migrate(home: Home) -> None:
    """It can be killed and started again at any point."""
    if home.format == FORMAT_VERSION:
        return
    with home.lock("games"):
        for game_id in origins(home, "games") if home.format < FORMAT_VERSION else ():
            tracking_store = game_store(home, game_id, "raw_tracking")
            if (tracking := tracking_store.current()) and not tracking.unusable:
                tracking_store.ensure(_MIGRATED, partial(_with_its_season, tracking))
            if shots := game_store(home, game_id, "corrected_shots").current():
                game_store(home, game_id, "game_log").ensure(_MIGRATED, partial(_log_of, shots))
        home.note(format=FORMAT_VERSION)


def _with_its_season(old: Output, folder: Path) -> Facts:
    tracking = Tracking.load(old.folder / TRACKING_FILE)
    season, playoffs = season_of(tracking.game_id)
    dataclasses.replace(tracking, season=season, playoffs=playoffs).save(folder / TRACKING_FILE)
    game = {"competition": tracking.competition.name, "season": season, "playoffs": playoffs}
    return {f"_{name}": old.facts[name] for name in ("files", "teams", "players")} | {
        "game": old.facts["game"] | game
    }


def _log_of(shots: Output, folder: Path) -> Facts:
    """Format 1 kept the scorer's record only as part of the corrected shots."""
    if shots.unusable:
        return {"rejected": shots.unusable}
    attempts = pd.read_parquet(SHOTS.path(shots.folder), columns=list(ATTEMPT_COLUMNS))
    attempts.astype(ATTEMPT_COLUMNS).to_parquet(folder / ATTEMPTS_FILE, index=False)
    has_play_by_play = SHOOTING_FOULS.path(shots.folder).exists()
    if has_play_by_play:
        SHOOTING_FOULS.write(folder, SHOOTING_FOULS.read(shots.folder))
    return {
        "play_by_play": has_play_by_play,
        "shot_chart": bool(attempts["chart_x_ft"].notna().any()),
    }
