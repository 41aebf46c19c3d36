"""Actions of two attackers: ball screens with their coverage, and hand-offs.

Each finder returns a row an action: its `step`, and the places of its `player` and `partner`.
"""

import numpy as np
import pandas as pd

from nba_shots_dag.possessions.attacks import NOBODY, STEP_S, Attacks

# The action itself may change the matchups, so its defenders are those of this long before.
SET_UP_S = 1.0
# Nearer the basket, bodies meet all the time by accident.
PERIMETER_FT = (15.0, 40.0)

SCREEN_TO_HANDLER_FT = 9.0
SCREEN_TO_DEFENDER_FT = 4.5
SCREENER_SLOWS_TO_FT_S = 8.5
HANDLER_SPEEDS_TO_FT_S = 7.0
SCREEN_AFTER_CATCH_S = 0.2
SCREEN_BEYOND_HANDLER_FT = 2.0

TRAP_FT = 5.0
LEFT_BEHIND_FT = 5.0

HAND_OFF_FLIGHT_S = 0.8
HAND_OFF_FT = 7.0
TAKER_SPEEDS_TO_FT_S = 6.0


def find_ball_screens(attacks: Attacks, guards: np.ndarray) -> pd.DataFrame:
    """The handler passes a team-mate who has slowed down beside the handler's defender."""
    step, screener = _closest_passes(attacks)
    handler = attacks.handler[step]
    defender = guards[attacks.later(step, -SET_UP_S), handler]
    setting, using = attacks.around(step, -1.0, 0.5), attacks.around(step, -0.3, 0.7)
    contact_ft = abs(
        attacks.attackers[setting, screener[:, None]]
        - attacks.defenders[setting, defender[:, None]]
    )
    handler_ft = abs(attacks.attackers[step, handler])
    is_screen = (
        _on_perimeter(handler_ft)
        & (step - attacks.caught[step] >= round(SCREEN_AFTER_CATCH_S / STEP_S))
        & (abs(attacks.attackers[step, screener]) < handler_ft + SCREEN_BEYOND_HANDLER_FT)
        & (contact_ft.min(axis=1) < SCREEN_TO_DEFENDER_FT)
        & (attacks.speeds[setting, screener[:, None]].min(axis=1) < SCREENER_SLOWS_TO_FT_S)
        & (attacks.speeds[using, handler[:, None]].max(axis=1) > HANDLER_SPEEDS_TO_FT_S)
    )
    step, handler, screener = step[is_screen], handler[is_screen], screener[is_screen]
    coverage = _coverage(attacks, guards, step, handler, screener)
    return pd.DataFrame(
        {"step": step, "player": handler, "partner": screener, "coverage": coverage}
    )


def find_hand_offs(attacks: Attacks) -> pd.DataFrame:
    """A moving player takes the ball from a team-mate and passes close by him, on the outside."""
    held = np.flatnonzero(attacks.handler != NOBODY)
    given, step = held[:-1], held[1:]
    passed = (
        (attacks.handler[given] != attacks.handler[step])
        & (attacks.stretch[given] == attacks.stretch[step])
        & (step - given <= round(HAND_OFF_FLIGHT_S / STEP_S))
    )
    giver, step = attacks.handler[given[passed]], step[passed]
    taker = attacks.handler[step]
    passing, taking = attacks.around(step, 0.0, 1.0), attacks.around(step, -0.5, 0.5)
    giver_at, taker_at = (attacks.attackers[passing, who[:, None]] for who in (giver, taker))
    closest = np.arange(len(step)), abs(giver_at - taker_at).argmin(axis=1)
    is_hand_off = (
        _on_perimeter(abs(taker_at[:, 0]))
        & (abs(giver_at - taker_at)[closest] < HAND_OFF_FT)
        & (abs(giver_at[closest]) < abs(taker_at[closest]))
        & (attacks.speeds[taking, taker[:, None]].max(axis=1) > TAKER_SPEEDS_TO_FT_S)
    )
    return pd.DataFrame({"step": step, "player": taker, "partner": giver})[is_hand_off]


def _on_perimeter(distance_ft: np.ndarray) -> np.ndarray:
    return (distance_ft > PERIMETER_FT[0]) & (distance_ft < PERIMETER_FT[1])


def _closest_passes(attacks: Attacks) -> tuple[np.ndarray, np.ndarray]:
    """The steps and team-mates where the handler is nearer to one than for a second either way."""
    apart_ft = abs(attacks.attackers - attacks.of_handler(attacks.attackers)[:, None])
    step, mate = np.nonzero(
        (apart_ft < SCREEN_TO_HANDLER_FT) & (attacks.handler != NOBODY)[:, None]
    )
    is_mate = mate != attacks.handler[step]
    step, mate = step[is_mate], mate[is_mate]
    near = attacks.around(step, -1.0, 1.0)
    near = near.clip(attacks.caught[step, None], attacks.released[step, None])
    closest = near[np.arange(len(step)), apart_ft[near, mate[:, None]].argmin(axis=1)] == step
    return step[closest], mate[closest]


def _coverage(
    attacks: Attacks,
    guards: np.ndarray,
    step: np.ndarray,
    handler: np.ndarray,
    screener: np.ndarray,
) -> np.ndarray:
    set_up = attacks.later(step, -SET_UP_S)
    on_ball, helper = guards[set_up, handler], guards[set_up, screener]

    def from_handler_ft(steps: np.ndarray) -> list[np.ndarray]:
        spot = attacks.attackers[steps, handler[:, None]]
        return [abs(attacks.defenders[steps, who[:, None]] - spot) for who in (on_ball, helper)]

    on_ball_ft, helper_ft = np.mean(from_handler_ft(attacks.around(step, 0.8, 1.5)), axis=2)
    switch = on_ball_ft > np.maximum(helper_ft, LEFT_BEHIND_FT)

    after = attacks.around(step, 0.3, 1.5)
    trap = (
        (np.maximum(*from_handler_ft(after)) < TRAP_FT)
        & (after <= attacks.released[step, None])
        & _on_perimeter(abs(attacks.attackers[after, handler[:, None]]))
    ).any(axis=1)
    under = _goes_under(attacks, step, handler, screener, on_ball)
    return np.select([switch, trap, under], ["switch", "trap", "under"], "over")


def _goes_under(
    attacks: Attacks,
    step: np.ndarray,
    handler: np.ndarray,
    screener: np.ndarray,
    defender: np.ndarray,
) -> np.ndarray:
    """Whether the handler and his defender pass the screener on opposite sides."""
    start, end = (attacks.attackers[attacks.later(step, s), handler] for s in (-0.5, 0.5))
    # Turned by this, the real part runs along the handler's path and the imaginary across it.
    turn = np.exp(-1j * np.angle(end - start))
    passing = attacks.around(step, -0.3, 1.0)
    chase = turn[:, None] * (
        attacks.defenders[passing, defender[:, None]]
        - attacks.attackers[passing, screener[:, None]]
    )
    level = chase[np.arange(len(step)), abs(chase.real).argmin(axis=1)]
    handler_side = turn * (attacks.attackers[step, handler] - attacks.attackers[step, screener])
    return level.imag * handler_side.imag < 0
