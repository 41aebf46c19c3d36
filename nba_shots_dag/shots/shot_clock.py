"""The shot clock at a frame, worked out from earlier frames where the feed's cannot be right.

The feed's clock sticks, goes blank, and is reset before the shot that ends its possession.
"""

from typing import NamedTuple

import numpy as np

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT
from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking

# The play gives the start of a possession no better than this, so a closer reading stands.
_TOLERANCE_S = 3.0
# A stuck clock drifts about within this much of its full value.
_NEARLY_FULL_S = 2.0
_RESET_DELAY_S = 1.5
# A reset without a cause that lies further back had a cause that the frames do not show.
_EARLIEST_RESET_S = 4.0
# A change of possession can hide in a longer hole in the game clock.
_LONGEST_HOLE_S = 1.5
_AT_THE_RIM_FT, _IN_HAND_FT, _OUT_OF_REACH_FT = 2.0, 2.5, 4.0
_OVER_THE_LINE_FT = 0.5
_HELD_MS = 300


class Reading(NamedTuple):
    seconds: float
    """NaN if the clock is off, at the end of a period, or is not `known`."""
    mended: bool = False
    known: bool = True


def read_shot_clock(tracking: Tracking, frame: int, shooter_id: int, basket: int) -> Reading:
    """The time that the shooter's team has left at `frame`. No later frame is read."""
    full_s, shown_s = tracking.competition.shot_clock_s, tracking.shot_clock[frame]
    if _is_running(tracking.shot_clock[max(frame - 1, 0)], shown_s, full_s):
        return Reading(shown_s)
    if np.isnan(shown_s) and tracking.game_clock[frame] <= full_s:
        return Reading(np.nan)
    implied_s, sure = _implied_s(tracking.take(_unbroken_play(tracking, frame)), shooter_id, basket)
    if abs(implied_s - shown_s) <= _TOLERANCE_S and 0 <= shown_s <= full_s:
        return Reading(shown_s)
    if sure and implied_s >= -_TOLERANCE_S:
        return Reading(round(float(np.clip(implied_s, 0, full_s)), 2), mended=True)
    return Reading(np.nan, known=False)


def _is_running(before_s: np.ndarray, now_s: np.ndarray, full_s: float) -> np.ndarray:
    """Its pace does not count: feeds spread a correction over the whole possession."""
    return (now_s < before_s) & (now_s >= 0) & (now_s < full_s - _NEARLY_FULL_S)


def _unbroken_play(tracking: Tracking, frame: int) -> slice:
    """Up to two shot clocks of frames that end with `frame`, and miss no live play."""
    reach_ms = 2000 * tracking.competition.shot_clock_s
    first = int(np.searchsorted(tracking.unix_ms, tracking.unix_ms[frame] - reach_ms))
    tick_s = np.abs(np.diff(tracking.game_clock[first : frame + 1]))
    new_period = np.diff(tracking.period[first : frame + 1]) != 0
    holes = np.flatnonzero((tick_s > _LONGEST_HOLE_S) | new_period)
    return slice(first + (holes[-1] + 1 if len(holes) else 0), frame + 1)


def _implied_s(play: Tracking, shooter_id: int, basket: int) -> tuple[float, bool]:
    """What the clock should show at the end of `play`, and whether that may replace the feed's."""
    full_s, shown_s = play.competition.shot_clock_s, play.shot_clock
    since_s = play.game_clock - play.game_clock[-1]
    running = 1 + np.flatnonzero(_is_running(shown_s[:-1], shown_s[1:], full_s))
    last = running[-1] if len(running) else 0
    run_down_s = shown_s[last] - since_s[last] if len(running) else np.nan
    if len(running) and shown_s[-1] <= shown_s[last]:
        return run_down_s, True
    partly_used = shown_s[-1] < full_s - _NEARLY_FULL_S
    reset_to_s = shown_s[-1] if partly_used else full_s
    in_back_court = (play.ball[:, 0] > play.competition.court.length_ft / 2) != basket
    at_rim, out, theirs, held = _ball_states(play, shooter_id)
    stopped = np.diff(play.game_clock, prepend=np.nan) == 0
    lost = theirs | (out & (in_back_court | stopped))
    causes = np.flatnonzero((at_rim | lost) & (since_s <= since_s[last] + _RESET_DELAY_S))
    if len(causes):
        cause = causes[-1]
        held_since_s = since_s[cause + 1 :][held[cause + 1 :]]
        # In the front court a ball that seems lost is as often one that the cameras misplaced.
        sure = (at_rim[cause] and play.has_ball_height) or in_back_court[cause]
        return reset_to_s - (held_since_s[0] if len(held_since_s) else 0), sure
    if np.isnan(play.ball[:, 0]).all():
        return np.nan, False
    if len(running) and in_back_court[last]:
        return reset_to_s - since_s[last], True
    if len(running):
        return run_down_s, since_s[last] <= _EARLIEST_RESET_S
    return (reset_to_s - since_s[0] if partly_used else np.nan), False


def _ball_states(play: Tracking, shooter_id: int) -> tuple[np.ndarray, ...]:
    """Per frame: at a rim; out of bounds; with the opponents; with the shooter's team."""
    court, ball_xy = play.competition.court, play.ball[:, :2]
    to_ball_ft = np.linalg.norm(play.positions - ball_xy[:, None], axis=-1)
    ours_ft, theirs_ft = np.fmin.reduce(to_ball_ft.reshape(-1, 2, PLAYERS_A_SIDE), axis=-1).T
    if shooter_id in play.player_ids[:, PLAYERS_A_SIDE:]:
        ours_ft, theirs_ft = theirs_ft, ours_ft
    over_rim_ft = play.ball[:, 2] - RIM_HEIGHT_FT
    beside_rim_ft = np.linalg.norm(ball_xy[:, None] - court.baskets, axis=-1).min(axis=1)
    # A ball without a height may be at the rim wherever it passes it, and in hand anywhere.
    at_rim = np.hypot(beside_rim_ft, np.nan_to_num(over_rim_ft)) < _AT_THE_RIM_FT
    out = court.is_out_of_bounds(ball_xy, _OVER_THE_LINE_FT)
    low = ~(over_rim_ft >= 0)
    theirs = low & (theirs_ft < _IN_HAND_FT) & (ours_ft > _OUT_OF_REACH_FT)
    # A pass that flies by a defender is with him for a frame or two.
    theirs &= theirs[np.searchsorted(play.unix_ms, play.unix_ms - _HELD_MS)]
    return at_rim, out, theirs, low & (ours_ft < _IN_HAND_FT)
