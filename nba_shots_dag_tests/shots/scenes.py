"""Plays drawn by hand at the near basket, from the ball's path and where players stand."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.tracking import Team, Tracking
from nba_shots_dag.shots.court import BASKETS

START_CLOCK = 600
SHOOTER, TEAM_MATE, DEFENDER = 1, 2, 6


def scene(ball, standing, *, rate_hz=25, period=1, clock_stops_s=np.inf):
    """`ball` has rows of (seconds, feet from the basket, height); `standing` maps ids to feet."""
    times_s, out_ft, height_ft = np.transpose(ball)
    time_s = np.arange(0, 16, 1 / rate_hz)
    frames = len(time_s)
    across_ft = np.full(frames, BASKETS[0, 1])
    along_ft = BASKETS[0, 0] + np.interp(time_s, times_s, out_ft)
    spots = [(standing[id_], 0) if id_ in standing else (3 * id_, 20) for id_ in range(1, 11)]
    return Tracking(
        "0021500001",
        "2015-10-27",
        Team(100, "Home", "HOM"),
        Team(200, "Away", "AWY"),
        pd.DataFrame(),
        period=np.full(frames, period),
        unix_ms=np.rint(1000 * time_s).astype(int),
        game_clock=START_CLOCK - np.minimum(time_s, clock_stops_s),
        shot_clock=24 - time_s,
        ball=np.c_[along_ft, across_ft, np.interp(time_s, times_s, height_ft)],
        player_ids=np.tile(np.arange(1, 11), (frames, 1)),
        positions=np.tile(BASKETS[0] + spots, (frames, 1, 1)),
        competition=NBA,
        season="2015-16",
        playoffs=False,
    )


def logged(*attempts, period=1):
    """Attempts by the home team, each as (seconds into the scene, shooter)."""
    rows = [(period, START_CLOCK - time_s, shooter, 100) for time_s, shooter in attempts]
    return pd.DataFrame(rows, columns=["period", "logged_clock", "shooter_id", "team_id"])


def lift(at_s, from_ft):
    """The ball is held, then rises through 9 ft just after `at_s`."""
    return [(at_s - 0.4, from_ft, 4), (at_s + 0.01, from_ft, 9)]


def jump_shot(at_s, from_ft):
    """It reaches the rim 1.2 s after the release."""
    return [*lift(at_s, from_ft), (at_s + 0.6, from_ft / 2, 15), (at_s + 1.2, 0, 10.4)]
