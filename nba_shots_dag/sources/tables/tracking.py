"""A game's frames and roster, with the stated units and origin checked against the positions."""

from itertools import product

import msgspec
import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import RULE_BOOKS
from nba_shots_dag.basketball.frames import OPTIONAL_COLUMNS, REQUIRED_COLUMNS, from_frames
from nba_shots_dag.basketball.tracking import Team, Tracking
from nba_shots_dag.errors import InputError, UnusableGameError
from nba_shots_dag.sources.files.columns import as_positions
from nba_shots_dag.sources.provider import GameFiles
from nba_shots_dag.sources.tables.statement import (
    FEET_IN,
    GAME_FILE,
    ORIGINS,
    SEE_THE_MANUAL,
    Statement,
    statement_of,
)
from nba_shots_dag.sources.tables.table import Table, number_for

MOST_PERIODS = 20
_LONGEST_CLOCK_S = 3600
_OPENING_S = 30
_SIDELINES_FT, _POINTS_SAMPLED = 4.0, 20_000
# Even one half-court play spreads its players over more than this share of the court's width.
_LEAST_SPREAD = 0.35


def read_tracking(files: GameFiles) -> Tracking:
    stated = statement_of(files)
    path = files.path("frames", f"Add frames.parquet or frames.csv; {SEE_THE_MANUAL}")
    table = Table(path, stated, REQUIRED_COLUMNS, OPTIONAL_COLUMNS)
    frames = _frames(table)
    home, away = (
        Team(number_for(side.team_id, stated), side.name, side.abbreviation)
        for side in (stated.home, stated.away)
    )
    try:
        return from_frames(
            frames,
            home,
            away,
            game_id=stated.id,
            game_date=stated.date.isoformat(),
            roster=_roster(files, table, frames),
            competition=stated.league,
            season=str(stated.season),
            playoffs=stated.playoffs,
        )
    except UnusableGameError as error:
        raise InputError(path, error.cause, error.fix) from error


def teams_in(table: Table, name: str, *, but: pd.Series | None = None) -> pd.Series:
    """A column of team ids, each of which is the home or the away team's."""
    ids, written = table.ids(name, but=but), (table.stated.home.team_id, table.stated.away.team_id)
    wrong = ids.notna() & ~ids.isin([number_for(team, table.stated) for team in written])
    table.refuse(name, wrong, "{} or {}, as {} names the teams,".format(*written, GAME_FILE))
    return ids


def _frames(table: Table) -> pd.DataFrame:
    stated, is_ball = table.stated, table.flags("is_ball").astype(bool)
    x, y = (table.numbers(axis, may_be_empty=True) for axis in "xy")
    _check_axes(table, pd.DataFrame({"x": x, "y": y})[~is_ball].dropna())
    x_ft, y_ft = stated.on_the_court(x, y)
    frames = pd.DataFrame(
        {
            "period": table.wholes("period", 1, MOST_PERIODS),
            "unix_ms": table.stamps("unix_ms"),
            "is_ball": is_ball,
            "team_id": teams_in(table, "team_id", but=is_ball),
            "player_id": table.ids("player_id", but=is_ball),
            "x": x_ft,
            "y": y_ft,
            "z": table.numbers("z") * FEET_IN[stated.units],
        }
    )
    for clock in ("game_clock", "shot_clock"):
        frames[clock] = table.numbers(clock, may_be_empty=True)
        table.refuse(clock, frames[clock].abs() > _LONGEST_CLOCK_S, "the seconds left")
    if "extrapolated" in table:
        frames["extrapolated"] = table.flags("extrapolated")
    _check_period_length(table, frames)
    return frames


def _check_period_length(table: Table, frames: pd.DataFrame) -> None:
    """A clock that is too long for the rules is plain to see. One that is too short is not."""
    rules = table.stated.league
    starts_s = frames.groupby("period")["game_clock"].max().loc[: rules.periods]
    for length_s in {other.period_s for other in RULE_BOOKS.values()}:
        at_the_start = starts_s.between(length_s - _OPENING_S, length_s).sum()
        if starts_s.max() <= length_s < rules.period_s and at_the_start >= 2:
            raise InputError(
                table.path,
                f"its periods begin at {starts_s.max():g} s, but {GAME_FILE} states "
                f"{table.stated.rules} rules, whose periods last {rules.period_s:g} s",
                "State the rules that the game was played under",
            )


def _check_axes(table: Table, points: pd.DataFrame) -> None:
    """Refuse units or an origin that put the players off the court, and name those that don't."""
    stated, sample = table.stated, points[:: 1 + len(points) // _POINTS_SAMPLED]
    if sample.empty:
        raise InputError(table.path, "it has no player with a position", "Check is_ball, x and y")
    if _fits(stated, sample):
        return
    others = (
        msgspec.structs.replace(stated, units=units, origin=origin)
        for units, origin in product(FEET_IN, ORIGINS)
    )
    swapped = sample.rename(columns={"x": "y", "y": "x"})
    if other := next((other for other in others if _fits(other, sample)), None):
        fix = f'They would fit units = "{other.units}" and origin = "{other.origin}"'
    elif _fits(stated, swapped):
        fix = "Swap x and y, so that x runs along the court"
    else:
        fix = f"Convert them to one of {', '.join(FEET_IN)}, with x along the court"
    (x0, y0), (x1, y1) = sample.quantile([0.01, 0.99]).to_numpy()
    raise InputError(
        table.path,
        f"{GAME_FILE} states {stated.units} from the {stated.origin}, but the players range over "
        f"x {x0:.4g} to {x1:.4g} and y {y0:.4g} to {y1:.4g}",
        fix,
    )


def _fits(stated: Statement, points: pd.DataFrame) -> bool:
    court = stated.league.court
    points_ft = np.column_stack(stated.on_the_court(points["x"], points["y"]))
    is_off = court.is_out_of_bounds(points_ft, _SIDELINES_FT)
    spread_ft = np.ptp(np.quantile(points_ft[:, 1], [0.01, 0.99]))
    return is_off.mean() < 0.08 and spread_ft > _LEAST_SPREAD * court.width_ft


def _roster(files: GameFiles, table: Table, frames: pd.DataFrame) -> pd.DataFrame:
    """Those listed, and then the others in the frames, who go by their ids."""
    seen = frames[["player_id", "team_id"]].dropna().drop_duplicates("player_id")
    names = table.cells["player_id"][seen.index].astype(str).str.removesuffix(".0")
    players = [read_roster(files), seen.assign(player_name=names, position="")]
    roster = pd.concat(players).drop_duplicates("player_id").sort_values("player_id")
    return roster.astype({"player_id": int, "team_id": int}).reset_index(drop=True)


def read_roster(files: GameFiles) -> pd.DataFrame:
    """Empty if the game has no such table."""
    required = ["player_id", "player_name", "team_id"]
    if "roster" not in files.paths:
        return pd.DataFrame(columns=[*required, "position"])
    table = Table(files.paths["roster"], statement_of(files), required, ["position"])
    roster = pd.DataFrame(
        {
            "player_id": table.ids("player_id"),
            "player_name": table.text("player_name").fillna(table.text("player_id")),
            "team_id": teams_in(table, "team_id"),
            "position": as_positions(table.path, table.text("position")).fillna(""),
        }
    ).drop_duplicates()
    repeated = roster.duplicated("player_id").reindex(table.cells.index, fill_value=False)
    table.refuse("player_id", repeated, "an id that no other row has")
    return roster
