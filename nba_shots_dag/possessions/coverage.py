"""How much of a game and of each possession the cameras saw."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking

# Line-ups are compared in a possession's last seconds, since substitutes can come on during it.
_LAST_S = 3.0
# The scorer drops the tenths, so the clock can stop, and substitutes come on, this much earlier.
_ROUNDING_S = 1.0


def as_tracked(rows: Sequence[Mapping[str, Any]], tracking: Tracking | None) -> dict[str, Any]:
    """The columns of `possessions` that come from the tracking, for `rows` with the others."""
    shares = [0.0] * len(rows)
    agreements: list[bool | None] = [None] * len(rows)
    if tracking:
        covered = tracked_seconds(tracking)
        shares = [_share(row, covered) for row in rows]
        agreements = [_line_ups_agree(row, tracking) for row in rows]
    return {"tracked_share": np.array(shares), "line_ups_agree": pd.array(agreements, "boolean")}


def tracked_seconds(tracking: Tracking) -> set[tuple[int, int]]:
    """The period and the whole seconds left, for each second of play that has a frame."""
    seconds = np.column_stack([tracking.period, np.ceil(tracking.game_clock) - 1]).astype(np.int64)
    is_new = np.diff(seconds, axis=0, prepend=-1).any(axis=1)
    length_of = tracking.competition.length_of
    return {(period, s) for period, s in seconds[is_new].tolist() if 0 <= s < length_of(period)}


def _share(row: Mapping[str, Any], covered: set[tuple[int, int]]) -> float:
    last = int(row["end_clock"])
    seconds = range(last, max(int(row["start_clock"]), last + 1))
    return sum((row["period"], second) in covered for second in seconds) / len(seconds)


def _line_ups_agree(row: Mapping[str, Any], tracking: Tracking) -> bool | None:
    end, clock = row["end_clock"], tracking.game_clock
    frames = np.flatnonzero((clock >= end) & (clock <= min(end + _LAST_S, row["start_clock"])))
    frames = frames[tracking.period[frames] == row["period"]]
    if not (clock[frames] > end + _ROUNDING_S).any():
        return None
    logged = sorted(row["attackers"] + row["defenders"])
    return logged in np.sort(tracking.player_ids[frames]).tolist()
