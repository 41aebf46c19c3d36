"""How a shot's prediction moves with each defender further off.

This is an association: it tells what happened to shots with that much room, not what would have
happened to this one.
"""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.court import Court
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.comparison import of_model
from nba_shots_dag.model.shot_model import ShotModel
from nba_shots_dag.shots.windows import DEFENDERS, SHOOTER

STEP_FT, FURTHEST_MOVE_FT = 0.5, 10.0
# A scene counts as seen if this share of shots from about as far out were no more open.
SEEN_SHARE = 0.95
SIMILAR_SHARE = 0.1


def defender_what_if(
    model: ShotModel, shot: ShotGraphs, seen: ShotGraphs, court: Court
) -> pd.DataFrame:
    """`shot_quality` for one shot, with one defender at a time moved away from the shooter.

    His whole path moves. A curve ends where he would leave the court, or where the shot would be
    more open than those in `seen`, which should hold some thousand shots. Rows are `defender`
    (1 is the closest), `player_id`, `moved_ft`, `distance_ft` and `p_make`.
    """
    moves_ft = np.arange(0, FURTHEST_MOVE_FT + STEP_FT, STEP_FT)
    rank, moved_ft = (grid.ravel() for grid in np.meshgrid(np.arange(5), moves_ft, indexing="ij"))
    scene, entity = np.arange(len(rank)), DEFENDERS.start + rank
    nodes = np.repeat(shot.nodes, len(scene), axis=0)
    away = nodes[scene, -1, entity, :2] - nodes[:, -1, SHOOTER, :2]
    bearing = np.arctan2(away[:, 1], away[:, 0])
    move = moved_ft[:, None] * np.column_stack([np.cos(bearing), np.sin(bearing)])
    nodes[scene, :, entity, :2] += move[:, None]

    room_ft = _room_ft(nodes)
    most_room_ft = np.maximum(_most_room_seen_ft(shot, seen), _room_ft(shot.nodes)[0])
    plausible = (np.sort(room_ft) <= most_room_ft).all(axis=1)
    kept = (moved_ft == 0) | plausible & _on_court(nodes[scene, -1, entity, :2], court)
    # The baselines inside shot_quality read the defenders nearest first.
    order = room_ft.argsort(axis=1)[:, None, :, None]
    nodes[:, :, DEFENDERS] = np.take_along_axis(nodes[:, :, DEFENDERS], order, axis=2)
    scenes = shot[np.zeros(kept.sum(), dtype=int)].with_nodes(nodes[kept])
    curves = {
        "defender": rank + 1,
        "player_id": shot.player_ids[0, entity],
        "moved_ft": moved_ft,
        "distance_ft": room_ft[scene, rank],
    }
    p_make = of_model(model.predict(scenes))["p_make"].to_numpy()
    return pd.DataFrame(curves)[kept].assign(p_make=p_make).reset_index(drop=True)


def _room_ft(nodes: np.ndarray) -> np.ndarray:
    """From the shooter to each defender at the release, [shots, 5]."""
    return np.linalg.norm(nodes[:, -1, DEFENDERS, :2] - nodes[:, -1, [SHOOTER], :2], axis=2)


def _most_room_seen_ft(shot: ShotGraphs, seen: ShotGraphs) -> np.ndarray:
    """How far off the closest, second closest, ... defender gets, on shots from as far out."""
    own_ft, seen_ft = (np.hypot(*graphs.nodes[:, -1, SHOOTER, :2].T) for graphs in (shot, seen))
    gap_ft = np.abs(seen_ft - own_ft)
    similar = gap_ft <= np.quantile(gap_ft, SIMILAR_SHARE)
    return np.quantile(_room_ft(seen.nodes[similar]), SEEN_SHARE, axis=0)


def _on_court(xy_ft: np.ndarray, court: Court) -> np.ndarray:
    x_ft, y_ft = xy_ft.T
    return (x_ft >= court.baseline_x_ft) & (np.abs(y_ft) <= court.sideline_y_ft)
