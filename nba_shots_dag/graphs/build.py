"""One game's corrected shots as graphs."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.graphs.history import read_history
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.graphs.shot_graphs import (
    LISTED_POSITION,
    NODE_FEATURES,
    PASSER,
    POSITION,
    POSSESSION_AGE,
    ROLE,
    SHOT_CLOCK,
    SHOT_COLUMNS,
    TOUCH,
    VELOCITY,
    ShotGraphs,
    nearest_neighbours,
)
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.windows import BALL, DEFENDERS, PLAYERS, SHOOTER, TEAM_MATES, cut_windows


def build_graphs(tracking: Tracking, shots: pd.DataFrame, settings: GraphSettings) -> ShotGraphs:
    """A graph for each row of `shots` that is sound, in order. A model adds the heights."""
    found = shots[is_sound(shots)]
    windows = cut_windows(tracking, found, settings.frame_offsets_s, settings.ball_hidden_s)
    nodes = np.zeros((*windows.positions_ft.shape[:3], len(NODE_FEATURES)), dtype=np.float32)
    nodes[..., POSITION] = windows.positions_ft
    nodes[..., VELOCITY] = windows.velocities_ft_s
    roles: tuple[int | slice, ...] = (SHOOTER, TEAM_MATES, DEFENDERS, BALL)
    for role, entities in enumerate(roles):
        nodes[:, :, entities, ROLE.start + role] = 1
    nodes[:, :, :PLAYERS, LISTED_POSITION] = _listed(tracking.roster, windows.player_ids)[:, None]
    nodes[..., SHOT_CLOCK] = windows.shot_clock_s[:, None, None]
    history = read_history(tracking, found, windows.shot_clock_s, settings.ball_hidden_s)
    nodes[..., POSSESSION_AGE] = history.possession_s[:, None, None]
    nodes[:, :, :PLAYERS, PASSER] = (windows.player_ids == history.passer_id[:, None])[:, None]
    nodes[:, :, SHOOTER, TOUCH] = np.c_[history.touch_s, history.dribbles, history.pass_ft][:, None]
    neighbours, distances_ft = nearest_neighbours(nodes, settings.neighbours)
    return ShotGraphs(
        shots=pd.DataFrame(
            {name: found[name].to_numpy(kind) for name, kind in SHOT_COLUMNS.items()}
        ),
        player_ids=windows.player_ids,
        nodes=nodes,
        neighbours=neighbours,
        distances_ft=distances_ft,
        offsets_s=tuple(float(offset) for offset in settings.frame_offsets_s),
    )


def _listed(roster: pd.DataFrame, player_ids: np.ndarray) -> np.ndarray:
    """Guard, forward and center flags, [shots, 10, 3]. G-F sets two; an unlisted player, none."""
    listed = dict(zip(roster["player_id"], roster["position"].fillna(""), strict=True))
    flags = [[letter in listed.get(id_, "") for letter in "GFC"] for id_ in player_ids.ravel()]
    return np.array(flags, dtype=np.float32).reshape(*player_ids.shape, 3)
