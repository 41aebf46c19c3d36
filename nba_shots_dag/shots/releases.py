"""Finding the frame at which each logged attempt left the shooter's hands."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots.candidates import pair_with_flights
from nba_shots_dag.shots.coverage import coverage
from nba_shots_dag.shots.matching import match_in_order
from nba_shots_dag.shots.plausibility import PERFECT_SCORE, Weigh, doubts

OK = "ok"
NOT_TRACKED = "not tracked"
SHOOTER_NOT_TRACKED = "shooter not tracked"
BALL_NOT_TRACKED = "ball not tracked"
NO_FLIGHT = "no flight from the shooter"
STATUSES = (OK, NOT_TRACKED, SHOOTER_NOT_TRACKED, BALL_NOT_TRACKED, NO_FLIGHT)

# All that release finding may know of an attempt. The rest would leak its outcome into the frame.
KNOWN_OF_AN_ATTEMPT = ["period", "logged_clock", "shooter_id"]


def find_releases(
    tracking: Tracking, attempts: pd.DataFrame, weigh: Weigh = doubts
) -> pd.DataFrame:
    """Each attempt's `status` and `covered` and, where found, `frame`, `basket` and `certainty`."""
    known = attempts[KNOWN_OF_AN_ATTEMPT].reset_index(drop=True)
    shown = coverage(tracking, known)
    known = known.assign(covered=shown["covered"]).sort_values(
        ["period", "logged_clock"], ascending=[True, False], kind="stable"
    )
    usable = np.flatnonzero(~np.isnan(tracking.ball[:, 2] + tracking.game_clock))
    candidates = _scored_candidates(tracking.take(usable), known, weigh)
    periods = [period for _, period in candidates.groupby("period")] or [candidates]
    chosen = pd.concat(map(match_in_order, periods))
    found = chosen[["basket", "certainty"]].assign(frame=usable[chosen["frame"]])
    found.index = known.index[chosen["attempt"]]
    status = np.select(
        [shown.index.isin(found.index), ~shown["covered"], ~shown["shooter"], ~shown["ball"]],
        [OK, NOT_TRACKED, SHOOTER_NOT_TRACKED, BALL_NOT_TRACKED],
        NO_FLIGHT,
    )
    return shown[["covered"]].assign(status=status).join(found).set_axis(attempts.index)


def _scored_candidates(tracking: Tracking, attempts: pd.DataFrame, weigh: Weigh) -> pd.DataFrame:
    pairs = pair_with_flights(tracking, attempts)
    pairs["score"] = PERFECT_SCORE - weigh(pairs).sum(axis=1)
    return pairs[pairs["basket"] == _attacked_basket(pairs)]


def _attacked_basket(pairs: pd.DataFrame) -> pd.Series:
    """Teams keep their ends for a period, so its plausible flights vote on which is whose."""
    home_attacks_far_end = (pairs["basket"] == 1) ^ pairs["away"]
    votes = np.exp(pairs["score"]) * np.where(home_attacks_far_end, 1, -1)
    return ((votes.groupby(pairs["period"]).transform("sum") > 0) ^ pairs["away"]).astype(int)
