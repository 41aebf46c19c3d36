"""The play before each release, resampled at fixed times and turned into one half court.

This is the only place where tracking becomes model input, so it is where leaks are shut out:
a window is cut at its release before anything is computed, and time is the wall clock, which
a whistle does not stop.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:  # A machine that only trains need not have the readers' libraries.
    from nba_shots_dag.basketball.tracking import Tracking

SHOOTER, TEAM_MATES, DEFENDERS, BALL = 0, slice(1, 5), slice(5, 10), 10
PLAYERS, ENTITIES = 10, 11

VELOCITY_SPAN_S = 0.12
# A longer hole in the time stamps is a cut: what came before it is another play.
LONGEST_GAP_MS = 1000
# A shooting foul resets the shot clock, and only made shots are logged after one. Reading the
# clock before the foul can be called keeps the outcome out of it.
SHOT_CLOCK_READ_S = 1.0
# Where a player whom the cameras lost for the whole window is put: out of the play.
UNSEEN_PLAYER_FT = (70.0, 0.0, 0.0)


@dataclass(frozen=True)
class Windows:
    """Entities are the shooter, team-mates and defenders (each nearest first), then the ball."""

    positions_ft: np.ndarray  # [shots, frames, 11, 3]
    velocities_ft_s: np.ndarray  # [shots, frames, 11, 3]
    player_ids: np.ndarray  # [shots, 10]; 0 for a player who was never seen
    shot_clock_s: np.ndarray  # [shots]


def cut_windows(
    tracking: Tracking,
    shots: pd.DataFrame,
    offsets_s: Sequence[float],
    ball_hidden_s: float = 0.0,
) -> Windows:
    """Sample each found shot at `offsets_s` seconds before its release.

    A history that is too short holds its earliest frame. The ball's last `ball_hidden_s` seconds
    are not read: it keeps the state that it had before them.
    """
    times_s = -np.asarray(offsets_s, dtype=np.float64)
    reach_ms = 1000 * max(max(offsets_s) + VELOCITY_SPAN_S, SHOT_CLOCK_READ_S) + LONGEST_GAP_MS
    states = np.zeros((len(shots), len(times_s), ENTITIES, 6), dtype=np.float32)
    player_ids = np.zeros((len(shots), PLAYERS), dtype=np.int64)
    shot_clock_s = np.zeros(len(shots), dtype=np.float32)
    releases = shots[["release_unix_ms", "shooter_id", "basket"]].to_numpy(dtype=np.int64)
    for row, (release_ms, shooter_id, basket) in enumerate(releases):
        frames = _history(tracking, release_ms, reach_ms)
        seen_s = (tracking.unix_ms[frames] - release_ms) / 1000
        line_up = _line_up(tracking.player_ids[frames], shooter_id)
        tracks = _tracks(tracking, frames, line_up, basket)
        tracks[seen_s > -ball_hidden_s, BALL] = np.nan
        scene = _resample(tracks, seen_s, times_s)
        order = _nearest_first(scene[-1, :, :2])
        states[row], player_ids[row] = scene[:, order], line_up[order[:PLAYERS]]
        shot_clock_s[row] = _time_to_shoot(tracking, frames, seen_s)
    return Windows(states[..., :3], states[..., 3:], player_ids, shot_clock_s)


def _history(tracking: Tracking, release_ms: int, reach_ms: float) -> slice:
    """The unbroken run of frames that ends with the release."""
    start, stop = np.searchsorted(tracking.unix_ms, [release_ms - reach_ms, release_ms], "right")
    cuts = np.flatnonzero(
        (np.diff(tracking.unix_ms[start:stop]) > LONGEST_GAP_MS)
        | (np.diff(tracking.period[start:stop]) != 0)
    )
    return slice(start + (cuts[-1] + 1 if len(cuts) else 0), stop)


def _line_up(player_ids: np.ndarray, shooter_id: int) -> np.ndarray:
    """The shooter, then the four team-mates and five defenders who were seen last."""
    attack, defence = player_ids[::-1, :5], player_ids[::-1, 5:]
    if shooter_id not in attack[0]:
        attack, defence = defence, attack

    def latest(ids: np.ndarray, count: int) -> list[int]:
        seen = [id_ for id_ in dict.fromkeys(ids.ravel().tolist()) if id_ not in (0, shooter_id)]
        return (seen + [0] * count)[:count]

    return np.array([shooter_id, *latest(attack, 4), *latest(defence, 5)])


def _tracks(tracking: Tracking, frames: slice, line_up: np.ndarray, basket: int) -> np.ndarray:
    """Half-court positions, [frames, 11, 3], NaN wherever an entity was not seen."""
    present = (tracking.player_ids[frames][:, :, None] == line_up) & (line_up != 0)
    frame, slot, entity = np.nonzero(present)
    tracks = np.full((len(present), ENTITIES, 3), np.nan)
    tracks[frame, entity, :2] = tracking.positions[frames][frame, slot]
    tracks[frame, entity, 2] = 0.0
    tracks[:, BALL] = tracking.ball[frames]
    tracks[..., :2] = tracking.competition.court.to_half_court(tracks[..., :2], basket)
    return tracks


def _resample(tracks: np.ndarray, seen_s: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """Positions and backward-difference velocities at `times_s`, [times, 11, 6]."""
    scene = np.zeros((len(times_s), ENTITIES, 6))
    for entity, seen in enumerate(np.isfinite(tracks).all(axis=2).T):
        if not seen.any():
            scene[:, entity, :3] = scene[:, SHOOTER, :3] if entity == BALL else UNSEEN_PLAYER_FT
            continue
        known_s = seen_s[seen]
        now_s = np.minimum(times_s, known_s[-1])
        for axis, known in enumerate(tracks[seen, entity].T):
            now, before = np.interp([now_s, now_s - VELOCITY_SPAN_S], known_s, known)
            scene[:, entity, axis] = now
            scene[:, entity, axis + 3] = (now - before) / VELOCITY_SPAN_S
    return scene


def _nearest_first(xy_ft: np.ndarray) -> np.ndarray:
    away_ft = np.linalg.norm(xy_ft - xy_ft[SHOOTER], axis=1)
    order = np.arange(ENTITIES)
    for side in (TEAM_MATES, DEFENDERS):
        order[side] = side.start + np.argsort(away_ft[side], kind="stable")
    return order


def _time_to_shoot(tracking: Tracking, frames: slice, seen_s: np.ndarray) -> float:
    """Seconds left on the shot clock or the period, read once and run down by the wall clock."""
    read = max(int(np.searchsorted(seen_s, -SHOT_CLOCK_READ_S, "right")) - 1, 0)
    clocks = [tracking.shot_clock[frames][read], tracking.game_clock[frames][read]]
    return max(float(np.nanmin([*clocks, tracking.competition.shot_clock_s]) + seen_s[read]), 0.0)
