"""Releases that a provider gives. They are taken where the frames and the scorer bear them out."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking

GIVEN = "given_unix_ms"
_OLDEST_FRAME_MS = 300
# How far the game clock at a release may stand above the logged one, which trails it.
_LAG_S = (-3.0, 10.0)


def with_given(attempts: pd.DataFrame, releases: pd.DataFrame | None) -> pd.DataFrame:
    """`attempts` with the column `GIVEN`, if the provider has `releases`."""
    if releases is None:
        return attempts
    stamps = releases.drop_duplicates("event_id").set_index("event_id")["release_unix_ms"]
    return attempts.assign(**{GIVEN: attempts["event_id"].map(stamps).astype(float)})


def given_releases(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    """The `frame` and `basket` of each attempt whose given release can be used.

    The frame is the last one up to the release, since a later one shows where the ball is going.
    """
    shots = attempts.reindex(columns=[GIVEN, "period", "logged_clock", "shooter_id"])
    shots = shots.dropna(subset=GIVEN)
    stamp_ms, period, logged_s, shooter_id = shots.to_numpy(float).T
    frame = np.searchsorted(tracking.unix_ms, stamp_ms, "right") - 1
    is_shooter = tracking.player_ids[frame] == shooter_id[:, None]
    lag_s = tracking.game_clock[frame] - logged_s
    usable = (frame >= 0) & (stamp_ms - tracking.unix_ms[frame] <= _OLDEST_FRAME_MS)
    usable &= (tracking.period[frame] == period) & is_shooter.any(axis=1)
    usable &= (lag_s >= _LAG_S[0]) & (lag_s <= _LAG_S[1])
    frame, place = frame[usable], is_shooter.argmax(axis=1)[usable]
    found = pd.DataFrame({"frame": frame, "away": place >= PLAYERS_A_SIDE}, shots.index[usable])
    # Teams keep their ends for a period, so its shooters vote, and a heave is outvoted.
    past_middle_ft = tracking.positions[frame, place, 0] - tracking.competition.court.length_ft / 2
    votes = pd.Series(np.where(found["away"], -past_middle_ft, past_middle_ft), found.index)
    home_attacks_far_end = votes.groupby(period[usable]).transform("sum") > 0
    return found[["frame"]].assign(basket=(home_attacks_far_end ^ found["away"]).astype(int))
