"""The play before each release, resampled at fixed times and turned into one half court.

This is the only place where tracking becomes model input, so it is where leaks are shut out:
a window is cut at its release before anything is computed, and time is the wall clock, which
a whistle does not stop.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots.lead_up import (
    BALL,
    DEFENDERS,
    ENTITIES,
    PLAYERS,
    SHOOTER,
    TEAM_MATES,
    LeadUp,
    cut_lead_up,
)
from nba_shots_dag.shots.shot_clock import read_shot_clock

VELOCITY_SPAN_S = 0.12
# A shooting foul resets the shot clock, and only made shots are logged after one. Reading the
# clock before the foul can be called keeps the outcome out of it.
SHOT_CLOCK_READ_S = 1.0
# Where a player whom the cameras lost for the whole window is put: out of the play.
UNSEEN_PLAYER_FT = (70.0, 0.0, 0.0)
# What a model is told of a ball that is tracked without a height.
USUAL_BALL_HEIGHT_FT = 4.0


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
    reach_s = max(max(offsets_s) + VELOCITY_SPAN_S, SHOT_CLOCK_READ_S)
    states = np.zeros((len(shots), len(times_s), ENTITIES, 6), dtype=np.float32)
    player_ids = np.zeros((len(shots), PLAYERS), dtype=np.int64)
    shot_clock_s = np.zeros(len(shots), dtype=np.float32)
    releases = shots[["release_unix_ms", "shooter_id", "basket"]].to_numpy(dtype=np.int64)
    for row, (release_ms, shooter_id, basket) in enumerate(releases):
        lead_up = cut_lead_up(tracking, release_ms, shooter_id, basket, reach_s)
        tracks, seen_s = lead_up.tracks_ft, lead_up.seen_s
        tracks[seen_s > -ball_hidden_s, BALL] = np.nan
        if np.isnan(tracks[:, BALL, 2]).all():
            tracks[:, BALL, 2] = USUAL_BALL_HEIGHT_FT
        scene = _resample(tracks, seen_s, times_s)
        order = _nearest_first(scene[-1, :, :2])
        states[row], player_ids[row] = scene[:, order], lead_up.player_ids[order[:PLAYERS]]
        shot_clock_s[row] = _time_to_shoot(tracking, lead_up, basket)
    return Windows(states[..., :3], states[..., 3:], player_ids, shot_clock_s)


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


def _time_to_shoot(tracking: Tracking, lead_up: LeadUp, basket: int) -> float:
    """Seconds left on the shot clock or the period, read once and run down by the wall clock."""
    read = max(int(np.searchsorted(lead_up.seen_s, -SHOT_CLOCK_READ_S, "right")) - 1, 0)
    frame = lead_up.frames.start + read
    clock = read_shot_clock(tracking, frame, lead_up.player_ids[SHOOTER], basket)
    shot_clock_s = clock.seconds if clock.known else tracking.shot_clock[frame]
    clocks = [shot_clock_s, tracking.game_clock[frame], tracking.competition.shot_clock_s]
    return max(float(np.nanmin(clocks) + lead_up.seen_s[read]), 0.0)
