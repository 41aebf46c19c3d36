"""The kinds of shot that simulated players take, and the law that decides whether one goes in."""

from typing import NamedTuple

import numpy as np


class ShotKind(NamedTuple):
    action_code: int  # A key of sources.action_types.ACTION_TYPES.
    nearest_ft: float
    farthest_ft: float
    speed_to_basket_ft_s: float
    defender_ft: float
    off_a_pass: bool
    appetite: tuple[float, float, float]  # How often a guard, a forward and a centre take it.


KINDS = {
    "spot-up three": ShotKind(1, 24.2, 26.5, 0.5, 6.5, True, (20, 18, 2)),
    "pull-up three": ShotKind(79, 24.2, 27.5, 5.0, 4.5, False, (11, 3, 0.2)),
    "spot-up two": ShotKind(1, 13, 20.5, 0.5, 5.5, True, (6, 12, 10)),
    "pull-up two": ShotKind(79, 11, 20, 6.0, 4.0, False, (14, 6, 0.5)),
    "step-back": ShotKind(80, 13, 21, -5.0, 4.0, False, (6, 3, 0.2)),
    "turnaround": ShotKind(47, 8, 15, -2.0, 2.8, False, (1, 5, 7)),
    "floater": ShotKind(101, 6, 11, 9.0, 3.2, False, (8, 3, 1)),
    "hook": ShotKind(3, 4.5, 8, 1.5, 2.6, False, (0.3, 3, 16)),
    "driving lay-up": ShotKind(42, 2.5, 5, 12.0, 2.5, False, (16, 11, 3)),
    "cutting lay-up": ShotKind(98, 2.5, 4.5, 8.0, 3.2, True, (4, 10, 17)),
    "dunk": ShotKind(108, 1.6, 2.4, 9.0, 5.5, True, (1, 4, 12)),
    "tip": ShotKind(97, 2, 3, 0.0, 0.0, False, (0, 0, 0)),
    "putback": ShotKind(72, 2.5, 4, 0.0, 0.0, False, (0, 0, 0)),
}
KIND_NAMES = np.array(list(KINDS))
DUNK, TIP, PUTBACK = (list(KINDS).index(name) for name in ("dunk", "tip", "putback"))
# The same table by column, for indexing with an array of kinds.
BY_KIND = {
    field: np.array([getattr(kind, field) for kind in KINDS.values()]) for field in ShotKind._fields
}


def make_probability(
    shot_distance_ft: np.ndarray,
    closest_defender_ft: np.ndarray,
    shooter_speed_ft_s: np.ndarray,
    skill: np.ndarray | float = 0.0,
) -> np.ndarray:
    """The true chance of a make, with `skill` in log-odds. Moving hurts far from the rim only."""
    at_the_rim = np.exp(-shot_distance_ft / 4)
    log_odds = (
        0.1
        + 1.4 * at_the_rim
        - 0.03 * shot_distance_ft
        + (0.2 + 0.5 * at_the_rim) * (np.minimum(closest_defender_ft, 8) - 4)
        - 0.07 * shooter_speed_ft_s * np.minimum(shot_distance_ft / 20, 1)
    )
    return 1 / (1 + np.exp(-log_odds - skill))
