"""Finding the frame at which each logged attempt left the shooter's hands."""

import numpy as np
import pandas as pd

from nba_shots_dag.shots.candidates import pair_with_flights
from nba_shots_dag.shots.matching import match_in_order
from nba_shots_dag.shots.plausibility import PERFECT_SCORE, doubts
from nba_shots_dag.sources.tracking import Tracking

# All that release finding may know of an attempt. The rest would leak its outcome into the frame.
KNOWN_OF_AN_ATTEMPT = ["period", "logged_clock", "shooter_id"]


def find_releases(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    """`frame`, `basket` and `certainty` of each attempt found, indexed by its row number."""
    known = attempts[KNOWN_OF_AN_ATTEMPT].reset_index(drop=True)
    known = known.sort_values(["period", "logged_clock"], ascending=[True, False], kind="stable")
    with_ball = np.flatnonzero(~np.isnan(tracking.ball[:, 2]))
    candidates = scored_candidates(tracking.take(with_ball), known)
    periods = [period for _, period in candidates.groupby("period")] or [candidates]
    chosen = pd.concat(map(match_in_order, periods))
    chosen.index = known.index[chosen["attempt"]]
    return chosen.assign(frame=with_ball[chosen["frame"]])


def scored_candidates(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    pairs = pair_with_flights(tracking, attempts)
    pairs["basket"] = _attacked_basket(pairs)
    return pairs.assign(score=PERFECT_SCORE - doubts(pairs).sum(axis=1))


def _attacked_basket(pairs: pd.DataFrame) -> pd.Series:
    """Teams keep their ends for a period, so its flights from the shooters' hands vote on them."""
    odds = np.exp(-doubts(pairs.assign(basket=pairs["end_basket"])).sum(axis=1))
    home_basket = pairs["end_basket"] ^ pairs["away"]
    votes = (odds * (2 * home_basket - 1)).groupby(pairs["period"]).transform("sum")
    return ((votes > 0) ^ pairs["away"]).astype(int)
