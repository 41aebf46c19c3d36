"""From each sample's state to spells of control, with their dribbles and passers."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE
from nba_shots_dag.possessions.ball_motion import Samples
from nba_shots_dag.possessions.control import AT_RIM, IN_NET, NOBODY

# The cameras seldom catch the ball on the floor, so a bounce is a dip that comes near it.
_BOUNCE_BELOW_FT, _REBOUNDS_BY_FT = 1.8, 0.3
# With samples further apart than this, whole dribbles fall between them.
_LONGEST_STEP_TO_COUNT_S = 0.2


def find_spells(
    samples: Samples, state: np.ndarray, holder: np.ndarray, release_ms: np.ndarray
) -> pd.DataFrame:
    """One row per spell, from its `first` sample to its `last`, in time order.

    A spell lasts through a fumble or a long dribble, but not through a shot. `shot` says that it
    ended in one, `cut` that the tracking broke off (at `next_cut`) before the next spell, and
    `passed` that the ball went on to a team-mate with neither in between.
    """
    tracking, stamps = samples.tracking, samples.tracking.unix_ms
    edge = samples.after_cut | (holder != np.roll(holder, 1))
    first, last = (np.flatnonzero(at & (holder != NOBODY)) for at in (edge, np.roll(edge, -1)))

    is_shot = (state == AT_RIM) | (state == IN_NET)
    released = samples.at(release_ms)
    is_shot[released[released >= 0]] = True
    next_shot, next_cut = _next(is_shot, first), _next(samples.after_cut, first + 1)
    next_first = np.r_[first[1:], len(state)][: len(first)]
    shot, cut = next_shot < np.minimum(next_first, next_cut), next_cut <= next_first
    ends = shot | cut | (np.diff(holder[first], append=NOBODY) != 0)
    first, last, shot, cut = first[np.roll(ends, 1)], last[ends], shot[ends], cut[ends]

    place = (tracking.player_ids[first] == holder[first, None]).argmax(axis=1)
    side = place // PLAYERS_A_SIDE
    bounces = np.cumsum(_bounces(samples))
    steps_s = (stamps[last] - stamps[first]) / 1000 / np.maximum(last - first, 1)
    # A bounce in the first two samples is the pass's own.
    dribbles = pd.Series(bounces[last] - bounces[np.minimum(first + 1, last)], dtype="Int64")
    countable = (steps_s <= _LONGEST_STEP_TO_COUNT_S) & tracking.has_ball_height
    return pd.DataFrame(
        {
            "first": first,
            "last": last,
            "player_id": holder[first],
            "place": place,
            "side": side,
            "dribbles": dribbles.where(countable),
            "shot": shot,
            "cut": cut,
            "next_cut": next_cut[ends],
            "passed": ~shot & ~cut & (np.diff(side, append=-1) == 0),
        }
    )


def _next(happens: np.ndarray, since: np.ndarray) -> np.ndarray:
    """The first sample at or after each of `since` where it happens, or else one past the last."""
    when = np.flatnonzero(np.r_[happens, True])
    return np.asarray(when[np.searchsorted(when, since)])


def _bounces(samples: Samples) -> np.ndarray:
    height_ft = samples.tracking.ball[:, 2]
    is_last = np.roll(samples.after_cut, -1)
    next_ft = np.where(is_last, np.nan, np.roll(height_ft, -1))
    later_ft = np.fmax(next_ft, np.where(is_last, np.nan, np.roll(next_ft, -1)))
    is_lowest = (height_ft < np.roll(height_ft, 1)) & (height_ft <= next_ft)
    comes_up = later_ft - height_ft > _REBOUNDS_BY_FT
    return np.asarray(is_lowest & comes_up & (height_ft < _BOUNCE_BELOW_FT))
