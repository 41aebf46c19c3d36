"""What an offence runs, and how the defence meets it. Each starts with whoever has the ball."""

import cmath
from functools import partial

from nba_shots_dag.simulation.floor import CUSHION_FT, Floor
from nba_shots_dag.simulation.players import (
    JOG_FT_S,
    RUN_FT_S,
    SPRINT_FT_S,
    WALK_FT_S,
    Player,
    towards_basket,
)

COVERAGES = {"over": 46, "under": 22, "switch": 20, "trap": 12}
# Where the handler's defender and the screener's head on each step, in feet from the screen:
# across it, and down towards the basket.
ROUTES: dict[str, list[tuple[tuple[float, float], ...]]] = {
    "over": [((-3, -2.5), (3, 7)), ((0, -3), (4, 8)), ((7, -1.5), (5, 8))],
    "under": [((-2, 4.5), (0, 7)), ((4, 4), (0, 7)), ((9, 4), (0, 7))],
    "switch": [((-2, 0), (4, 3)), ((-2, 0.5), (8, 3)), ((-1, 3), (10, 3))],
    "trap": [((-3, -2.5), (6, 1.5)), ((0, -3), (10, 0)), ((6, -2.5), (11, -1.5))],
}
WING, BLOCK, CORNER = 0.8, 1.0, 1.5  # Radians from the court's long axis.
SPOT_ANGLES = (-CORNER, -WING, 0, WING, CORNER)
ROOM_FT, SET_FT = 12.0, 34.0


def spot_at(floor: Floor, distance_ft: float, angle: float) -> complex:
    """A point by its distance and bearing from the basket, kept inside the lines."""
    spot = cmath.rect(distance_ft, max(-CORNER, min(angle, CORNER)))
    widest_ft = floor.competition.court.corner_three_ft + 1.3
    return complex(spot.real, max(-widest_ft, min(spot.imag, widest_ft)))


def outside(floor: Floor, angle: float, beyond_ft: float = 3.0) -> complex:
    return spot_at(floor, floor.competition.court.three_point_radius_ft + beyond_ft, angle)


def space(floor: Floor, stations: dict[Player, complex], room_ft: float = ROOM_FT) -> None:
    """Send these players to their stations, and the others to the nearest spots out of the way."""
    gauss = floor.rng.gauss
    around = [outside(floor, gauss(angle, 0.08), 1.5) for angle in SPOT_ANGLES]
    inside = [spot_at(floor, gauss(9, 1), side * 1.35) for side in (-1, 1)]
    for player, station in stations.items():
        player.go(station)
        # The spots that are left must go round, so the least crowded stay.
        around.sort(key=partial(_gap_ft, station), reverse=True)
        while len(around) > 5 - len(stations) and abs(around[-1] - station) < room_ft:
            around.pop()
        inside = [spot for spot in inside if abs(spot - station) > room_ft]
    for player in floor.attack:
        if player not in stations:
            spots = inside if player.role == 4 and inside else around
            spots.sort(key=partial(_gap_ft, player.at))
            pace_ft_s = JOG_FT_S if abs(player.at) < SET_FT else gauss(RUN_FT_S + 1, 1)
            player.go(spots.pop(0), pace_ft_s)
            player.loosen(1.1, floor.rng)


def get_ball_to(
    floor: Floor, player: Player, stations: dict[Player, complex], room_ft: float = ROOM_FT
) -> None:
    """Bring the ball up and move it on, until `player` has it at his station."""
    handler, spot = floor.handler, stations[player]
    if handler is player:
        space(floor, stations, room_ft)
        floor.dribble_until(lambda: abs(player.at - spot) < 5)
        return
    bearing = cmath.phase(spot)
    top = outside(floor, bearing - (0.75 if bearing > 0 else -0.75), 4)
    space(floor, stations | {handler: top if abs(handler.at) > SET_FT else handler.at})
    floor.dribble_until(lambda: abs(handler.at) < SET_FT + 4 and abs(player.at - spot) < 12)
    swing = floor.rng.choice(floor.attack)
    if swing not in (handler, player) and 15 < abs(swing.at) < SET_FT and floor.rng.random() < 0.7:
        floor.pass_to(swing)
        floor.hold()
    floor.pass_to(player)
    space(floor, stations, room_ft)
    floor.hold()


