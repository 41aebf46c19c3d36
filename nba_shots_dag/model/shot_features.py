"""A graph as one row of numbers for the baselines: the network's information, laid out flat."""

import numpy as np
import torch

from nba_shots_dag.graphs.shot_graphs import LISTED_POSITION, MIRROR, NODE_FEATURES, ShotGraphs
from nba_shots_dag.model.features import SCALE, geometry
from nba_shots_dag.shots.windows import BALL, DEFENDERS, PLAYERS, SHOOTER, TEAM_MATES

_PLACE = ("at_basket", "near_basket", "from_basket")
_MOTION = ("speed_along", "speed_across", "speed")
_PRESSURE = ("at_shooter", "near_shooter", "in_front")
_CONTEST = (*_PRESSURE, "beside", "closing", "at_contest", "heading_to_contest", "behind_shooter")
_CROWDING = (*_PRESSURE, "at_basket", "near_basket", "at_contest", "heading_to_contest")
_CHUNK = 4096


def shot_features(graphs: ShotGraphs) -> np.ndarray:
    """[shots, features]. A play and its mirror image give the same row."""
    starts = range(0, max(len(graphs), 1), _CHUNK)
    return np.concatenate([_flatten(graphs.nodes[start : start + _CHUNK]) for start in starts])


def _flatten(nodes: np.ndarray) -> np.ndarray:
    on_the_left = nodes[:, -1, SHOOTER, NODE_FEATURES.index("y_ft")] < 0
    nodes = np.where(on_the_left[:, None, None, None], nodes * MIRROR, nodes)
    scaled = nodes * np.array(SCALE, dtype=np.float32)
    named = dict(zip(NODE_FEATURES, np.moveaxis(scaled, -1, 0), strict=True))
    named |= {name: plane.numpy() for name, plane in geometry(torch.from_numpy(nodes)).items()}

    def take(*names: str) -> np.ndarray:
        return np.stack([named[name] for name in names], axis=-1)

    def defenders_by(rank: str, *names: str) -> np.ndarray:
        order = named[rank][:, :, DEFENDERS].argsort(axis=-1, kind="stable")
        return np.take_along_axis(take(*names)[:, :, DEFENDERS], order[..., None], axis=2)

    now, earlier = -1, slice(None, -1)
    nearest = defenders_by("from_shooter", *_CONTEST, *_MOTION)
    listed = nodes[:, now, :, LISTED_POSITION]
    groups = [
        take(*_PLACE, *_MOTION, "out_front", "out_wide", "heading_to_basket")[:, now, SHOOTER],
        take("shot_clock_s")[:, now, SHOOTER],
        take("near_basket", "speed_along", "speed", "at_ball")[:, earlier, SHOOTER],
        take(*_PLACE, *_MOTION, "near_shooter", "in_front", "beside", "vz_ft_s")[:, now, BALL],
        take("z_ft")[:, earlier, BALL],
        nearest[:, now, 0],
        nearest[:, now, 1:3, : len(_CONTEST)],
        defenders_by("from_shooter", "near_shooter", "in_front")[:, earlier, 0],
        defenders_by("from_basket", "at_basket", "near_basket")[:, now, :2],
        take(*_CROWDING)[:, now, DEFENDERS].sum(axis=1),
        take("near_basket", "near_shooter")[:, now, TEAM_MATES].sum(axis=1),
        take("x_ft")[:, 0, :PLAYERS].mean(axis=1),
        listed[:, [SHOOTER, DEFENDERS.start]],
        (listed * take("near_shooter")[:, now])[:, DEFENDERS].sum(axis=1),
    ]
    return np.hstack([group.reshape(len(nodes), np.prod(group.shape[1:])) for group in groups])
