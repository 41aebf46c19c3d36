"""Every moment at which the ball is sent on its way, whoever sent it and whatever came of it.

Most shots are *lifts*: the ball rises through 9 ft, which is where the vendor's own shot frames
lie. Tips and alley-oops are *touches*: the ball is already up there, and is sent higher or in
towards the rim.
"""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT, RIM_RADIUS_FT
from nba_shots_dag.basketball.tracking import Tracking

RELEASE_HEIGHT_FT = 9.0
_OVERHEAD_FT = 8.0
# Frames further apart than this have a cut between them.
_LONGEST_STEP_MS = 500
# A lift that is blocked below 9 ft is taken well short of its top, so before the block.
_SHORT_OF_TOP_FT = 0.75
_LOWEST_TOP_FT = 6.0
_DRIBBLE_FT, _ABOVE_HANDS_FT = 4.0, 9.5
_IN_THE_NET_FT = 9.25
_CATCH_FROM_RIM_FT = 2.5
_AT_THE_RIM_FT = 2.0
_NEAR_RIM_FT = 6.0
_JITTER_FT = 0.3
_COLUMNS = [
    *((name, int) for name in ("launch", "end", "arrival", "origin")),
    ("touch", bool),
    *((name, float) for name in ("rise_ft", "top_ft", "miss_ft")),
    ("cut_short", bool),
]


def find_flights(tracking: Tracking, wanted: np.ndarray) -> pd.DataFrame:
    """One row per flight, in time order. Every frame of `tracking` must have the ball.

    An unbroken stretch in which no frame is `wanted` is passed over.

    `launch` is the last frame before the ball is away, and `end` the one where it stops rising or
    closing in. `arrival` is where it then reaches the rim, if it does, or else `end`.
    `origin` is the frame where it last went overhead, or -1 if that was not tracked.
    `miss_ft` is the closest that it comes to a rim, and `cut_short` says that the frames end
    before it comes down. `basket` is the one nearer to where it is headed.
    """
    ball, rim_ft = tracking.ball, _rim_distance_ft(tracking)
    cuts = np.flatnonzero(np.diff(tracking.unix_ms) > _LONGEST_STEP_MS) + 1
    rows = [
        row
        for first, stop in pairwise(np.unique([0, *cuts, len(tracking)]))
        if wanted[first:stop].any()
        for row in _unbroken_flights(ball[first:stop, 2], rim_ft[first:stop], first)
    ]
    flights = pd.DataFrame(np.array(rows, _COLUMNS)).sort_values("launch", kind="stable")
    # The top of an arc is about half way.
    landing_x_ft = 2 * ball[flights["end"], 0] - ball[flights["launch"], 0]
    mid_court_ft = tracking.competition.court.length_ft / 2
    return flights.assign(basket=(landing_x_ft > mid_court_ft).astype(int))


def frames_through_the_hoop(tracking: Tracking) -> np.ndarray:
    """Frames in which the ball has just dropped into the net."""
    height_ft, rim_ft = tracking.ball[:, 2], _rim_distance_ft(tracking)
    dropped = (height_ft[:-1] >= _IN_THE_NET_FT) & (height_ft[1:] < _IN_THE_NET_FT)
    return 1 + np.flatnonzero(dropped & (np.maximum(rim_ft[:-1], rim_ft[1:]) < RIM_RADIUS_FT))


def _rim_distance_ft(tracking: Tracking) -> np.ndarray:
    """Along the floor, from the ball to the centre of the nearer basket."""
    ball, baskets = tracking.ball, tracking.competition.court.baskets
    along_ft = np.minimum(*(np.abs(ball[:, 0] - x_ft) for x_ft in baskets[:, 0]))
    return np.hypot(along_ft, ball[:, 1] - baskets[0, 1])


def _unbroken_flights(height_ft: np.ndarray, rim_ft: np.ndarray, first: int) -> Iterator[tuple]:
    """The rows of `find_flights` for a stretch without cuts that begins at frame `first`."""
    miss_ft = np.hypot(rim_ft, np.maximum(RIM_HEIGHT_FT - height_ft, 0))
    low = [-1, *np.flatnonzero(height_ft < _OVERHEAD_FT).tolist(), len(height_ft)]
    for start, launch, end, touch in (*_rises(height_ft), *_approaches(height_ft, rim_ft)):
        went_up, came_down = low[bisect(low, launch) - 1], low[bisect(low, end)]
        at_rim = miss_ft[end:came_down] < _AT_THE_RIM_FT
        yield (
            first + launch,
            first + end,
            first + end + (at_rim.argmax() if at_rim.any() else 0),
            first + went_up if went_up >= 0 else -1,
            touch,
            height_ft[end] - height_ft[start],
            height_ft[launch : end + 1].max(),
            miss_ft[launch:came_down].min(),
            came_down == len(height_ft),
        )


def _rises(height_ft: np.ndarray) -> Iterator[tuple[int, int, int, bool]]:
    # Below the rim the ball wobbles in the hands, so a dip there counts for a third.
    in_hands_ft = height_ft.astype(float).clip(_DRIBBLE_FT, _ABOVE_HANDS_FT)
    steadied_ft = in_hands_ft / 3 + np.maximum(height_ft, _ABOVE_HANDS_FT)
    for start, end in _climbs(steadied_ft):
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
