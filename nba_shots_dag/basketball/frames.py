"""A game's tracking as a table with one row a frame and entity, and back.

    period, unix_ms          the frame; `unix_ms` rises through the whole game
    game_clock, shot_clock   seconds left, or NaN
    is_ball                  False for a player
    team_id, player_id       missing for the ball
    x, y, z                  feet from a corner, with x along the court; only the ball has a z
    extrapolated             optional: the position is the provider's estimate

Seen from above with x running to the right, y runs down the picture.
"""

from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import DECIMALS, PLAYERS_A_SIDE, Team, Tracking
from nba_shots_dag.errors import UnusableGameError

REQUIRED_COLUMNS = (
    "period", "unix_ms", "game_clock", "shot_clock", "is_ball", "team_id", "player_id", "x", "y",
)  # fmt: skip
OPTIONAL_COLUMNS = ("z", "extrapolated")
# A position this far from the court's corner is a glitch, and counts as absent.
FARTHEST_FT = 300
_BALL = 2 * PLAYERS_A_SIDE


def to_frames(tracking: Tracking) -> pd.DataFrame:
    """Each frame's players, home first, and then its ball, which has a row even when absent."""
    player_ids = np.pad(tracking.player_ids, ((0, 0), (0, 1))).astype(np.int64)
    frame, place = np.nonzero((player_ids != 0) | (np.arange(_BALL + 1) == _BALL))
    is_ball = place == _BALL
    points = np.concatenate([tracking.positions, tracking.ball[:, None, :2]], axis=1)
    x, y = points[frame, place].astype(float).round(DECIMALS).T
    team_ids = np.where(place < PLAYERS_A_SIDE, tracking.home.team_id, tracking.away.team_id)
    columns = {
        "period": tracking.period[frame].astype(np.int64),
        "unix_ms": tracking.unix_ms[frame],
        "game_clock": tracking.game_clock[frame],
        "shot_clock": tracking.shot_clock[frame],
        "is_ball": is_ball,
        "team_id": pd.arrays.IntegerArray(team_ids, is_ball.copy()),
        "player_id": pd.arrays.IntegerArray(player_ids[frame, place], is_ball.copy()),
        "x": x,
        "y": y,
        "z": np.where(is_ball, tracking.ball[frame, 2].astype(float).round(DECIMALS), np.nan),
    }
    if tracking.extrapolated is not None:
        columns["extrapolated"] = tracking.extrapolated[frame, place]
    return pd.DataFrame(columns, copy=False)


def from_frames(frames: pd.DataFrame, home: Team, away: Team, **game: Any) -> Tracking:
    """Rows in any order. `game` holds the other fields of `Tracking` that are not frames.

    Raises `UnusableGameError` for rows that contradict each other.
    """
    table = frames.reindex(columns=[*REQUIRED_COLUMNS, *OPTIONAL_COLUMNS])
    rows = {name: table[name].to_numpy(float, na_value=np.nan) for name in table}
    for name in ("period", "unix_ms", "is_ball"):
        if np.isnan(rows[name]).any():
            raise UnusableGameError(f"a row has no {name}", "Fill it in on every row")
    unix_ms, first, frame = np.unique(
        np.rint(rows["unix_ms"]).astype(np.int64), return_index=True, return_inverse=True
    )
    clocks = {name: _of_each_frame(rows, name, first, frame) for name in REQUIRED_COLUMNS[:4]}
    if (back := np.diff(clocks["period"]) < 0).any():
        raise UnusableGameError(
            f"its period goes back at unix_ms {unix_ms[1 + back.argmax()]}",
            "Let unix_ms run on through the whole game, and not restart in each period",
        )
    source = _source_rows(rows, frame, len(unix_ms), home, away)
    # An empty place points at one more row, after the last.
    x, y, z = (np.append(rows[axis], np.nan)[source].round(DECIMALS) for axis in "xyz")
    height = np.where(np.abs(z[:, _BALL]) < FARTHEST_FT, z[:, _BALL], np.nan)
    estimated = np.append(rows["extrapolated"], 0)[source] == 1
    return Tracking(
        home=home,
        away=away,
        period=clocks["period"].astype(np.int8),
        unix_ms=unix_ms,
        game_clock=clocks["game_clock"].round(DECIMALS),
        shot_clock=clocks["shot_clock"].round(DECIMALS),
        ball=np.stack([x[:, _BALL], y[:, _BALL], height], axis=-1, dtype=np.float32),
        player_ids=np.append(rows["player_id"], 0)[source[:, :_BALL]].astype(np.int32),
        positions=np.stack([x[:, :_BALL], y[:, :_BALL]], axis=-1, dtype=np.float32),
        extrapolated=estimated if "extrapolated" in frames else None,
        **game,
    )


