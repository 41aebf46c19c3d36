"""A trip down the floor. The shooter and his kind of shot are drawn first, and a play to suit them.

Outcomes are drawn afterwards, so nothing here can give one away.
"""

import cmath

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.simulation import actions
from nba_shots_dag.simulation.actions import BLOCK, WING, get_ball_to, outside, space, spot_at
from nba_shots_dag.simulation.floor import Floor
from nba_shots_dag.simulation.players import SPRINT_FT_S, Player, towards_basket
from nba_shots_dag.simulation.shot_kinds import KINDS, ShotKind

DECOY_SHARE, DECOY_NEEDS_S = 0.3, 20.0
INSIDE_FT, BEHIND_THE_RIM_FT = 11.0, -2.5
_KINDS = list(KINDS.values())


def outlet(floor: Floor) -> None:
    """A big man who has the ball in his own half finds a guard."""
    handler, guard = floor.handler, floor.rng.choice(floor.attack[:2])
    if handler.role < 3 or handler.at.real < floor.far_basket / 2:
        return
    space(floor, {handler: handler.at, guard: complex(floor.far_basket - 24, guard.at.imag)})
    floor.hold()
    floor.pass_to(guard)


def probe(floor: Floor) -> None:
    """A first action, which brings no shot."""
    set_up = floor.rng.choice(("ball_screen", "ball_screen", "hand_off", "nothing", "nothing"))
    creator = floor.handler if floor.handler.role < 3 else floor.attack[0]
    _run(floor, set_up, creator, {}, will_pass=True)
    floor.pass_to(min(_others(floor, floor.handler), key=lambda mate: abs(abs(mate.at) - 26)))
    floor.hold()


def work_for_shot(floor: Floor) -> ShotKind:
    """Run a half-court play, which leaves the handler gathered to shoot."""
    rng, team = floor.rng, floor.handler.team
    (shooter,) = rng.choices(floor.attack, [team.usage[player.number] for player in floor.attack])
    (kind,) = rng.choices(_KINDS, team.kind_shares[shooter.number].tolist())
    if floor.shot_clock > DECOY_NEEDS_S and rng.random() < DECOY_SHARE:
        probe(floor)
    set_up = rng.choice(kind.set_ups)
    if not kind.off_a_pass:
        _run(floor, set_up, shooter, {}, will_pass=False)
        _off_the_dribble(floor, kind, is_set=True)
        return kind

    others = _others(floor, shooter)
    creator = floor.handler if floor.handler in others else others[0]
    if set_up == "ball_screen" and shooter.role >= 3:
        _run(floor, set_up, creator, {}, will_pass=True, screener=shooter)
    else:
        angle = rng.gauss(team.favourite_angle[shooter.number], 0.8)
        station = spot_at(floor, max(_distance_ft(floor, kind), 16), angle)
        creator = others[-1] if set_up == "post_up" else creator
        _run(floor, set_up, creator, {shooter: station}, will_pass=True)
    _off_a_pass(floor, shooter, kind)
    return kind


def fast_break(floor: Floor) -> ShotKind:
    """The attack runs, and the handler goes all the way or finds the man ahead."""
    handler, side = floor.handler, floor.rng.choice((-1, 1))
    runner = min(_others(floor, handler), key=lambda mate: mate.at.real)
    space(
        floor, {handler: spot_at(floor, 10, side * 0.3), runner: spot_at(floor, 8, -side * BLOCK)}
    )
    handler.pace_ft_s = runner.pace_ft_s = SPRINT_FT_S
    for defender in floor.defence:
        defender.pace_ft_s = floor.rng.uniform(12, 18)
    floor.dribble_until(lambda: abs(handler.at) < 26)
    floor.guard(*floor.defence)
    if floor.rng.random() < 0.5:
        _off_a_pass(floor, runner, KINDS["dunk"])
        return KINDS["dunk"]
    _off_the_dribble(floor, KINDS["driving lay-up"], is_set=False)
    return KINDS["driving lay-up"]


