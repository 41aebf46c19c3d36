"""Actions of the handler alone: drives, post-ups and isolations.

Each finder returns a row an action, at most one a touch: its `step` and the place of its `player`.
"""

import numpy as np
import pandas as pd

from nba_shots_dag.possessions.attacks import NOBODY, STEP_S, Attacks, changes

DRIVE_S = 1.5
DRIVE_FROM_FT = 16.0
DRIVE_TO_FT = 15.0
DRIVE_GAINS_FT = 8.0
DRIVE_STARTS_AT_FT_S = 8.0
CATCH_ON_THE_MOVE_FT_S = 11.0
DEFENDERS_BACK = 4

POST_FT = (4.0, 17.0)
POST_SPEED_FT_S = 5.0
POST_DEFENDER_FT = 4.0
POST_S = 0.6

ISOLATED_S = 2.0
ISOLATED_SHARE = 0.7
ISOLATED_FROM_FT = 12.0
CLEARED_OUT_FT = 10.0
ISOLATED_DEFENDER_FT = 10.0
AFTER_OTHER_ACTION_S = 3.0


def find_drives(attacks: Attacks) -> pd.DataFrame:
    """The handler takes the ball from the perimeter towards the basket, against a set defence."""
    steps = np.arange(len(attacks))
    spot = attacks.of_handler(attacks.attackers)
    from_ft = abs(spot)
    to_ft = from_ft[np.minimum(attacks.later(steps, DRIVE_S), attacks.released)]
    closing_ft_s = (from_ft - from_ft[np.minimum(steps + 1, attacks.released)]) / STEP_S
    drives = (
        (from_ft > DRIVE_FROM_FT)
        & (closing_ft_s > DRIVE_STARTS_AT_FT_S)
        & (to_ft < np.minimum(DRIVE_TO_FT, from_ft - DRIVE_GAINS_FT))
        & ((abs(attacks.defenders) < from_ft[:, None]).sum(axis=1) >= DEFENDERS_BACK)
        & _in_touch_so_far(attacks, closing_ft_s < CATCH_ON_THE_MOVE_FT_S).astype(bool)
    )
    return _first_in_touch(attacks, drives)


def find_post_ups(attacks: Attacks, guards: np.ndarray, drives: pd.DataFrame) -> pd.DataFrame:
    """The handler works slowly near the lane, with his body between his defender and the ball."""
    spot, defender = _handler_and_defender(attacks, guards)
    backs_down = (
        (abs(spot) > POST_FT[0])
        & (abs(spot) < POST_FT[1])
        & (attacks.of_handler(attacks.speeds) < POST_SPEED_FT_S)
        & (abs(defender - spot) < POST_DEFENDER_FT)
        & (abs(defender) < abs(spot))
        & (abs(attacks.ball - defender) > abs(spot - defender))
        & (_in_touch_so_far(attacks, _marked(attacks, drives["step"])) == 0)
    )
    steps_so_far = _in_touch_so_far(attacks, backs_down)
    lasts = steps_so_far[attacks.released] >= round(POST_S / STEP_S)
    return _first_in_touch(attacks, backs_down & lasts)


def find_isolations(
    attacks: Attacks, guards: np.ndarray, attempts: np.ndarray, others: np.ndarray
) -> pd.DataFrame:
    """The handler faces his defender alone for a while, and then drives or shoots.

    `attempts` are the steps of drives and shots; `others` those of screens, hand-offs and post-ups.
    """
    attempts = _first_in_touch(attacks, _marked(attacks, attempts))["step"].to_numpy()
    spot, defender = _handler_and_defender(attacks, guards)
    alone = (
        (abs(spot) > ISOLATED_FROM_FT)
        & (abs(defender - spot) < ISOLATED_DEFENDER_FT)
        & ((abs(attacks.attackers - spot[:, None]) < CLEARED_OUT_FT).sum(axis=1) == 1)
    )
    helped = _marked(attacks, others)[attacks.around(attempts, -AFTER_OTHER_ACTION_S, DRIVE_S)]
    isolated = (
        (attempts - attacks.caught[attempts] >= round(ISOLATED_S / STEP_S))
        & (alone[attacks.around(attempts, -ISOLATED_S, 0.0)].mean(axis=1) > ISOLATED_SHARE)
        & ~helped.any(axis=1)
    )
    step = attacks.later(attempts[isolated], -ISOLATED_S)
    return pd.DataFrame({"step": step, "player": attacks.handler[step]})


def _handler_and_defender(attacks: Attacks, guards: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    defenders = np.take_along_axis(attacks.defenders, guards, axis=1)
    return attacks.of_handler(attacks.attackers), attacks.of_handler(defenders)


def _marked(attacks: Attacks, steps: np.ndarray | pd.Series) -> np.ndarray:
    return np.bincount(steps, minlength=len(attacks)) > 0


def _in_touch_so_far(attacks: Attacks, holds: np.ndarray) -> np.ndarray:
    """At how many steps of the touch, up to and with each step, `holds` was true."""
    total = np.cumsum(holds)
    return total - (total - holds)[attacks.caught]


def _first_in_touch(attacks: Attacks, holds: np.ndarray) -> pd.DataFrame:
    step = np.flatnonzero(holds & (attacks.handler != NOBODY))
    step = step[changes(attacks.caught[step])]
    return pd.DataFrame({"step": step, "player": attacks.handler[step]})
