"""What becomes of a shot: its true chance, the draw, the flight and the rebound."""

import cmath
from dataclasses import dataclass, replace
from random import Random

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT, RIM_RADIUS_FT
from nba_shots_dag.simulation.actions import spot_at
from nba_shots_dag.simulation.aim import Flight, draw_aim, flight_between
from nba_shots_dag.simulation.floor import CARRY_FT, Floor, Touch
from nba_shots_dag.simulation.players import (
    JOG_FT_S,
    SPRINT_FT_S,
    WALK_FT_S,
    Player,
    towards_basket,
)
from nba_shots_dag.simulation.shot_kinds import ShotKind, make_probability

RELEASE_FT, REBOUND_FT, ON_THE_RIM_FT = 8.8, 8.3, RIM_HEIGHT_FT + 0.3
FOULED_MISS_SHARE, AND_ONE_SHARE, BLOCK_SHARE, BLOCK_REACH_FT = 0.07, 0.05, 0.25, 3.2
JUMP_SHOT_FT = 8.0
SLOWED_FT_S2 = 8.0  # The net or a hand takes the pace off the ball.


@dataclass(frozen=True)
class Shot:
    step: int
    kind: ShotKind
    shooter: Player
    defender: Player
    touch: Touch
    spot: complex
    points: int
    closest_defender_ft: float
    shooter_speed_ft_s: float
    p_situation: float
    p_make: float
    made: bool
    fouled: bool
    blocked: bool
    flight: Flight | None = None  # Of a jump shot that is not blocked.

    @property
    def assister_id(self) -> int | None:
        return self.touch.from_player_id if self.made and self.kind.off_a_pass else None


def shoot(floor: Floor, kind: ShotKind, is_whistled: bool = False) -> Shot:
    """The handler shoots. Returns once the ball is through the net, on the rim or blocked."""
    rng, shooter, court = floor.rng, floor.handler, floor.competition.court
    if kind.name != "tip":
        floor.hold(RELEASE_FT)
    step, spot, place = floor.now, shooter.at, floor.players.index(shooter)
    defender = min(floor.defence, key=lambda player: abs(player.at - spot))
    gap_ft = abs(defender.at - spot)
    floor.let_go("shot")
    # Frames are splined between steps, so the step after the release comes before the draw.
    floor.wait(0)
    speed_ft_s = abs(shooter.at - floor.steps[step - 1].points[place]) / (2 * floor.step_s)
    situation = abs(spot), gap_ft, speed_ft_s
    p_make = float(make_probability(*situation, shooter.team.skill[shooter.number]))

    # A fouled miss is not logged. Setting it aside before the draw keeps `p_make` true.
    is_fouled_miss = is_whistled or rng.random() < FOULED_MISS_SHARE
    made = not is_fouled_miss and rng.random() < p_make
    fouled = is_fouled_miss or (made and rng.random() < AND_ONE_SHARE)
    may_block = not (made or fouled) and gap_ft < BLOCK_REACH_FT and abs(spot) > 3
    is_three = bool(court.behind_line_ft(spot.real, spot.imag) > 0)
    shot = Shot(
        step, kind, shooter, defender, floor.touches[-1], spot, 2 + is_three, gap_ft, speed_ft_s,
        float(make_probability(*situation)), p_make, made, fouled,
        blocked=may_block and rng.random() < BLOCK_SHARE,
    )  # fmt: skip
    return replace(shot, flight=_fly(floor, shot))


def rebound(floor: Floor, side: list[Player], from_ft: float) -> tuple[Player, bool]:
    """The nearest of `side` collects a miss. Also says whether he is up at the rim with it."""
    rng = floor.rng
    spot = spot_at(floor, rng.uniform(2.5, 5.5 + from_ft / 4), rng.uniform(-1.5, 1.5))
    rebounder = min(side, key=lambda player: abs(player.at - spot))
    for player in floor.players:
        if player is not rebounder and abs(player.at - spot) < 6:
            player.go(spot + cmath.rect(4.5, cmath.phase(player.at - spot)), WALK_FT_S)
    rebounder.go(spot, SPRINT_FT_S)
    is_near = abs(rebounder.at - spot) < 7
    floor.wait(0.75 if is_near else 1.1)
    floor.land(rebounder.hands, REBOUND_FT if is_near else CARRY_FT)
    return rebounder, is_near and 1.8 < abs(rebounder.at) < 4.5


def out_of_bounds(floor: Floor) -> None:
    """The loose ball crosses the baseline."""
    floor.wait(1.1)
    behind_ft = floor.competition.court.basket_from_baseline_ft + 1
    floor.land(complex(-behind_ft, floor.rng.uniform(-14, 14)), 1.0)


def _fly(floor: Floor, shot: Shot) -> Flight | None:
    if shot.fouled:
        floor.clock_runs = floor.shot_clock_runs = False
    for player in floor.players:
        # Those near the basket crash the boards, and the others start back.
        is_near = abs(player.at) < 16 or player in floor.defence
        goal = 0.7 * player.at + 1.5 if is_near else player.at + 5
        player.go(goal, JOG_FT_S / 2 if is_near else WALK_FT_S)
    if shot.blocked:
        floor.land(shot.spot + 1.8 * towards_basket(shot.spot), RIM_HEIGHT_FT)
        return None
    if shot.kind.name != "dunk" or abs(shot.spot) > 4:
        floor.wait(0.55 + 0.035 * abs(shot.spot) - floor.step_s)
    off_centre_ft = (0.2 if shot.made else 1.2) * RIM_RADIUS_FT
    rim = cmath.rect(off_centre_ft, floor.rng.uniform(0, cmath.tau))
    flight = None
    if abs(shot.spot) < JUMP_SHOT_FT:
        floor.land(rim, ON_THE_RIM_FT)
    else:
        # The aim takes any number of draws, so it has its own stream and leaves the game's alone.
        floor.land(draw_aim(shot.p_make, shot.made, Random(rim.real)), ON_THE_RIM_FT)
        seconds = (floor.now - shot.step) * floor.step_s
        flight = flight_between(floor.steps[shot.step], floor.steps[floor.now], seconds)
    floor.shot_clock, floor.shot_clock_runs = floor.competition.shot_clock_s, False
    if shot.made or shot.fouled:
        floor.wait(0.7)
        floor.land(rim if shot.made else 4 * rim, 5.0, SLOWED_FT_S2)
    return flight
