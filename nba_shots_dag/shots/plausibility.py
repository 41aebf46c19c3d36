"""How well a flight explains an attempt, as log odds against leaving the attempt unmatched.

A pair starts at `PERFECT_SCORE`, and each doubt takes some away. No doubt asks whether the ball
went in: a flight that reaches the rim is as good as any other.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.court import RIM_RADIUS_FT
from nba_shots_dag.shots.matching import SAME_RELEASE_MS

PERFECT_SCORE = 10.0
_RULED_OUT = 2 * PERFECT_SCORE
# The scorer logs a shot 1 to 4 s after its release, and now and then far later, or early.
_DOUBT_BY_LAG_S = {-5: 9, -1: 4, 0: 1.5, 1: 0, 3: 0, 4.5: 1, 6: 3.5, 10: 6.5, 15: 9}
EARLIEST_LAG_S, LATEST_LAG_S = min(_DOUBT_BY_LAG_S), max(_DOUBT_BY_LAG_S)
_SHORTEST_OWN_TIP_S = 0.7
# A foul is logged at the clock that its whistle stopped, to the nearest second.
_FOUL_DOUBT_BY_LAG_S = {-2: 10, -0.7: 0, 1.2: 0, 2.5: 2.5, 4.5: 10}

Weigh = Callable[[pd.DataFrame], pd.DataFrame]


def doubts(pairs: pd.DataFrame) -> pd.DataFrame:
    """One column per reason to doubt each pair that `pair_with_flights` gives."""
    pair = {name: column.to_numpy() for name, column in pairs.items()}
    reasons = _timing(pair) | _possession(pair) | _flight(pair) | _already_shot(pair)
    return pd.DataFrame(reasons, index=pairs.index)


def doubts_of_a_fouled_miss(pairs: pd.DataFrame, logged: pd.DataFrame) -> pd.DataFrame:
    """As `doubts`, but the whistle gives the time, and the ball need not get anywhere.

    `logged` are the game's found shots. A fouled miss comes after those that the clock puts first.
    """
    pair = {name: column.to_numpy() for name, column in pairs.items()}
    usual = _flight(pair) | _already_shot(pair)
    after_ms = logged["release_unix_ms"].to_numpy(int) - pair["unix_ms"][:, None]
    before_whistle = logged["release_clock"].to_numpy() >= pair["logged_clock"][:, None]
    before_whistle &= logged["period"].to_numpy(int) == pair["period"][:, None]
    taken = (np.abs(after_ms) <= SAME_RELEASE_MS) | (before_whistle & (after_ms > 0))
    reasons = _possession(pair) | {
        "unusual_lag": _curve(pair["lag_s"], _FOUL_DOUBT_BY_LAG_S),
        "dead_ball": _curve(pair["clock_stopped_s"], {0.7: 0, 2.5: 10}),
        "stays_low": usual["stays_low"] / 2,
        "barely_rises": usual["barely_rises"],
        "on_the_rim": usual["on_the_rim"],
        "own_flight": usual["own_flight"],
        "another_shot": taken.any(axis=1) * _RULED_OUT,
    }
    return pd.DataFrame(reasons, index=pairs.index)


def _curve(values: np.ndarray, doubt_at: dict[float, float]) -> np.ndarray:
    """Straight lines between the given points, and level beyond them."""
    return np.interp(values, list(doubt_at), list(doubt_at.values()))


def _timing(pair: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    unusual_lag = _curve(pair["lag_s"], _DOUBT_BY_LAG_S)
    # The clock starts late on the tip of a missed free throw, and stops early on an and-one.
    dead_ball = _curve(pair["clock_stopped_s"], {1: 0, 4: 8}) * np.where(pair["touch"], 0.3, 1)
    return {
        "unusual_lag": unusual_lag,
        # Where the usual seconds are missing, the shot is more likely among them than far away.
        "likely_in_a_cut": ~pair["covered"] * (1 + unusual_lag / 2),
        "dead_ball": dead_ball,
    }


def _possession(pair: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        "out_of_reach": _curve(pair["shooter_ft"], {2: 0, 3.5: 1.5, 6: 10.5}),
        "another_is_nearer": _curve(pair["shooter_ft"] - pair["other_ft"], {0: 0, 3: 2}),
        "too_high_to_touch": pair["touch"] * _curve(pair["height_ft"], {11: 0, 13: 6}),
        "too_far_out_to_tip": pair["touch"] * _curve(pair["rim_ft"], {5: 0, 9: 5}),
    }


def _flight(pair: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A flight that misses the rim by far is a pass, unless a defender blocked it."""
    astray = _curve(pair["miss_ft"], {1.5: 0, 5: 1}) * np.where(pair["cut_short"], 0.4, 1)
    heave = pair["rim_ft"] > 35
    return {
        "stays_low": _curve(pair["top_ft"], {6: 5, 7.5: 2.5, 10: 0}),
        "barely_rises": np.where(pair["touch"], 2.5, _curve(pair["rise_ft"], {0.3: 2, 2.5: 0})),
        "misses_the_rim": astray * 3.5,
        "nobody_to_block": astray * ~heave * _curve(pair["defender_ft"], {4: 0, 8: 3}),
        "far_for_a_block": astray * _curve(pair["rim_ft"], {8: 0, 25: 2}),
        "flat_from_afar": astray
        * _curve(pair["top_ft"], {7: 1, 9: 0})
        * _curve(pair["rim_ft"], {8: 0, 14: 1.5}),
        "flat_for_a_heave": heave * _curve(pair["top_ft"], {10: 6, 14: 0}),
    }


def _already_shot(pair: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Bounces of the attempt's own flight. Such a frame would show the model the outcome."""
    may_be_second = pair["follows_own_attempt"]
    own_flight = np.where(
        may_be_second,
        pair["sent_it_up"] & (pair["overhead_s"] < _SHORTEST_OWN_TIP_S),
        pair["sent_it_up"] | (pair["origin"] < 0),
    )
    on_the_rim = _curve(pair["rim_ft"], {RIM_RADIUS_FT: _RULED_OUT, 1: 1.5, 1.5: 0})
    return {
        "own_flight": pair["touch"] * own_flight * _RULED_OUT,
        "on_the_rim": pair["touch"] * on_the_rim,
        "just_shot": ~may_be_second * _curve(pair["since_own_lift_s"], {1.2: 5, 2: 0}),
        "through_the_hoop": (pair["since_hoop_s"] < 1.5) * _RULED_OUT,
    }
