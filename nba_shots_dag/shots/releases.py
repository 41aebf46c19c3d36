"""Finding the frame at which each logged attempt left the shooter's hands."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots.candidates import pair_with_flights
from nba_shots_dag.shots.coverage import coverage
from nba_shots_dag.shots.given import GIVEN, given_releases
from nba_shots_dag.shots.matching import match_in_order
from nba_shots_dag.shots.plausibility import PERFECT_SCORE, Weigh, doubts

OK = "ok"
NOT_TRACKED = "not tracked"
SHOOTER_NOT_TRACKED = "shooter not tracked"
BALL_NOT_TRACKED = "ball not tracked"
NO_FLIGHT = "no flight from the shooter"
NO_RELEASE = "no usable release given"
STATUSES = (OK, NOT_TRACKED, SHOOTER_NOT_TRACKED, BALL_NOT_TRACKED, NO_FLIGHT, NO_RELEASE)

# All that release finding may know of an attempt. The rest would leak its outcome into the frame.
KNOWN_OF_AN_ATTEMPT = ["period", "logged_clock", "shooter_id"]


def find_releases(
    tracking: Tracking, attempts: pd.DataFrame, weigh: Weigh = doubts
) -> pd.DataFrame:
    """Each attempt's `status` and `covered` and, where found, `frame`, `basket` and `certainty`.

    A release in the column `given.GIVEN` comes first, and has no certainty. The others are found
    from the ball's flight, if it has a height.
    """
    attempts, index = attempts.reset_index(drop=True), attempts.index
    shown, given = (
        coverage(tracking, attempts[KNOWN_OF_AN_ATTEMPT]),
        given_releases(tracking, attempts),
    )
    found, has_height = given.assign(certainty=np.nan), tracking.has_ball_height
    if has_height and (given.empty or len(given) < len(attempts)):
        known = attempts[KNOWN_OF_AN_ATTEMPT].assign(covered=shown["covered"])
        detected = _detect(tracking, known, weigh).drop(given.index, errors="ignore")
        found = pd.concat([found, detected[~detected["frame"].isin(given["frame"])]])
    needs_release = GIVEN in attempts and not has_height
    status = np.select(
        [shown.index.isin(found.index), ~shown["covered"], ~shown["shooter"]],
        [OK, NOT_TRACKED, SHOOTER_NOT_TRACKED],
        np.where(shown["ball"], NO_FLIGHT, NO_RELEASE if needs_release else BALL_NOT_TRACKED),
    )
    return shown[["covered"]].assign(status=status).join(found).set_axis(index)


def _detect(tracking: Tracking, known: pd.DataFrame, weigh: Weigh) -> pd.DataFrame:
    known = known.sort_values(["period", "logged_clock"], ascending=[True, False], kind="stable")
    usable = np.flatnonzero(~np.isnan(tracking.ball[:, 2] + tracking.game_clock))
    candidates = _scored_candidates(tracking.take(usable), known, weigh)
    periods = [period for _, period in candidates.groupby("period")] or [candidates]
    chosen = pd.concat(map(match_in_order, periods))
    found = chosen[["basket", "certainty"]].assign(frame=usable[chosen["frame"]])
    return found.set_axis(known.index[chosen["attempt"]])


def _scored_candidates(tracking: Tracking, attempts: pd.DataFrame, weigh: Weigh) -> pd.DataFrame:
    pairs = pair_with_flights(tracking, attempts)
    pairs["score"] = PERFECT_SCORE - weigh(pairs).sum(axis=1)
    return pairs[pairs["basket"] == _attacked_basket(pairs)]


def _attacked_basket(pairs: pd.DataFrame) -> pd.Series:
    """Teams keep their ends for a period, so its plausible flights vote on which is whose."""
    home_attacks_far_end = (pairs["basket"] == 1) ^ pairs["away"]
    votes = np.exp(pairs["score"]) * np.where(home_attacks_far_end, 1, -1)
    return ((votes.groupby(pairs["period"]).transform("sum") > 0) ^ pairs["away"]).astype(int)
