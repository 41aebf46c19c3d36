"""Plays drawn by hand at the near basket, from the ball's path and where players stand."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.tracking import Team, Tracking

START_CLOCK = 600
SHOOTER, TEAM_MATE, DEFENDER = 1, 2, 6


def scene(ball, standing, *, rate_hz=25, period=1, clock_stops_s=np.inf, competition=NBA):
    """`ball` has rows of (seconds, feet from the basket, height); `standing` maps ids to feet."""
    basket = competition.court.baskets[0]
    times_s, out_ft, height_ft = np.transpose(ball)
    time_s = np.arange(0, 16, 1 / rate_hz)
    frames = len(time_s)
    across_ft = np.full(frames, basket[1])
    along_ft = basket[0] + np.interp(time_s, times_s, out_ft)
    spots = [(standing[id_], 0) if id_ in standing else (3 * id_, 20) for id_ in range(1, 11)]
    positions = np.tile(basket + spots, (frames, 1, 1))
    positions[:, -1, 0] += time_s / 4  # Ten players who stand dead still are a frozen feed.
    return Tracking(
        "0021500001",
        "2015-10-27",
        Team(100, "Home", "HOM"),
        Team(200, "Away", "AWY"),
        pd.DataFrame({"player_id": range(1, 11), "position": "G"}),
        period=np.full(frames, period),
        unix_ms=np.rint(1000 * time_s).astype(int),
        game_clock=START_CLOCK - np.minimum(time_s, clock_stops_s),
        shot_clock=competition.shot_clock_s - time_s,
        ball=np.c_[along_ft, across_ft, np.interp(time_s, times_s, height_ft)],
        player_ids=np.tile(np.arange(1, 11), (frames, 1)),
        positions=positions,
        competition=competition,
        season="2015-16",
        playoffs=False,
    )


def at_the_far_end(near):
    corner = np.array([near.competition.court.length_ft, near.competition.court.width_ft])
    turned_ball = np.c_[corner - near.ball[:, :2], near.ball[:, 2]]
    return replace(near, ball=turned_ball, positions=corner - near.positions)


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
