"""Which way the frames face, checked in every game against where its events put the shooters.

Events always attack negative x. SkillCorner's docs say in one place that the frames do too, and in
another that they are fixed to the camera, as its users find. We read them as fixed, so that a
location is turned by 180 degrees unless its possession has `leftHoop`.
"""

from pathlib import Path

import numpy as np

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.skillcorner.game import AS_PUBLISHED, Game

_SAME_SPOT_FT, _LEAST_SHARE = 3.0, 0.8
# What else the frames might do, by the signs of x and y at the left hoop and at the right.
_FIXED_TO_THE_CAMERA = ((1, 1), (-1, -1))
_OTHER_READINGS = {
    "they were turned so that every attack goes left": ((1, 1), (1, 1)),
    "leftHoop meant the other end": ((-1, -1), (1, 1)),
    "the events were mirrored at one end, and not turned": ((1, 1), (-1, 1)),
    "the court were mirrored": ((1, -1), (-1, 1)),
}


def check_direction(path: Path, tracking: Tracking, game: Game) -> None:
    """Raise `InputError` unless the shooters at both ends stand where the events say."""
    shots = [shot for shot in game.events.shots if shot.location]
    release_ms = np.array([game.start_ms + shot.wall_clock for shot in shots])
    frame = np.searchsorted(tracking.unix_ms, release_ms).clip(max=len(tracking) - 1)
    shooter_ids = np.array([game.player(shot.shooter_id) or -1 for shot in shots])
    is_shooter = tracking.player_ids[frame] == shooter_ids[:, None]
    seen, place = np.nonzero(is_shooter & (tracking.unix_ms[frame] == release_ms)[:, None])
    tracked = tracking.positions[frame[seen], place] - tracking.competition.court.centre
    located = np.array([shots[shot].location for shot in seen])
    possessions = [game.events.possessions[game.place_of(shots[s].possession_id)] for s in seen]
    end = np.array([not possession.left_hoop for possession in possessions], int)
    if len(set(end)) < 2:
        cause = "its frames do not show a shooter at each end, so the direction of play is unknown"
        raise InputError(path, cause, f"{AS_PUBLISHED}, with its own events")

    def agrees(signs: tuple[tuple[int, int], ...]) -> np.ndarray:
        return np.linalg.norm(located * np.array(signs)[end] - tracked, axis=1) < _SAME_SPOT_FT

    def fits(signs: tuple[tuple[int, int], ...]) -> bool:
        return all(agrees(signs)[end == hoop].mean() >= _LEAST_SHARE for hoop in (0, 1))

    if not fits(_FIXED_TO_THE_CAMERA):
        likely = [f", as if {how}" for how, signs in _OTHER_READINGS.items() if fits(signs)]
        raise InputError(
            path,
            f"its frames show only {agrees(_FIXED_TO_THE_CAMERA).sum()} of {len(seen)} shooters "
            f"where the events put them{''.join(likely[:1])}",
            "Use frames that are fixed to the camera, with the events that were made from them",
        )
