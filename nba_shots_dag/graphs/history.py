"""How the shooter came by the ball: his touch, the pass to him, and the possession's age.

All times are on the wall clock, which a whistle does not stop.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots.lead_up import LONGEST_GAP_MS

# A touch that is not tracked from its catch gets these. A flag would tell which events a feed
# keeps, and that can depend on how the play ended.
USUAL_TOUCH_S, USUAL_DRIBBLES = 1.5, 0
_AT_THE_RIM_FT = 2.5
# A ball that is near the rim this late is on its way there, in the shooter's hands.
_OWN_APPROACH_S = 0.4


class History(NamedTuple):
    """One value a shot."""

    passer_id: np.ndarray  # -1 if nobody is seen to pass
    touch_s: np.ndarray
    dribbles: np.ndarray
    pass_ft: np.ndarray  # from the passer to the shooter at the catch; 0 without a pass
    possession_s: np.ndarray  # since the ball came over mid-court or off the rim


def read_history(
    tracking: Tracking, shots: pd.DataFrame, shot_clock_s: np.ndarray, ball_hidden_s: float
) -> History:
    """`shots` are sound. Their touches were followed with the tracking cut at each release."""
    touches = shots.reindex(columns=["passer_id", "touch_seconds", "dribbles"])
    passer_id = touches["passer_id"].to_numpy(np.int64, na_value=-1)
    touch_s = touches["touch_seconds"].to_numpy(float, na_value=USUAL_TOUCH_S)
    release_ms, shooter_id, basket = (
        shots[name].to_numpy(np.int64) for name in ("release_unix_ms", "shooter_id", "basket")
    )
    catch = np.searchsorted(tracking.unix_ms, release_ms - 1000 * touch_s)
    passer_ft, shooter_ft = (_place(tracking, catch, ids) for ids in (passer_id, shooter_id))
    hidden_s = max(ball_hidden_s, _OWN_APPROACH_S)
    seen_s = [_age_s(tracking, *shot, hidden_s) for shot in zip(release_ms, basket, strict=True)]
    used_up_s = tracking.competition.shot_clock_s - shot_clock_s
    return History(
        passer_id,
        touch_s,
        touches["dribbles"].to_numpy(float, na_value=USUAL_DRIBBLES),
        np.nan_to_num(np.linalg.norm(passer_ft - shooter_ft, axis=1)),
        np.where(np.isnan(seen_s), used_up_s, seen_s),
    )


def _place(tracking: Tracking, frames: np.ndarray, player_ids: np.ndarray) -> np.ndarray:
    is_him = tracking.player_ids[frames] == player_ids[:, None]
    place_ft = tracking.positions[frames, is_him.argmax(axis=1)]
    return np.where(is_him.any(axis=1, keepdims=True), place_ft, np.nan)


def _age_s(tracking: Tracking, release_ms: int, basket: int, hidden_s: float) -> float:
    """NaN if the unbroken tracking does not reach back to the possession's start."""
    court, stamps = tracking.competition.court, tracking.unix_ms
    bounds_s = np.array([tracking.competition.shot_clock_s, hidden_s])
    first, stop = np.searchsorted(stamps, release_ms - (1000 * bounds_s).astype(int), "right")
    x_ft, y_ft = court.to_half_court(tracking.ball[first:stop, :2], basket).T
    rim_ft = np.sqrt(x_ft**2 + y_ft**2 + (tracking.ball[first:stop, 2] - RIM_HEIGHT_FT) ** 2)
    starts = first + np.flatnonzero((x_ft > court.mid_court_x_ft) | (rim_ft < _AT_THE_RIM_FT))
    if not len(starts) or (np.diff(stamps[starts[-1] : stop]) > LONGEST_GAP_MS).any():
        return np.nan
    return float(release_ms - stamps[starts[-1]]) / 1000
