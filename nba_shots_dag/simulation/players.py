"""How a player moves. Plays only give him a goal, and he cannot outrun his pace to reach it.

A point is the complex number x + iy in the half-court frame of the team that has the ball.
"""

import cmath
from dataclasses import dataclass
from itertools import combinations
from random import Random

from nba_shots_dag.simulation.teams import Team

WALK_FT_S, JOG_FT_S, RUN_FT_S, SPRINT_FT_S = 4.0, 10.0, 15.0, 19.0
ACCELERATION_FT_S2, BRAKING_S, BODY_FT = 20.0, 0.55, 1.9
IN_FRONT_FT = 0.8


@dataclass(slots=True, eq=False)
class Player:
    team: Team
    side: int  # 0 at home, 1 away.
    number: int  # His place in the team's arrays.
    player_id: int
    at: complex = 0j
    velocity: complex = 0j
    goal: complex | None = None  # A defender without one guards his man.
    pace_ft_s: float = RUN_FT_S
    sway: complex = 0j  # Circles round the goal, so that nobody stands like a post.
    turn: complex = 1

    @property
    def role(self) -> int:
        """From 0, the point guard, to 4, the centre."""
        return self.number % 5

    @property
    def hands(self) -> complex:
        return self.at + IN_FRONT_FT * towards_basket(self.at)

    def go(self, goal: complex, pace_ft_s: float = RUN_FT_S) -> None:
        self.goal, self.pace_ft_s, self.sway = goal, pace_ft_s, 0j

    def loosen(self, sway_ft: float, rng: Random) -> None:
        self.sway = cmath.rect(sway_ft, rng.uniform(0, cmath.tau))
        self.turn = cmath.rect(1, rng.choice((-1, 1)) * rng.uniform(0.2, 0.5))

    def stride(self, goal: complex, seconds: float) -> None:
        self.sway *= self.turn
        wanted = (goal + self.sway - self.at) / BRAKING_S
        if (speed_ft_s := abs(wanted)) > self.pace_ft_s:
            wanted *= self.pace_ft_s / speed_ft_s
        if (effort := abs(wanted - self.velocity) / (ACCELERATION_FT_S2 * seconds)) > 1:
            wanted = self.velocity + (wanted - self.velocity) / effort
        self.velocity = wanted
        self.at += wanted * seconds


def keep_apart(players: list[Player]) -> None:
    for one, other in combinations(players, 2):
        if abs(other.at - one.at) < BODY_FT:
            apart = other.at - one.at
            push = cmath.rect((BODY_FT - abs(apart)) / 2, cmath.phase(apart))
            one.at, other.at = one.at - push, other.at + push


def towards_basket(point: complex) -> complex:
    return -point / abs(point) if point else -1
