"""Pairing each attempt with the flights near its logged time, and measuring each pair."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking
from nba_shots_dag.shots.flights import RELEASE_HEIGHT_FT, find_flights, frames_through_the_hoop
from nba_shots_dag.shots.plausibility import EARLIEST_LAG_S, LATEST_LAG_S

# Along the floor, from a player's centre to a ball that he holds, and to one at arm's length.
_IN_HAND_FT, _REACH_FT = 1.5, 3.0
# A ball that is farther than in hand, and parts from the shooter faster than this, has left him.
_LEAVING_FT_PER_S = 2.0
_LOOK_BACK_MS = 375
# A lay-up carried at arm's length is not followed back down to the dribble before it.
_SHOULDER_FT = 6.0
_SHORTEST_FLIGHT_MS = 300
_OWN_REBOUND_S = 6.0
_CLOCK_STARTS_LATE_S = 0.5
_FULL_LIFT_FT = 2.5
_FAR_AWAY_FT = 100.0


def pair_with_flights(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    """One row per attempt and nearby flight with the shooter on court, and its evidence.

    `attempts` are in order of play. Every frame of `tracking` must have the ball.
    """
    flights = find_flights(tracking, _near_any(tracking, attempts))
    launch = flights["launch"].to_numpy()
    lag_s = tracking.game_clock[launch] - attempts["logged_clock"].to_numpy(float)[:, None]
    near = tracking.period[launch] == attempts["period"].to_numpy(int)[:, None]
    near &= (lag_s >= EARLIEST_LAG_S) & (lag_s <= LATEST_LAG_S)
    attempt, flight = np.nonzero(near)
    pairs = flights.iloc[flight].assign(
        attempt=attempt,
        shooter_id=attempts["shooter_id"].to_numpy(int)[attempt],
        covered=attempts["covered"].to_numpy()[attempt],
        follows_own_attempt=_follows_own_attempt(attempts)[attempt],
        logged_clock=attempts["logged_clock"].to_numpy(float)[attempt],
        lag_s=lag_s[near],
    )
    pairs["frame"] = _last_frame_in_hand(tracking, pairs)
    on_court = tracking.player_ids[pairs["frame"]] == pairs["shooter_id"].to_numpy()[:, None]
    pairs = pairs.assign(away=on_court[:, PLAYERS_A_SIDE:].any(axis=1))[on_court.any(axis=1)]
    pairs = pairs.reset_index(drop=True)
    pairs = pairs.assign(**_players(tracking, pairs), **_timing(tracking, pairs))
    return pairs.assign(since_own_lift_s=_since_own_lift_s(pairs))


def _near_any(tracking: Tracking, attempts: pd.DataFrame) -> np.ndarray:
    """Per frame: whether an attempt was logged about then. A game's few fouls need few flights."""
    frames_s = 1e4 * tracking.period.astype(float) + tracking.game_clock
    logged_s = np.sort(attempts[["period", "logged_clock"]].to_numpy(float) @ [1e4, 1])
    earliest, latest = (
        np.searchsorted(logged_s, frames_s - lag_s)
        for lag_s in (LATEST_LAG_S + 1, EARLIEST_LAG_S - 1)
    )
    return earliest < latest


def _follows_own_attempt(attempts: pd.DataFrame) -> np.ndarray:
    before = attempts.groupby("period").shift()
    soon = before["logged_clock"] - attempts["logged_clock"] <= _OWN_REBOUND_S
    return (soon & (before["shooter_id"] == attempts["shooter_id"])).to_numpy(bool, na_value=False)


def _to_ball_ft(tracking: Tracking, frames: np.ndarray) -> np.ndarray:
    """[frames, 10]: along the floor from each player to the ball; absent players are far away."""
    offset = tracking.positions[frames] - tracking.ball[frames, None, :2]
    return np.nan_to_num(np.hypot(offset[..., 0], offset[..., 1]), nan=_FAR_AWAY_FT)


