"""What the NBA's two layouts of play-by-play write alike."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.sources.files.columns import as_clock_seconds, as_ids, as_periods, refuse_cells

_TRIP = re.compile(r"([1-3]) of ([1-3])")
_FREE_THROW_DETAILS = {"technical": "technical", "flagrant": "flagrant", "clear path": "clear_path"}


def ids(path: Path, rows: pd.DataFrame, name: str) -> list[int | None]:
    """The play-by-play writes 0 or nothing for nobody."""
    if name not in rows:
        return [None] * len(rows)
    numbers = as_ids(path, rows[name], optional=True).to_numpy(np.int64, na_value=0)
    return [number or None for number in numbers.tolist()]


def texts(rows: pd.DataFrame, name: str) -> list[str]:
    return rows[name].to_numpy(object, na_value="").tolist() if name in rows else [""] * len(rows)


def times(path: Path, rows: pd.DataFrame, number: str, clock: str) -> list[tuple[int, int, float]]:
    """Each row's event id, period and clock."""
    columns = (
        as_ids(path, rows[number]),
        as_periods(path, rows["PERIOD"]),
        as_clock_seconds(path, rows[clock]),
    )
    return list(zip(*(column.tolist() for column in columns), strict=True))


def require_on_shots(
    path: Path, rows: pd.DataFrame, kinds: list[str], name: str, cells: list[Any], expected: str
) -> None:
    wrong = np.array([kind == "shot" and not cell for kind, cell in zip(kinds, cells, strict=True)])
    if wrong.any():
        refuse_cells(path, pd.Series(pd.NA, rows.index, name=name), wrong, expected)


def actor(
    player_id: int | None, team_id: int | None, teams: Collection[int | None]
) -> tuple[int | None, int | None]:
    """The player and his team. An event of a whole team has the team's id in the player's place."""
    return (None, player_id) if player_id and player_id in teams else (player_id, team_id)


def shot_points(description: str) -> int:
    """Only the description tells a three from a two."""
    return 3 if "3PT" in description.upper() else 2


def free_throw(description: str, *, has_score: bool) -> dict[str, Any]:
    """The fields of a free throw, from words like "MISS Smart Free Throw Clear Path 1 of 2".

    A miss can lack its "MISS", but a make has the shooter's points or the game's score.
    """
    words = description.lower()
    trip = _TRIP.search(words)
    return {
        "detail": next((d for word, d in _FREE_THROW_DETAILS.items() if word in words), None),
        "made": not words.startswith("miss ") and (has_score or "pts)" in words),
        "points": 1,
        "free_throws_left": max(int(trip[2]) - int(trip[1]), 0) if trip else 0,
    }
