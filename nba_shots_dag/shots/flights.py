"""Every moment at which the ball is sent on its way, whoever sent it and whatever came of it.

Most shots are *lifts*: the ball rises through 9 ft, which is where the vendor's own shot frames
lie. Tips and alley-oops are *touches*: the ball is already up there, and is sent higher or in
towards the rim.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from nba_shots_dag.shots.court import BASKETS, RIM_HEIGHT_FT
from nba_shots_dag.sources.tracking import Tracking

RELEASE_HEIGHT_FT = 9.0
LONGEST_STEP_S = 0.5
"""Frames further apart than this have a cut between them."""
# A lift that is blocked below 9 ft is taken well short of its top, so before the block.
_SHORT_OF_TOP_FT = 0.75
_LOWEST_TOP_FT = 6.0
_DRIBBLE_HEIGHT_FT = 4.0
_OVERHEAD_FT = 8.0
_CATCH_FROM_RIM_FT = 2.5
_NEAR_RIM_FT = 6.0
_JITTER_FT = 0.3


def find_flights(tracking: Tracking) -> pd.DataFrame:
    """One row per flight, in time order. Every frame of `tracking` must have the ball.

    `start`, `launch` and `end` are frames: where the move begins, the last one before the ball
    is away, and where it stops rising or closing in. `origin` is where the ball last went
    overhead, or -1 if that was not tracked. `top_ft` and `miss_ft`, the closest that it comes to
    a rim, describe the rest of the flight; `cut_short` says that the frames end first.
    """
    height_ft = tracking.ball[:, 2]
    rim_ft = rim_distance_ft(tracking.ball)
    miss_ft = np.hypot(rim_ft, np.maximum(RIM_HEIGHT_FT - height_ft, 0))
    cuts = np.flatnonzero(np.diff(tracking.unix_ms) > 1000 * LONGEST_STEP_S) + 1
    rows = []
    for first, stop in pairwise([0, *cuts, len(tracking)]):
        heights, rims = height_ft[first:stop], rim_ft[first:stop]
        low = np.r_[-1, np.flatnonzero(heights < _OVERHEAD_FT), stop - first]
        for start, launch, end, touch in (*_rises(heights), *_approaches(heights, rims)):
            went_up = low[np.searchsorted(low, launch, "right") - 1]
            came_down = low[np.searchsorted(low, end, "right")]
            flight = slice(first + launch, first + came_down)
            rows.append(
                (
                    first + start,
                    first + launch,
                    first + end,
                    first + went_up if went_up >= 0 else -1,
                    touch,
                    height_ft[first + launch : first + end + 1].max(),
                    miss_ft[flight].min(),
                    flight.stop == stop,
                )
            )
    return pd.DataFrame(np.array(rows, _COLUMNS)).sort_values("launch", ignore_index=True)


_COLUMNS = [
    *((name, int) for name in ("start", "launch", "end", "origin")),
    ("touch", bool),
    ("top_ft", float),
    ("miss_ft", float),
    ("cut_short", bool),
]


def rim_distance_ft(ball: np.ndarray) -> np.ndarray:
    """Along the floor, from the ball to the centre of the nearer basket."""
    along_ft = np.minimum(*(np.abs(ball[..., 0] - x) for x in BASKETS[:, 0]))
    return np.hypot(along_ft, ball[..., 1] - BASKETS[0, 1])


def _rises(height_ft: np.ndarray) -> Iterator[tuple[int, int, int, bool]]:
    for start, end in _climbs(np.maximum(height_ft, _DRIBBLE_HEIGHT_FT)):
        top_ft = height_ft[end]
        if top_ft >= _LOWEST_TOP_FT:
            level_ft = min(RELEASE_HEIGHT_FT, top_ft - _SHORT_OF_TOP_FT)
            launch = _last_below(height_ft, start, end, level_ft)
            yield start, launch, end, height_ft[start] >= RELEASE_HEIGHT_FT


def _approaches(height_ft: np.ndarray, rim_ft: np.ndarray) -> Iterator[tuple[int, int, int, bool]]:
    closeness_ft = -np.minimum(rim_ft, _NEAR_RIM_FT)
    for start, end in _climbs(closeness_ft):
        level_ft = min(-_CATCH_FROM_RIM_FT, closeness_ft[end] - _SHORT_OF_TOP_FT)
        launch = _last_below(closeness_ft, start, end, level_ft)
        if height_ft[launch] >= RELEASE_HEIGHT_FT:
            yield start, launch, end, True


def _last_below(signal: np.ndarray, start: int, end: int, level: float) -> int:
    """The climb's last frame below `level` or, if it begins above that, before it gets going."""
    level = max(level, signal[start] + _JITTER_FT / 2)
    return start + int(np.flatnonzero(signal[start:end] < level)[-1])


def _climbs(signal: np.ndarray) -> Iterator[tuple[int, int]]:
    """The trough and the peak of each climb, ignoring swings that the cameras' jitter explains."""
    turns = np.flatnonzero(np.diff(np.sign(np.diff(signal)), prepend=2, append=2))
    trough = peak = 0
    lowest = highest = float(signal[0])
    for frame, value in zip(turns.tolist(), signal[turns].tolist(), strict=True):
        climbing = highest - lowest >= _JITTER_FT
        if climbing and highest - value >= _JITTER_FT:
            yield trough, peak
            trough, lowest, peak, highest = frame, value, frame, value
        elif value <= lowest:
            trough, lowest, peak, highest = frame, value, frame, value
        elif value > highest:
            peak, highest = frame, value
    if highest - lowest >= _JITTER_FT:
        yield trough, peak
