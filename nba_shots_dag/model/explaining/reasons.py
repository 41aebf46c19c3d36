"""A rating as a sum: what is usual from that spot, a few reasons, and a remainder.

    p_make = usual(spot) + sum over reasons of f(that reason's facts, distance) + rest

Each f is piecewise linear. They are fitted together to the model's held-out ratings by ridge
regression, and never to outcomes. Each averages zero at every spot, so it says how this shot
differs from others taken there. What two reasons do only together stays in the rest, as does all
that the model reads beyond these facts.
"""

from functools import reduce

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

# Each fact's curve may bend at these values, and is flat beyond them.
_KNOTS = {
    "shot_ft": (0, 1.5, 3, 4.5, 6, 8, 11, 15, 19, 22, 24, 26, 28, 30, 35, 40, 47),
    "range_ft": (1, 3, 5.5, 10, 22, 28),
    "off_centre_deg": (0, 45, 90, 135),
    "defender_ft": (0.5, 2, 3, 4.5, 6.5, 10),
    "earlier_room_ft": (1, 2.5, 4, 7, 12),
    "helper_ft": (2, 4, 6, 9, 14),
    "help_from_his_way_ft": (0, 2, 4, 7, 12),
    **dict.fromkeys(("defender_in_front", "helper_in_front"), (-1, 0, 0.7, 1)),
    "forward_ft_s": (-6, 0, 4, 12),
    "sideways_ft_s": (0, 3, 10),
    "ball_height_ft": (3, 6, 8, 10),
    "ball_rise_ft_s": (-5, 5, 15),
    "ball_ahead_ft": (-2, 0, 2),
    "touch_s": (0, 0.5, 1, 2, 6),
    "dribbles": (0, 1, 6),
    "pass_ft": (0, 5, 25),
    "possession_s": (0, 2, 4, 8, 16),
    "seconds_to_shoot": (0, 1.5, 3, 6, 12, 24),
    **dict.fromkeys(("height_in", "defender_height_in"), (72, 79, 86)),
    **dict.fromkeys(("is_three", "is_guard", "is_forward", "is_center"), (0, 1)),
}
# A reason's terms. The facts of one term, and the shot's range, may all change each other's effect.
REASONS = {
    "contest": ("defender_ft defender_in_front", "earlier_room_ft"),
    "help": ("helper_ft helper_in_front", "help_from_his_way_ft"),
    "movement": ("forward_ft_s sideways_ft_s",),
    "gather": ("ball_height_ft", "ball_rise_ft_s", "ball_ahead_ft"),
    "touch": ("touch_s", "dribbles", "pass_ft"),
    "clock": ("seconds_to_shoot",),
    "pace": ("possession_s",),
    "size": ("height_in", "defender_height_in", "is_guard", "is_forward", "is_center"),
}
# As much as this many shots' worth of belief that a curve does not rise between two knots.
_RIDGE, _SPOT_RIDGE = 3.0, 0.1
# The model rates a heave by its distance alone, so every reason fades out over this range.
_FADING_FT = (30, 38)
# More shots would cost time and memory, and leave the rest no smaller.
MOST_FITTED = 20_000


def split_ratings(facts: pd.DataFrame, ratings: ArrayLike) -> pd.DataFrame:
    """`usual_p_make`, each of `REASONS` and the `rest`, which add up to each rating.

    `facts` are the `shot_facts` of one competition. With them comes `usual_defender_ft`.
    """
    p_make = np.asarray(ratings)
    facts = facts.fillna(facts.mean()).fillna(0).assign(range_ft=facts["shot_ft"])
    # Copies of a scene would outweigh the ridge, and the curves would chase single shots.
    distinct = np.flatnonzero(~facts.duplicated())
    fitted = np.random.default_rng(0).permutation(distinct)[:MOST_FITTED]
    spot = np.hstack([_term(facts, "shot_ft"), _term(facts, "range_ft off_centre_deg")])
    spot = np.hstack([spot, _ramps(facts, "is_three")])

    def usual(values: np.ndarray) -> np.ndarray:
        mean = values.mean(axis=0)
        return mean + spot @ _ridge(spot, values - mean, _SPOT_RIDGE)

    designs = [_design(facts.iloc[fitted], reason) for reason in REASONS]
    weights = _ridge(np.hstack([*designs, spot[fitted]]), (p_make - usual(p_make))[fitted], _RIDGE)
    own_weights = np.split(weights, np.cumsum([design.shape[1] for design in designs]))
    effects = np.column_stack(
        [_design(facts, reason) @ own for reason, own in zip(REASONS, own_weights, strict=False)]
    )
    parts = pd.DataFrame(effects - usual(effects), columns=list(REASONS))
    parts.insert(0, "usual_p_make", usual(p_make).clip(0, 1))
    return parts.assign(
        rest=p_make - parts.sum(axis=1),
        usual_defender_ft=usual(facts["defender_ft"].to_numpy()).clip(0),
    )


def _design(facts: pd.DataFrame, reason: str) -> np.ndarray:
    terms = np.hstack([_term(facts, f"range_ft {term}") for term in REASONS[reason]])
    return terms * np.interp(facts[["shot_ft"]], _FADING_FT, (1, 0))


def _term(facts: pd.DataFrame, names: str) -> np.ndarray:
    """Every product of one ramp from each of these facts."""
    return reduce(
        lambda a, b: (a[:, :, None] * b[:, None]).reshape(len(facts), -1),
        (_ramps(facts, name) for name in names.split()),
    )


def _ramps(facts: pd.DataFrame, name: str) -> np.ndarray:
    """A constant, and a ramp from each knot to the next: so a ridge favours smooth curves."""
    knots = np.array(_KNOTS[name])
    ramps = ((facts[[name]].to_numpy() - knots[:-1]) / np.diff(knots)).clip(0, 1)
    return np.column_stack([np.ones(len(facts)), ramps])


def _ridge(design: np.ndarray, values: np.ndarray, penalty: float) -> np.ndarray:
    return np.linalg.solve(design.T @ design + penalty * np.eye(design.shape[1]), design.T @ values)
