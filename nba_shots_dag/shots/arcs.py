"""Where each jump shot was headed: a parabola through the ball's frames before it can hit anything.

These frames come after the release, so no model of a shot's quality may see what they give. They
end before the rim or the board, so that a fit tells of the shot's aim and not of its bounce.
"""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.court import BACKBOARD_WIDTH_FT, RIM_HEIGHT_FT, RIM_RADIUS_FT, Court
from nba_shots_dag.basketball.tracking import Tracking

ARC_COLUMNS = ["entry_angle_deg", "depth_ft", "off_line_ft"]
# From nearer, the ball is barely out of the hand before it is at the rim, and is often banked.
SHORTEST_JUMP_SHOT_FT = 8.0
# A ball that comes down farther from the basket was deflected, or was lost by the cameras.
WIDEST_MISS_FT = 6.0

_GRAVITY_FT_S2 = 32.17
_LONGEST_FLIGHT_MS = 3000
# A ball's radius of 0.39 ft, and a margin for the cameras' error.
_CLEARANCE_FT = 0.65
_BACKBOARD_TOP_FT = 13.0
_OUT_OF_HANDS_FT = 10.0
_LEAST_FRAMES, _LEAST_SPAN_S = 3, 0.2
_MOST_SCATTER_FT = 1.0


def fit_arcs(tracking: Tracking, releases: pd.DataFrame) -> pd.DataFrame:
    """The `ARC_COLUMNS` of `releases`, which have a `frame` and a `basket`. NaN without a fit."""
    court, arcs = tracking.competition.court, []
    is_seen = ~np.isnan(tracking.seen_ball[:, 2])
    for frame, basket in releases[["frame", "basket"]].to_numpy(int):
        stop = np.searchsorted(tracking.unix_ms, tracking.unix_ms[frame] + _LONGEST_FLIGHT_MS)
        frames = frame + np.flatnonzero(is_seen[frame:stop])
        ball_ft = tracking.ball[frames].astype(float)
        ball_ft[:, :2] = court.to_half_court(ball_ft[:, :2], basket)
        arcs.append(
            _fit((tracking.unix_ms[frames] - tracking.unix_ms[frame]) / 1000, ball_ft, court)
        )
    return pd.DataFrame(np.reshape(arcs, (-1, len(ARC_COLUMNS))), releases.index, ARC_COLUMNS)


def _fit(seen_s: np.ndarray, ball_ft: np.ndarray, court: Court) -> np.ndarray:
    """`ball_ft` is [frames, 3] in the half-court frame, from the release on."""
    no_fit = np.full(len(ARC_COLUMNS), np.nan)
    if len(seen_s) <= _LEAST_FRAMES:
        return no_fit
    ahead = -ball_ft[0, :2] / np.hypot(*ball_ft[0, :2])
    # The tracking's y runs down the picture, which puts the shooter's right on this side.
    to_shot_frame = np.array([[ahead[0], -ahead[1], 0], [ahead[1], ahead[0], 0], [0, 0, 1]])
    free = _in_free_flight(seen_s, ball_ft, ahead, court)
    seen_s, path_ft = seen_s[free], ball_ft[free] @ to_shot_frame
    if len(seen_s) < _LEAST_FRAMES or np.ptp(seen_s) < _LEAST_SPAN_S:
        return no_fit
    # With its fall added back, the ball flies straight. Three frames then fix its course.
    path_ft[:, 2] += _GRAVITY_FT_S2 / 2 * seen_s**2
    velocity, start_ft = np.polyfit(seen_s, path_ft, 1)
    scatter_ft = np.linalg.norm(path_ft - start_ft - np.outer(seen_s, velocity), axis=1).mean()
    falling_squared = velocity[2] ** 2 + 2 * _GRAVITY_FT_S2 * (start_ft[2] - RIM_HEIGHT_FT)
    if scatter_ft > _MOST_SCATTER_FT or falling_squared <= 0:
        return no_fit
    falling = np.sqrt(falling_squared)
    entry_ft = (start_ft + velocity * (velocity[2] + falling) / _GRAVITY_FT_S2)[:2]
    if np.hypot(*entry_ft) > WIDEST_MISS_FT:
        return no_fit
    return np.r_[np.degrees(np.arctan2(falling, np.hypot(*velocity[:2]))), entry_ft]


def _in_free_flight(
    seen_s: np.ndarray, ball_ft: np.ndarray, ahead: np.ndarray, court: Court
) -> np.ndarray:
    """Per frame: out of the shooter's hands, and not yet where it could have hit anything."""
    steps_s = np.diff(seen_s)[:, None]
    velocity = np.diff(ball_ft, axis=0) / steps_s
    # A bounce can carry the ball clear again between two frames, so where it was headed counts too.
    headed_ft = ball_ft[1:-1] + velocity[:-1] * steps_s[1:]
    headed_ft[:, 2] -= (_GRAVITY_FT_S2 / 2 * steps_s[1:] * (steps_s[1:] + steps_s[:-1]))[:, 0]
    over = _may_touch(ball_ft, ahead, court)
    over[2:] |= _may_touch(headed_ft, ahead, court)
    up = ball_ft[:, 2] >= _OUT_OF_HANDS_FT
    over |= ~up & (np.cumsum(up) > 0)
    return up & (np.cumsum(over) == 0)


def _may_touch(ball_ft: np.ndarray, ahead: np.ndarray, court: Court) -> np.ndarray:
    """Whether each point is at the rim or the board, or beyond them."""
    x_ft, y_ft, height_ft = ball_ft.T
    rim = ball_ft[:, :2] @ ahead > -RIM_RADIUS_FT - _CLEARANCE_FT
    rim &= height_ft < RIM_HEIGHT_FT + _CLEARANCE_FT
    board = x_ft < court.baseline_x_ft + court.backboard_from_baseline_ft + _CLEARANCE_FT
    board &= np.abs(y_ft) < BACKBOARD_WIDTH_FT / 2 + _CLEARANCE_FT
    return rim | (board & (height_ft < _BACKBOARD_TOP_FT + _CLEARANCE_FT))
