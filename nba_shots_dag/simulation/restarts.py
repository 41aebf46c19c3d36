"""Where everybody stands when a dead ball comes back into play."""

import cmath

from nba_shots_dag.simulation.actions import outside, space
from nba_shots_dag.simulation.floor import CARRY_FT, Floor
from nba_shots_dag.simulation.outcomes import ON_THE_RIM_FT
from nba_shots_dag.simulation.players import JOG_FT_S, Player


def line_up_to_inbound(floor: Floor, in_front_court: bool) -> None:
    """A forward has the ball, on the sideline or behind his own baseline."""
    court, rng = floor.competition.court, floor.rng
    side, thrower = rng.choice((-1, 1)), floor.attack[rng.choice((2, 3))]
    for player in floor.attack:
        if in_front_court:
            player.at = outside(floor, side * (0.3 - 0.45 * player.role), 5 - 3 * player.role)
        else:
            behind_ft = (10, 30, 42, 42, 48)[player.role] + rng.uniform(-3, 3)
            player.at = complex(
                floor.far_basket - behind_ft, side * (10, -14, 15, 15, 0)[player.role]
            )
    if in_front_court:
        thrower.at = complex(23, side * (court.width_ft / 2 + 1))
    else:
        thrower.at = complex(floor.far_basket + court.basket_from_baseline_ft + 1.2, side * 6)
    for defender, man in zip(floor.defence, floor.attack, strict=True):
        defender.at = complex(0.7 * min(man.at.real, 42 + 2 * man.role), 0.7 * man.at.imag)
    _stand(floor, thrower.hands, CARRY_FT)
    floor.take(thrower)


def inbound(floor: Floor) -> None:
    thrower, guard = floor.handler, floor.attack[0]
    space(floor, {thrower: thrower.at, guard: guard.at - 3})
    guard.pace_ft_s = JOG_FT_S
    floor.hold()
    floor.pass_to(guard)
    floor.start_clocks()


def line_up_to_jump(floor: Floor) -> None:
    """The centres face each other, and the teams take turns round the circle."""
    middle = floor.far_basket / 2
    for turn, (side, sign) in enumerate(((floor.attack, 1), (floor.defence, -1))):
        for player in side[:4]:
            player.at = middle + cmath.rect(10, cmath.tau * (2 * player.role + turn) / 8)
        side[4].at = middle + 1.2 * sign
    _stand(floor, middle, 11.0)


def line_up_on_the_lane(floor: Floor, shooter: Player) -> None:
    """A last free throw has just hit the rim."""
    court = floor.competition.court
    lane_ft = court.lane_width_ft / 2 + 0.8
    mates = [player for player in floor.attack if player is not shooter]
    spots = {
        (3 + 1j * lane_ft, 3 - 1j * lane_ft, 10 + 1j * lane_ft, 24 + 8j, 24 - 8j): floor.defence,
        (6.5 + 1j * lane_ft, 6.5 - 1j * lane_ft, 30 + 12j, 34 - 6j): mates,
    }
    for places, players in spots.items():
        for place, player in zip(places, reversed(players), strict=True):
            player.at = place
    shooter.at = court.free_throw_line_from_baseline_ft - court.basket_from_baseline_ft + 0.8
    floor.handler = shooter
    _stand(floor, 0.9, ON_THE_RIM_FT)
    for player in floor.players:
        player.go(0.7 * player.at if abs(player.at) < 14 else player.at + 2, JOG_FT_S / 2)


def _stand(floor: Floor, ball: complex, height_ft: float) -> None:
    floor.match_up()
    for player in floor.players:
        player.velocity = 0j
    for player in floor.attack:
        player.go(player.at)
        player.loosen(1.0, floor.rng)
    floor.shot_clock, floor.shot_clock_runs = floor.competition.shot_clock_s, False
    floor.place_ball(ball, height_ft)
