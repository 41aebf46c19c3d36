"""Who guards whom, after Franks, Miller, Bornn and Goldsberry (2015).

In their hidden Markov model a defender stands at a fixed blend of his man, the ball and the basket.
Here the five defenders are assigned together, one to each attacker, so that help in the lane
leaves nobody unguarded and a switch is an exchange.
"""

from itertools import permutations

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE
from nba_shots_dag.possessions.attacks import STEP_S, Attacks, changes

# It has a row for each step of `find_attacks`, so a change there needs a new version of `matchups`.
GUARDS_FILE = "guards.npy"

# The basket's weight is the rest, and it lies at the origin.
MAN_WEIGHT, BALL_WEIGHT = 0.62, 0.11
# A defender takes a new man once that saves this many feet from his spot, times seconds.
CHANGE_COST_FT_S = 2.0
_STEPS_AT_ONCE = 2

_ASSIGNMENTS = np.array(list(permutations(range(PLAYERS_A_SIDE))))
_PAIRS_IN = np.eye(PLAYERS_A_SIDE)[_ASSIGNMENTS].reshape(len(_ASSIGNMENTS), -1).T
_MEN_CHANGED = (_ASSIGNMENTS[:, None] != _ASSIGNMENTS).sum(axis=2)


def find_guards(attacks: Attacks) -> np.ndarray:
    """[steps, 5]: the place of each attacker's defender."""
    from nba_shots_dag.possessions.viterbi import cheapest_path

    if not len(attacks):
        return np.empty((0, PLAYERS_A_SIDE), int)
    afresh = changes(attacks.stretch)
    judged = afresh | (np.arange(len(attacks)) % _STEPS_AT_ONCE == 0)
    spots = MAN_WEIGHT * attacks.attackers[judged] + BALL_WEIGHT * attacks.ball[judged, None]
    off_ft = abs(spots[:, :, None] - attacks.defenders[judged, None, :])
    costs = off_ft.reshape(len(off_ft), -1) @ _PAIRS_IN * (STEP_S * _STEPS_AT_ONCE)
    path = cheapest_path(costs, CHANGE_COST_FT_S * _MEN_CHANGED, afresh[judged])
    return _ASSIGNMENTS[path[np.cumsum(judged) - 1]]


def count_matchups(attacks: Attacks, guards: np.ndarray) -> pd.DataFrame:
    """The rows of the `matchups` table."""
    first = np.flatnonzero(changes(attacks.stretch, guards))
    totals = {
        "seconds": np.full(guards.shape, STEP_S),
        "on_ball_seconds": STEP_S * (attacks.handler[:, None] == np.arange(PLAYERS_A_SIDE)),
        "foot_seconds": STEP_S
        * abs(np.take_along_axis(attacks.defenders, guards, 1) - attacks.attackers),
    }
    pairs = {
        "possession_id": attacks.possession_id[first].repeat(PLAYERS_A_SIDE),
        "defender_id": np.take_along_axis(attacks.defender_ids[first], guards[first], 1).ravel(),
        "attacker_id": attacks.attacker_ids[first].ravel(),
        "team_id": attacks.team_id[first].repeat(PLAYERS_A_SIDE),
        "opponent_id": attacks.opponent_id[first].repeat(PLAYERS_A_SIDE),
    }
    spells = {
        name: np.add.reduceat(each, first, dtype=float).ravel() for name, each in totals.items()
    }
    rows = pd.DataFrame(pairs | spells).groupby(list(pairs), as_index=False).sum()
    rows["distance_ft"] = rows.pop("foot_seconds") / rows["seconds"]
    return attacks.as_table(rows.round(2))