def _shooter_and_other_ft(
    tracking: Tracking, frames: np.ndarray, shooter_id: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Distances to the ball at `frames`: the shooter's, and the closest other player's."""
    distance_ft = _to_ball_ft(tracking, frames)
    is_shooter = tracking.player_ids[frames] == shooter_id[:, None]
    return (
        distance_ft.min(axis=1, where=is_shooter, initial=_FAR_AWAY_FT),
        distance_ft.min(axis=1, where=~is_shooter, initial=_FAR_AWAY_FT),
    )


def _last_frame_in_hand(tracking: Tracking, pairs: pd.DataFrame) -> np.ndarray:
    """The launch or, if the ball has already left the shooter there, the last frame before that."""
    launch, shooter_id = pairs["launch"].to_numpy(), pairs["shooter_id"].to_numpy()
    earliest = np.searchsorted(tracking.unix_ms, tracking.unix_ms[launch] - _LOOK_BACK_MS)
    earliest = np.where(pairs["touch"], launch, earliest)
    frame, least_gap_ft = launch.copy(), np.full(len(launch), np.inf)
    for back in range((launch - earliest).max(initial=0) + 1):
        rows = np.flatnonzero((least_gap_ft > 0) & (launch - back >= earliest))
        earlier = launch[rows] - back
        shooter_ft, _ = _shooter_and_other_ft(tracking, earlier, shooter_id[rows])
        back_s = (tracking.unix_ms[launch[rows]] - tracking.unix_ms[earlier]) / 1000
        gap_ft = np.maximum(shooter_ft - _IN_HAND_FT, 0) + _LEAVING_FT_PER_S * back_s
        gap_ft += np.maximum(_SHOULDER_FT - tracking.ball[earlier, 2], 0)
        closer = gap_ft < least_gap_ft[rows]
        frame[rows[closer]], least_gap_ft[rows[closer]] = earlier[closer], gap_ft[closer]
    return frame


def _players(tracking: Tracking, pairs: pd.DataFrame) -> dict[str, np.ndarray]:
    frame, origin, shooter_id = pairs[["frame", "origin", "shooter_id"]].to_numpy().T
    shooter_ft, other_ft = _shooter_and_other_ft(tracking, frame, shooter_id)
    origin_shooter_ft, origin_other_ft = _shooter_and_other_ft(tracking, origin, shooter_id)
    basket = tracking.competition.court.baskets[pairs["basket"]]
    sides_ft = _to_ball_ft(tracking, frame).reshape(-1, 2, PLAYERS_A_SIDE).min(axis=2)
    return {
        "shooter_ft": shooter_ft,
        "other_ft": other_ft,
        "defender_ft": np.where(pairs["away"], sides_ft[:, 0], sides_ft[:, 1]),
        "sent_it_up": (origin >= 0) & (origin_shooter_ft < np.minimum(_REACH_FT, origin_other_ft)),
        "height_ft": tracking.ball[frame, 2],
        "rim_ft": np.linalg.norm(tracking.ball[frame, :2] - basket, axis=1),
    }


def _timing(tracking: Tracking, pairs: pd.DataFrame) -> dict[str, np.ndarray]:
    stamps = tracking.unix_ms
    now_ms, launch_ms, arrival_ms, origin_ms = (
        stamps[pairs[name]] for name in ("frame", "launch", "arrival", "origin")
    )
    since_tick_s, until_tick_s = _around_s(now_ms, stamps[:-1][np.diff(tracking.game_clock) < 0])
    since_hoop_s, _ = _around_s(launch_ms, stamps[frames_through_the_hoop(tracking)])
    return {
        "period": tracking.period[pairs["frame"]],
        "unix_ms": now_ms,
        "busy_until_ms": np.maximum(launch_ms + _SHORTEST_FLIGHT_MS, ~pairs["touch"] * arrival_ms),
        "overhead_s": (now_ms - origin_ms) / 1000,
        "clock_stopped_s": np.where(until_tick_s < _CLOCK_STARTS_LATE_S, 0, since_tick_s),
        "since_hoop_s": since_hoop_s,
    }


def _around_s(now_ms: np.ndarray, events_ms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Seconds since the latest of `events_ms`, and until the next."""
    events_ms = np.r_[-np.inf, events_ms, np.inf]
    following = np.searchsorted(events_ms, now_ms, "right")
    return (now_ms - events_ms[following - 1]) / 1000, (events_ms[following] - now_ms) / 1000


def _since_own_lift_s(pairs: pd.DataFrame) -> pd.Series:
    """Seconds since the shooter last took the ball all the way up."""
    full = (pairs["rise_ft"] >= _FULL_LIFT_FT) & (pairs["top_ft"] >= RELEASE_HEIGHT_FT)
    own = full & ~pairs["touch"] & (pairs["shooter_ft"] <= _REACH_FT)
    lift_ms = pairs["unix_ms"].where(own).groupby(pairs["attempt"]).shift()
    return ((pairs["unix_ms"] - lift_ms.groupby(pairs["attempt"]).ffill()) / 1000).fillna(np.inf)
