"""Corrected shots: each logged attempt with its true release and the scene at that moment."""

from itertools import compress

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots.arcs import ARC_COLUMNS, SHORTEST_JUMP_SHOT_FT, fit_arcs
from nba_shots_dag.shots.doubts import WRONG_PLAY, doubts_of_the_spot, is_off_the_court
from nba_shots_dag.shots.plausibility import Weigh, doubts
from nba_shots_dag.shots.releases import OK, find_releases
from nba_shots_dag.shots.scenes import release_scenes

_SCENE = ["x_ft", "y_ft", "shot_distance_ft", "closest_defender_ft", "defender_id", "shot_clock"]


def correct_shots(
    tracking: Tracking, attempts: pd.DataFrame, weigh: Weigh = doubts
) -> pd.DataFrame:
    """One row per attempt, found or not: its own columns, its `status`, and its release.

    The status is `ok`, or the reason why the release was not found; the release's columns are
    then null. `x_ft` and `y_ft` are the shooter's, in the half-court frame. A value that cannot be
    true is worked out, and listed in `mended`, or else is null, with the reason in `doubts`. A
    jump shot also gets its flight's `ARC_COLUMNS`.
    """
    shots = attempts.reset_index(drop=True)
    releases = find_releases(tracking, shots, weigh).assign(shooter_id=shots["shooter_id"])
    found = releases[releases["status"] == OK]
    frame = found["frame"].to_numpy(int)
    scenes = release_scenes(tracking, found).assign(
        basket=found["basket"].astype("Int8"),
        release_unix_ms=pd.array(tracking.unix_ms[frame], "Int64"),
        release_clock=tracking.game_clock[frame].clip(min=0),
        release_certainty=found["certainty"].astype(float),
    )
    jump_shots = found[scenes["shot_distance_ft"] >= SHORTEST_JUMP_SHOT_FT]
    scenes = scenes.join(fit_arcs(tracking, jump_shots))
    home_id, away_id = tracking.home.team_id, tracking.away.team_id
    shots = shots.assign(
        competition=tracking.competition.name,
        season=tracking.season,
        playoffs=tracking.playoffs,
        rival_p_make=shots.get("rival_p_make", np.nan),
        status=releases["status"],
        covered=releases["covered"],
        opponent_id=np.where(shots["team_id"] == home_id, away_id, home_id),
    ).join(scenes)
    court = tracking.competition.court
    spot = doubts_of_the_spot(shots, court)
    reasons = spot.columns.tolist()
    more = [list(compress(reasons, holds)) for holds in spot.to_numpy()]
    shots["doubts"] = _lists(scenes["doubts"], shots.index) + pd.Series(more, dtype=object)
    wrong_play = spot[list(WRONG_PLAY)].any(axis=1)
    shots["mended"] = _lists(scenes["mended"][~wrong_play], shots.index)
    shots.loc[wrong_play, _SCENE + ARC_COLUMNS] = np.nan
    if "chart_x_ft" in shots:
        mistyped = is_off_the_court(shots["chart_x_ft"], shots["chart_y_ft"], court)
        shots.loc[mistyped, ["chart_x_ft", "chart_y_ft"]] = np.nan
    return shots


def _lists(lists: pd.Series, index: pd.Index) -> pd.Series:
    """`lists` with an empty one for each row that it lacks."""
    return pd.Series([lists.get(row, []) for row in index], index, dtype=object)