def ball_screen(floor: Floor, screener: Player, may_trap: bool) -> None:
    """The handler goes towards the middle, round a screen. The screener is left rolling."""
    handler = floor.handler
    chaser, helper = floor.defender_of(handler), floor.defender_of(screener)
    start = handler.at if handler.goal is None else handler.goal
    down = towards_basket(start)
    across = down * (1j if start.imag > 0 else -1j)
    screen = start + 3.3 * down + 2.5 * across
    screener.go(screen)
    handler.go(start - across, WALK_FT_S)
    floor.dribble_until(lambda: abs(screener.at - screen) < 1.5, 4)
    floor.dribble(1)

    coverages = {name: share for name, share in COVERAGES.items() if may_trap or name != "trap"}
    (coverage,) = floor.rng.choices(list(coverages), list(coverages.values()))
    handler.go(screen + 9 * across - (4 if coverage == "trap" else 1.5) * down)
    for step, route in enumerate(ROUTES[coverage]):
        for defender, (across_ft, down_ft) in zip((chaser, helper), route, strict=True):
            defender.go(screen + across_ft * across + down_ft * down, SPRINT_FT_S)
        floor.dribble(1)
        if step == 1:
            floor.note("ball_screen", screener, coverage)

    screener.go(spot_at(floor, 8, cmath.phase(screen)), JOG_FT_S)
    if coverage == "trap":
        floor.assign({helper: handler})
        floor.dribble(3)
        floor.assign({helper: screener})
    elif coverage == "switch":
        floor.assign({chaser: screener, helper: handler})
    floor.guard(chaser, helper)


def hand_off(floor: Floor, taker: Player) -> None:
    """The taker runs past the handler, on the side away from the basket, and is given the ball."""
    giver = floor.handler
    here = giver.at if giver.goal is None else giver.goal
    down = towards_basket(here)
    across = down * (1j if (taker.at / here).imag > 0 else -1j)
    taker.go(here - 3.2 * down + 2 * across)
    floor.dribble_until(lambda: abs(taker.at - here) < 13, 3)
    floor.gather()
    for _ in range(4):
        if abs(taker.at - giver.at) > 6.5:
            floor.hold()
    floor.pass_to(taker)
    floor.note("hand_off", giver)
    taker.go(here - 2.5 * down + 11 * across)
    floor.dribble(2)
    giver.go(0.6 * here, JOG_FT_S)


def drive(floor: Floor, spot: complex) -> None:
    """The handler attacks, with his defender on his hip, until he is a stride or two away."""
    handler = floor.handler
    handler.go(spot, RUN_FT_S + 1)
    floor.note("drive")
    floor.cushion_ft = 2.2
    floor.dribble_until(lambda: abs(handler.at - spot) < 12, 3)
    floor.cushion_ft = CUSHION_FT


def post_up(floor: Floor) -> None:
    """The handler backs his defender down."""
    handler = floor.handler
    floor.cushion_ft, floor.back_to_basket = 2.2, True
    floor.hold()
    floor.note("post_up")
    floor.hold()
    handler.go(handler.at + 3 * towards_basket(handler.at), 2.0)
    floor.dribble(2 * floor.rng.randint(2, 3))
    floor.cushion_ft, floor.back_to_basket = CUSHION_FT, False


def isolate(floor: Floor) -> None:
    """The handler sizes up his defender, rocking from side to side."""
    handler = floor.handler
    here = handler.at if handler.goal is None else handler.goal
    floor.note("isolation")
    for side in (1, -1, 1, -1):
        handler.go(here + 1.5j * side * towards_basket(here), WALK_FT_S)
        floor.dribble(2)


def _gap_ft(one: complex, other: complex) -> float:
    return abs(one - other)
