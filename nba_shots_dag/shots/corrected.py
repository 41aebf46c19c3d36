"""Corrected shots: each logged attempt with its true release and the scene at that moment."""

import numpy as np
import pandas as pd

from nba_shots_dag.shots.court import to_half_court
from nba_shots_dag.shots.releases import find_releases
from nba_shots_dag.sources.tracking import PLAYERS_A_SIDE, Tracking

OK = "ok"
NOT_TRACKED = "not tracked"
SHOOTER_NOT_TRACKED = "shooter not tracked"
BALL_NOT_TRACKED = "ball not tracked"
NO_FLIGHT = "no flight from the shooter"

# An attempt is covered if there is a frame at each of these times before its logged clock.
_COVERED_LAGS_S = np.arange(0.5, 5, 0.5)
_COVERED_WITHIN_S = 0.125


def correct_shots(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    """One row per attempt, found or not: its own columns, its `status`, and its release.

    The status is `ok`, or the reason why the release was not found; the release's columns are
    then null. `x_ft` and `y_ft` are the shooter's, in the half-court frame.
    """
    shots = attempts.reset_index(drop=True)
    releases = find_releases(tracking, shots)
    covered, reason = _coverage(tracking, shots)
    home_id, away_id = tracking.home.team_id, tracking.away.team_id
    return shots.assign(
        status=pd.array(np.where(shots.index.isin(releases.index), OK, reason), "str"),
        covered=covered,
        opponent_id=np.where(shots["team_id"] == home_id, away_id, home_id),
    ).join(_scenes(tracking, releases, shots["shooter_id"][releases.index].to_numpy(int)))


def _scenes(tracking: Tracking, releases: pd.DataFrame, shooter_id: np.ndarray) -> pd.DataFrame:
    frame, basket = releases["frame"].to_numpy(), releases["basket"].to_numpy()
    place = (tracking.player_ids[frame] == shooter_id[:, None]).argmax(axis=1)
    players = to_half_court(tracking.positions[frame], basket)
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


def _coverage(tracking: Tracking, shots: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Whether each attempt is covered, and what to say if its release is not found."""
    covered, reason = np.zeros(len(shots), bool), np.full(len(shots), NOT_TRACKED, object)
    for period, rows in shots.groupby("period").indices.items():
        frames = np.flatnonzero((tracking.period == period) & ~np.isnan(tracking.game_clock))
        if not len(frames):
            continue
        frames = frames[np.argsort(tracking.game_clock[frames], kind="stable")]
        clock = tracking.game_clock[frames]
        wanted = shots["logged_clock"].to_numpy(float)[rows, None] + _COVERED_LAGS_S
        nearest = frames[np.searchsorted((clock[1:] + clock[:-1]) / 2, wanted)]
        seen = np.abs(tracking.game_clock[nearest] - wanted) <= _COVERED_WITHIN_S
        shooter_id = shots["shooter_id"].to_numpy(int)[rows, None, None]
        has_shooter = (tracking.player_ids[nearest] == shooter_id).any(axis=-1).all(axis=1)
        has_ball = ~np.isnan(tracking.ball[nearest, 2]).any(axis=1)
        covered[rows] = seen.all(axis=1)
        reason[rows] = np.select(
            [~covered[rows], ~has_shooter, ~has_ball],
            [NOT_TRACKED, SHOOTER_NOT_TRACKED, BALL_NOT_TRACKED],
            NO_FLIGHT,
        )
    return covered, reason