def rank_in_frame(frame: np.ndarray, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each id in each frame, and its place among that frame's ids, rising.

    So the order of the rows in a file has no effect.
    """
    _, row = np.unique(frame << 31 | ids.astype(np.int64), return_index=True)
    per_frame = np.bincount(frame[row])
    return row, np.arange(len(row)) - (np.cumsum(per_frame) - per_frame)[frame[row]]


def _of_each_frame(
    rows: dict[str, np.ndarray], name: str, first: np.ndarray, frame: np.ndarray
) -> np.ndarray:
    values, own = rows[name][first], rows[name]
    _refuse(
        rows,
        ~np.isclose(values[frame], own, rtol=0, atol=10**-DECIMALS, equal_nan=True),
        f"the rows of one frame differ in {name}",
        "Give each frame of the game its own unix_ms, in milliseconds and with all its digits",
    )
    return values


def _source_rows(
    rows: dict[str, np.ndarray], frame: np.ndarray, frames: int, home: Team, away: Team
) -> np.ndarray:
    """[frames, 11]: the row behind each place, or the number of rows if it is empty."""
    placed = (np.abs(rows["x"]) < FARTHEST_FT) & (np.abs(rows["y"]) < FARTHEST_FT)
    is_ball, ids = rows["is_ball"] == 1, rows["player_id"]
    sides = [~is_ball & (rows["team_id"] == team.team_id) for team in (home, away)]
    _refuse(
        rows,
        placed & ~is_ball & ~((sides[0] | sides[1]) & (ids > 0) & (ids < 2**31)),
        "a player lacks his player_id, or is on neither the home nor the away team",
        "Check the teams' ids, and leave referees out",
    )
    _refuse(
        rows,
        sides[1] & np.isin(ids, np.unique(ids[sides[0]])),
        "one player_id plays for both teams",
        "Give each player an id of his own, and not his shirt number",
    )
    source = np.full((frames, _BALL + 1), len(frame))
    ids = np.where(is_ball, 0, ids)
    for first_place, chosen in zip((0, PLAYERS_A_SIDE, _BALL), (*sides, is_ball), strict=True):
        own = np.flatnonzero(chosen & placed)
        distinct, rank = rank_in_frame(frame[own], ids[own])
        kept = own[distinct]
        crowded = "a team has more than five players", "Keep only those on the court"
        _refuse(rows, kept[rank >= PLAYERS_A_SIDE], *crowded)
        source[frame[kept], first_place + rank] = kept
        repeats = np.delete(own, distinct)
        others = source[frame[repeats], first_place : first_place + PLAYERS_A_SIDE]
        x, y = (np.append(rows[a], np.nan)[others] == rows[a][repeats, None] for a in "xy")
        twice = "the ball or a player is in two places", "Keep one row a frame for each"
        _refuse(rows, repeats[~(x & y).any(axis=1)], *twice)
    return source


def _refuse(rows: dict[str, np.ndarray], wrong: np.ndarray, cause: str, fix: str) -> None:
    if len(stamps := rows["unix_ms"][wrong]):
        raise UnusableGameError(f"at unix_ms {stamps.min():.0f}, {cause}", fix)
