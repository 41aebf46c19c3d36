"""The scene at each release. What cannot be true is mended from earlier frames, or left null."""

from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots import doubts
from nba_shots_dag.shots.lead_up import (
    BALL,
    DEFENDERS,
    PLAYERS,
    SHOOTER,
    LeadUp,
    cut_lead_up,
)
from nba_shots_dag.shots.shot_clock import read_shot_clock

LONGEST_LEAD_UP_S = 5.0
# What a model needs to see of a play: speeds, the pass, and a shot clock that no foul has reset.
LEAST_LEAD_UP_S = 1.0
# A player cannot be placed from a sighting that is older than this.
_LONGEST_LOST_S = 1.5
_LONGEST_STEP_S = 0.5
# Far more than a sprint, so that the cameras' jitter is not taken for a jump.
_FASTEST_FT_PER_S, _JITTER_FT = 40.0, 3.0
# How far an extrapolated player may well stand from where he is put.
_EXTRAPOLATED_FT = 5.0
_COLUMNS = {
    **dict.fromkeys(("x_ft", "y_ft", "shot_distance_ft", "closest_defender_ft"), float),
    "defender_id": "Int64",
    "shot_clock": float,
    "lead_up_s": float,
    "doubts": object,
    "mended": object,
}


def release_scenes(tracking: Tracking, releases: pd.DataFrame) -> pd.DataFrame:
    """A row for each of `releases`, which have a `frame`, a `shooter_id` and a `basket`."""
    found = releases[["frame", "shooter_id", "basket"]].to_numpy(int).tolist()
    scenes = [_scene(tracking, *release) for release in found]
    return pd.DataFrame(scenes, releases.index, list(_COLUMNS)).astype(_COLUMNS)


def _scene(tracking: Tracking, frame: int, shooter_id: int, basket: int) -> dict[str, Any]:
    lead_up = cut_lead_up(tracking, tracking.unix_ms[frame], shooter_id, basket, LONGEST_LEAD_UP_S)
    clock = read_shot_clock(tracking, frame, shooter_id, basket)
    seen = ~np.isnan(lead_up.tracks_ft[:, :PLAYERS, 0])
    last_seen = len(seen) - 1 - seen[::-1].argmax(axis=0)
    players_ft = lead_up.tracks_ft[last_seen, np.arange(PLAYERS), :2]
    lately = lead_up.seen_s >= -_LONGEST_LOST_S
    placed = (seen & ~lead_up.merged)[lately].any(axis=0)
    apart_ft = np.linalg.norm(players_ft - players_ft[SHOOTER], axis=1)
    closest = DEFENDERS.start + apart_ft[DEFENDERS].argmin()
    guessed = np.isin(lead_up.player_ids, tracking.extrapolated_ids(frame))
    unsure = (guessed & (apart_ft < apart_ft[closest] + _EXTRAPOLATED_FT))[DEFENDERS].any()
    spot_ft = np.where(guessed[SHOOTER], np.nan, players_ft[SHOOTER])
    doubted = _faults(lead_up) | {
        doubts.SHOOTER_EXTRAPOLATED: guessed[SHOOTER],
        doubts.DEFENDER_EXTRAPOLATED: unsure and not guessed[SHOOTER],
        doubts.ON_ONE_POINT: (~placed & lead_up.merged[-1]).any(),
        doubts.PLAYER_LOST: (~placed & ~lead_up.merged[-1]).any(),
        doubts.NO_SHOT_CLOCK: not clock.known,
    }
    defended = placed[DEFENDERS].all() and not (unsure or guessed[SHOOTER])
    mended = {
        doubts.SHOT_CLOCK_MENDED: clock.mended,
        doubts.DEFENDER_MENDED: defended and (lead_up.merged[-1] | ~seen[-1])[DEFENDERS].any(),
    }
    return {
        "x_ft": spot_ft[0],
        "y_ft": spot_ft[1],
        "shot_distance_ft": np.linalg.norm(spot_ft),
        "closest_defender_ft": apart_ft[closest] if defended else np.nan,
        "defender_id": lead_up.player_ids[closest] if defended else None,
        "shot_clock": clock.seconds,
        "lead_up_s": min(abs(lead_up.seen_s[0]), LONGEST_LEAD_UP_S),
        "doubts": [reason for reason, holds in doubted.items() if holds],
        "mended": [what for what, holds in mended.items() if holds],
    }


def _faults(lead_up: LeadUp) -> dict[str, Any]:
    """What is wrong with the last second before the release."""
    first = np.searchsorted(lead_up.seen_s, -LEAST_LEAD_UP_S, "right") - 1
    if first < 0:
        return {doubts.SHORT_LEAD_UP: True}
    steps_s = np.diff(lead_up.seen_s[first:])
    moved_ft = np.linalg.norm(np.diff(lead_up.tracks_ft[first:, :, :2], axis=0), axis=-1)
    frozen = ~(moved_ft[:, :BALL] > 0).any(axis=1)
    return {
        doubts.FRAMES_MISSING: steps_s.max() > _LONGEST_STEP_S,
        doubts.FROZEN: steps_s[frozen].sum() > _LONGEST_STEP_S,
        doubts.SHOOTER_JUMPS: (
            moved_ft[:, SHOOTER] > _FASTEST_FT_PER_S * steps_s + _JITTER_FT
        ).any(),
    }
