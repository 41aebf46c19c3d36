"""Writing a game in the open table format, in feet from a corner."""

import datetime
import tempfile
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from nba_shots_dag.basketball.competition import split_name
from nba_shots_dag.basketball.events import from_frame, score_doubts
from nba_shots_dag.basketball.frames import to_frames
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.game_log import NO_PLAY_BY_PLAY, GameLog
from nba_shots_dag.sources.tables.log import EVENT_COLUMNS, SHOT_COLUMNS
from nba_shots_dag.sources.tables.statement import GAME_FILE, Side, Statement


def write_game(folder: Path, tracking: Tracking, log: GameLog) -> Path:
    """Write a new folder inside `folder`, whole or not at all, and return it."""
    target = folder / quote(tracking.game_id, safe="")
    if target.exists():
        raise InputError(target, "it exists already", "Remove it first, or name another folder")
    shots = log.attempts.rename(columns={"chart_x_ft": "chart_x", "chart_y_ft": "chart_y"})
    tables = {"frames": to_frames(tracking), "roster": tracking.roster}
    tables["shots"] = _with_releases(shots, log, SHOT_COLUMNS)
    if log.events is not None:
        tables["events"] = _with_releases(log.events, log, EVENT_COLUMNS)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        (draft := Path(scratch) / "game").mkdir()
        (draft / GAME_FILE).write_text(_statement(tracking, log).as_toml(), encoding="utf-8")
        for name, rows in tables.items():
            rows.to_parquet(draft / f"{name}.parquet", index=False)
        draft.rename(target)
    return target


def _with_releases(
    rows: pd.DataFrame, log: GameLog, columns: tuple[tuple[str, ...], ...]
) -> pd.DataFrame:
    if log.releases is not None:
        stamps = log.releases.set_index("event_id")["release_unix_ms"]
        rows = rows.assign(release_unix_ms=rows["event_id"].map(stamps).astype("Int64"))
    return rows.filter([name for some in columns for name in some])


def _statement(tracking: Tracking, log: GameLog) -> Statement:
    league, rule_book = split_name(tracking.competition.name)
    home, away = (
        Side(team.team_id, team.name, team.abbreviation) for team in (tracking.home, tracking.away)
    )
    # The reader finds these again, and they must go once somebody mends the tables.
    evident = [NO_PLAY_BY_PLAY]
    if log.events is not None:
        evident = score_doubts(from_frame(log.events), tracking.competition)
    return Statement(
        game_id=tracking.game_id,
        date=datetime.date.fromisoformat(tracking.game_date),
        competition=league,
        rules=rule_book,
        season=tracking.season,
        playoffs=tracking.playoffs,
        units="feet",
        origin="corner",
        y_axis="down",
        home=home,
        away=away,
        doubts=[doubt for doubt in log.doubts if doubt not in evident],
    )