def contest(floor: Floor, shooter: Player, spot: complex, kind: ShotKind) -> None:
    """Send the shooter's defender to the shot. Near the rim he may be beside or behind it."""
    defender = floor.defender_of(shooter)
    gap_ft = (kind.defender_ft + defender.team.slack_ft) * floor.rng.lognormvariate(0, 0.33)
    bearing = towards_basket(spot) * cmath.rect(1, floor.rng.gauss(0, 0.25 + 3 / abs(spot)))
    place = spot + gap_ft * bearing
    if place.real < BEHIND_THE_RIM_FT and abs(spot) < INSIDE_FT:
        place = spot - gap_ft * bearing  # There is no room in front, so he is trailing.
    defender.go(place, SPRINT_FT_S)


def _run(
    floor: Floor,
    set_up: str,
    creator: Player,
    stations: dict[Player, complex],
    will_pass: bool,
    screener: Player | None = None,
) -> None:
    """Get the ball to `creator`, and run the action for him, away from those at `stations`."""
    rng = floor.rng
    angle = max(-WING, min(rng.gauss(creator.team.favourite_angle[creator.number], 0.5), WING))
    for station in stations.values():
        bearing = cmath.phase(station)
        if abs(angle - bearing) < 0.9:
            angle = bearing - (0.9 if bearing > 0 else -0.9)
    side = 1 if angle > 0 else -1
    big = screener or rng.choice(_others(floor, creator, *stations)[-2:])

    if set_up == "ball_screen":
        stations |= {creator: outside(floor, angle), big: spot_at(floor, 19, angle - side * 0.2)}
        get_ball_to(floor, creator, stations)
        actions.ball_screen(floor, big, may_trap=will_pass)
    elif set_up == "hand_off":
        stations |= {
            big: outside(floor, angle / 2, -1),
            creator: outside(floor, angle / 2 + side * WING),
        }
        get_ball_to(floor, big, stations)
        actions.hand_off(floor, creator)
    elif set_up == "post_up":
        get_ball_to(floor, creator, stations | {creator: spot_at(floor, 12, side * BLOCK)})
        actions.post_up(floor)
    elif set_up == "isolation":
        get_ball_to(floor, creator, {creator: outside(floor, angle, 2)}, room_ft=17)
        actions.isolate(floor)
    else:
        get_ball_to(floor, creator, stations | {creator: outside(floor, angle)})
        if set_up == "drive":
            actions.drive(floor, spot_at(floor, 5, angle))
            floor.dribble(1)


def _off_the_dribble(floor: Floor, kind: ShotKind, is_set: bool) -> None:
    shooter = floor.handler
    spot = _spot(floor, shooter, kind)
    if is_set and abs(spot) < INSIDE_FT and abs(shooter.at) > 20:
        actions.drive(floor, spot)
    else:
        shooter.go(spot + kind.step_back_ft * towards_basket(spot), shooter.pace_ft_s + 4)
        floor.dribble_until(lambda: abs(shooter.at - spot) < 9 - 1.8 * kind.step_back_ft, 3)
        if not floor.touches[-1].dribbles:
            floor.dribble(1)
    contest(floor, shooter, spot, kind)
    floor.gather()
    shooter.go(spot)
    if abs(shooter.at - spot) > 2 + 0.4 * abs(shooter.velocity):
        floor.hold()


def _off_a_pass(floor: Floor, shooter: Player, kind: ShotKind) -> None:
    spot = _spot(floor, shooter, kind)
    shooter.go(spot)
    floor.dribble_until(lambda: abs(shooter.at - spot) < (19 if abs(spot) < INSIDE_FT else 8), 3)
    floor.gather()
    contest(floor, shooter, spot, kind)
    floor.pass_to(shooter)
    if abs(spot) > INSIDE_FT or abs(shooter.at - spot) > 6:
        floor.hold()


def _spot(floor: Floor, shooter: Player, kind: ShotKind) -> complex:
    """Where he will shoot from, which is about in line with where he is."""
    angle = floor.rng.gauss(cmath.phase(shooter.at), 0.1 + 1.5 / kind.farthest_ft)
    return spot_at(floor, _distance_ft(floor, kind), angle)


def _distance_ft(floor: Floor, kind: ShotKind) -> float:
    # The kinds' ranges are for the NBA's arc, and shrink or grow with another.
    scale = floor.competition.court.three_point_radius_ft / NBA.court.three_point_radius_ft
    return scale * floor.rng.uniform(kind.nearest_ft, kind.farthest_ft)


def _others(floor: Floor, *busy: Player) -> list[Player]:
    """The rest of the attack, guards first."""
    return [player for player in floor.attack if player not in busy]
