"""Corrected shots: each logged attempt with its true release and the scene at that moment."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking
from nba_shots_dag.shots.releases import OK, find_releases


def correct_shots(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    """One row per attempt, found or not: its own columns, its `status`, and its release.

    The status is `ok`, or the reason why the release was not found; the release's columns are
    then null. `x_ft` and `y_ft` are the shooter's, in the half-court frame.
    """
    shots = attempts.reset_index(drop=True)
    releases = find_releases(tracking, shots)
    found = releases[releases["status"] == OK]
    home_id, away_id = tracking.home.team_id, tracking.away.team_id
    return shots.assign(
        competition=tracking.competition.name,
        season=tracking.season,
        playoffs=tracking.playoffs,
        doubts=pd.Series([[] for _ in shots.index], dtype=object),
        status=releases["status"],
        covered=releases["covered"],
        opponent_id=np.where(shots["team_id"] == home_id, away_id, home_id),
    ).join(_scenes(tracking, found, shots["shooter_id"][found.index].to_numpy(int)))


def _scenes(tracking: Tracking, releases: pd.DataFrame, shooter_id: np.ndarray) -> pd.DataFrame:
    frame, basket = releases[["frame", "basket"]].to_numpy(int).T
    place = (tracking.player_ids[frame] == shooter_id[:, None]).argmax(axis=1)
    players = tracking.competition.court.to_half_court(tracking.positions[frame], basket)
    shooter = players[np.arange(len(frame)), place]
    defends = np.arange(2 * PLAYERS_A_SIDE) // PLAYERS_A_SIDE != place[:, None] // PLAYERS_A_SIDE
    defender_ft = np.where(defends, np.linalg.norm(players - shooter[:, None], axis=-1), np.nan)
    return pd.DataFrame(
        {
            "basket": pd.array(basket, "Int8"),
            "release_unix_ms": pd.array(tracking.unix_ms[frame], "Int64"),
            "release_clock": tracking.game_clock[frame],
            "release_certainty": releases["certainty"].to_numpy(float),
            "x_ft": shooter[:, 0],
            "y_ft": shooter[:, 1],
            "shot_distance_ft": np.linalg.norm(shooter, axis=-1),
            "closest_defender_ft": np.fmin.reduce(defender_ft, axis=1),
            "shot_clock": tracking.shot_clock[frame],
        },
        index=releases.index,
    )
