"""Where a jump shot is aimed, given whether it goes in, and the flight that this gives it.

The aim scatters evenly around the rim's centre, and the chance of a make falls away from there
as a bell curve. The scatter is as wide as gives the shot its `p_make`. So a flight tells more
about the shooter than its outcome does, as a real one does.
"""

import cmath
import math
from random import Random
from typing import NamedTuple

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT
from nba_shots_dag.simulation.floor import GRAVITY_FT_S2, Step

FORGIVEN_FT = 0.45  # The bell curve's width.
WIDEST_FT = 1.5  # There are no air balls.


class Flight(NamedTuple):
    entry_angle_deg: float = math.nan
    depth_ft: float = math.nan
    off_line_ft: float = math.nan


def draw_aim(p_make: float, made: bool, rng: Random) -> complex:
    scatter_ft = FORGIVEN_FT * math.sqrt(1 / p_make - 1)
    while True:
        aim = complex(rng.gauss(0, scatter_ft), rng.gauss(0, scatter_ft))
        if made == (rng.random() < math.exp(-((abs(aim) / FORGIVEN_FT) ** 2) / 2)):
            return cmath.rect(min(abs(aim), WIDEST_FT), cmath.phase(aim))


def flight_between(release: Step, arrival: Step, seconds: float) -> Flight:
    """Where the parabola from one to the other comes down through the rim's height."""
    velocity = (arrival.ball - release.ball) / seconds
    arriving = GRAVITY_FT_S2 * seconds / 2 - (arrival.height_ft - release.height_ft) / seconds
    falling = math.sqrt(arriving**2 + 2 * GRAVITY_FT_S2 * (arrival.height_ft - RIM_HEIGHT_FT))
    entry = arrival.ball + velocity * (falling - arriving) / GRAVITY_FT_S2
    entry /= -release.ball / abs(release.ball)
    return Flight(math.degrees(math.atan2(falling, abs(velocity))), entry.real, entry.imag)
