"""The kinds of shot that simulated players take, and the law that decides whether one goes in."""

from typing import NamedTuple

import numpy as np

SCREEN, HAND_OFF, DRIVE, POST, ISO = "ball_screen", "hand_off", "drive", "post_up", "isolation"
NOTHING = "nothing"


class ShotKind(NamedTuple):
    name: str
    action_code: int  # A key of sources.nba.action_types.ACTION_TYPES.
    nearest_ft: float
    farthest_ft: float
    defender_ft: float
    off_a_pass: bool
    appetite: tuple[float, float, float]  # How often a guard, a forward and a centre take it.
    set_ups: tuple[str, ...] = ()  # One of these actions leads to it.
    step_back_ft: float = 0.0


_KICK_OUTS = (SCREEN, SCREEN, SCREEN, DRIVE, DRIVE, POST, NOTHING, NOTHING)
_PULL_UPS = (SCREEN, SCREEN, SCREEN, HAND_OFF)
_DRIVES = (SCREEN, SCREEN, SCREEN, HAND_OFF, ISO, NOTHING)
_CUTS = (SCREEN, SCREEN, SCREEN, DRIVE, NOTHING)
KINDS = {
    kind.name: kind
    for kind in (
        ShotKind("spot-up three", 1, 24.6, 26.5, 6.5, True, (20, 18, 2), _KICK_OUTS),
        ShotKind("pull-up three", 79, 24.8, 27.5, 4.5, False, (11, 3, 0.2), _PULL_UPS),
        ShotKind("spot-up two", 1, 13, 20.5, 5.5, True, (6, 12, 10), _KICK_OUTS),
        ShotKind("pull-up two", 79, 11, 20, 4.0, False, (14, 6, 0.5), _PULL_UPS),
        ShotKind("step-back", 80, 15, 21, 4.0, False, (6, 3, 0.2), (ISO,), step_back_ft=3),
        ShotKind("turnaround", 47, 8, 12, 2.8, False, (1, 5, 7), (POST,)),
        ShotKind("floater", 101, 6, 9.5, 3.2, False, (8, 3, 1), _DRIVES),
        ShotKind("hook", 3, 4.5, 8, 2.6, False, (0.3, 3, 16), (POST,)),
        ShotKind("driving lay-up", 42, 2.5, 4.5, 2.5, False, (16, 11, 3), _DRIVES),
        ShotKind("cutting lay-up", 98, 2.5, 4.5, 3.2, True, (4, 10, 17), _CUTS),
        ShotKind("dunk", 108, 1.8, 2.4, 5.5, True, (1, 4, 12), _CUTS),
        ShotKind("tip", 97, 2, 3, 2.5, False, (0, 0, 0)),
        ShotKind("putback", 72, 2.5, 4, 2.8, False, (0, 0, 0)),
    )
}


def make_probability(
    shot_distance_ft: np.ndarray | float,
    closest_defender_ft: np.ndarray | float,
    shooter_speed_ft_s: np.ndarray | float,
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
