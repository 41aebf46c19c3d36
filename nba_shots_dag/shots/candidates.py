"""Pairing each attempt with the flights near its logged time, and measuring each pair."""

import numpy as np
import pandas as pd

from nba_shots_dag.shots.court import BASKETS, COURT_LENGTH_FT
from nba_shots_dag.shots.flights import find_flights, rim_distance_ft
from nba_shots_dag.sources.tracking import PLAYERS_A_SIDE, Tracking

REACH_FT = 3.0
"""Along the floor, from a player's centre to a ball that is still in his hands."""
EARLIEST_LAG_S, LATEST_LAG_S = -5.0, 12.0
_LOOK_BACK_S = 0.5
_SHORTEST_FLIGHT_MS = 300
_OWN_REBOUND_S = 6.0


def pair_with_flights(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    """One row per attempt and nearby flight with the shooter on court, and its evidence.

    `attempts` are in order of play. Every frame of `tracking` must have the ball.
    """
    flights = find_flights(tracking)
    launch = flights["launch"].to_numpy()
    lag_s = tracking.game_clock[launch] - attempts["logged_clock"].to_numpy(float)[:, None]
    near = tracking.period[launch] == attempts["period"].to_numpy(int)[:, None]
    near &= (lag_s >= EARLIEST_LAG_S) & (lag_s <= LATEST_LAG_S)
    attempt, flight = np.nonzero(near)
    pairs = flights.iloc[flight].assign(
        attempt=attempt,
        shooter_id=attempts["shooter_id"].to_numpy(int)[attempt],
        lag_s=lag_s[near],
        follows_own_attempt=_follows_own_attempt(attempts)[attempt],
    )
    pairs["frame"] = _last_frame_in_hand(tracking, pairs)
    on_court = tracking.player_ids[pairs["frame"]] == pairs["shooter_id"].to_numpy()[:, None]
    pairs = pairs.assign(away=on_court[:, PLAYERS_A_SIDE:].any(axis=1))[on_court.any(axis=1)]
    return pairs.assign(**_evidence(tracking, pairs)).reset_index(drop=True)


def _follows_own_attempt(attempts: pd.DataFrame) -> np.ndarray:
    before = attempts.shift()
    same = (before["shooter_id"] == attempts["shooter_id"]) & (
        before["period"] == attempts["period"]
    )
    soon = before["logged_clock"] - attempts["logged_clock"] <= _OWN_REBOUND_S
    return (same & soon).to_numpy(bool, na_value=False)


def _to_ball_ft(
    tracking: Tracking, frames: np.ndarray, shooter_id: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Distances to the ball at `frames`: the shooter's, and the closest other player's."""
    offset = tracking.positions[frames] - tracking.ball[frames][..., None, :2]
    distance_ft = np.nan_to_num(np.hypot(offset[..., 0], offset[..., 1]), nan=COURT_LENGTH_FT)
    is_shooter = tracking.player_ids[frames] == shooter_id[..., None]
    return (
        np.where(is_shooter, distance_ft, COURT_LENGTH_FT).min(axis=-1),
        np.where(is_shooter, COURT_LENGTH_FT, distance_ft).min(axis=-1),
    )


def _last_frame_in_hand(tracking: Tracking, pairs: pd.DataFrame) -> np.ndarray:
    """The launch or, if the ball has already left the shooter there, the last frame before that."""
    launch, shooter_id = pairs["launch"].to_numpy(), pairs["shooter_id"].to_numpy()
    earliest = np.searchsorted(tracking.unix_ms, tracking.unix_ms[launch] - 1000 * _LOOK_BACK_S)
    earliest = np.where(pairs["touch"], launch, earliest)
    frame, closest_ft = launch.copy(), np.full(len(launch), np.inf)
    for back in range((launch - earliest).max(initial=0) + 1):
        looking = np.flatnonzero((closest_ft > REACH_FT) & (launch - back >= earliest))
        distance_ft, _ = _to_ball_ft(tracking, launch[looking] - back, shooter_id[looking])
        closer = looking[distance_ft < closest_ft[looking]]
        frame[closer] = launch[closer] - back
        closest_ft[looking] = np.minimum(closest_ft[looking], distance_ft)
    return frame


def _evidence(tracking: Tracking, pairs: pd.DataFrame) -> dict[str, np.ndarray]:
    frame, start, launch, end, origin, shooter_id = (
        pairs[name].to_numpy()
        for name in ("frame", "start", "launch", "end", "origin", "shooter_id")
    )
    shooter_ft, other_ft = _to_ball_ft(tracking, frame, shooter_id)
    origin_shooter_ft, origin_other_ft = _to_ball_ft(tracking, origin, shooter_id)
    unix_ms, ball = tracking.unix_ms, tracking.ball
    defenders = np.where(pairs["away"].to_numpy()[:, None], 0, PLAYERS_A_SIDE) + np.arange(
        PLAYERS_A_SIDE
    )
    to_defenders = tracking.positions[launch[:, None], defenders] - ball[launch, None, :2]
    return {
        "period": tracking.period[frame],
        "unix_ms": unix_ms[frame],
        "busy_until_ms": np.where(
            pairs["touch"],
            unix_ms[launch] + _SHORTEST_FLIGHT_MS,
            np.maximum(unix_ms[end], unix_ms[launch] + _SHORTEST_FLIGHT_MS),
        ),
        "shooter_ft": shooter_ft,
        "other_ft": other_ft,
        "defender_ft": np.fmin.reduce(
            np.linalg.norm(to_defenders, axis=-1), axis=1, initial=COURT_LENGTH_FT
        ),
        "height_ft": ball[frame, 2],
        "rise_ft": ball[end, 2] - ball[start, 2],
        "rim_ft": rim_distance_ft(ball[frame]),
        "closing_ft": rim_distance_ft(ball[frame]) - rim_distance_ft(ball[end]),
        "end_basket": (ball[end, 0] > BASKETS[:, 0].mean()).astype(int),
        "sent_it_up": (origin_shooter_ft < REACH_FT) & (origin_shooter_ft < origin_other_ft),
        "overhead_s": (unix_ms[frame] - unix_ms[origin]) / 1000,
        "clock_stopped_s": _clock_stopped_s(tracking, frame),
    }


def _clock_stopped_s(tracking: Tracking, frames: np.ndarray) -> np.ndarray:
    """How long the game clock has stood still at `frames`; zero if it is about to run."""
    ticks = np.flatnonzero(np.diff(tracking.game_clock) < 0)
    tick_ms = np.r_[-np.inf, tracking.unix_ms[ticks], np.inf]
    now_ms = tracking.unix_ms[frames]
    following = np.searchsorted(tick_ms, now_ms)
    about_to_run = tick_ms[following] - now_ms < 500
    return np.where(about_to_run, 0, (now_ms - tick_ms[following - 1]) / 1000)
