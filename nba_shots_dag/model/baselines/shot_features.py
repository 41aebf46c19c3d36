"""A graph as one row of numbers for the baselines: the network's information, laid out flat."""

from typing import NamedTuple, Self

import numpy as np
import torch

from nba_shots_dag.graphs.shot_graphs import (
    MIRROR,
    NODE_FEATURES,
    ROSTER,
    SHOT_CLOCK,
    TOUCH,
    ShotGraphs,
)
from nba_shots_dag.model.networks.features import (
    before_contact,
    boxing_out,
    frames_before_contact,
    hurried,
    match_up,
    planes,
)
from nba_shots_dag.shots.windows import BALL, DEFENDERS, PLAYERS, SHOOTER, TEAM_MATES

_PLACE = ("at_basket", "near_basket", "from_basket")
_MOTION = ("speed_along", "speed_across", "speed")
_PRESSURE = ("at_shooter", "near_shooter", "in_front")
_CONTEST = (*_PRESSURE, "beside", "closing", "at_contest", "heading_to_contest", "behind_shooter")
_CROWDING = (*_PRESSURE, "at_basket", "near_basket", "at_contest", "heading_to_contest")
_ATTACKERS = slice(SHOOTER, TEAM_MATES.stop)
_NOW, _EARLIER = -1, slice(None, -1)
_CHUNK = 512


class _Scene:
    """Some shots' planes by name, with the shooter always on one side of the court."""

    def __init__(self, nodes: np.ndarray) -> None:
        on_the_left = nodes[:, -1, SHOOTER, NODE_FEATURES.index("y_ft")] < 0
        nodes = np.where(on_the_left[:, None, None, None], nodes * MIRROR, nodes)
        self.nodes = torch.from_numpy(nodes)
        self.planes = planes(self.nodes)

    def take(self, *names: str) -> np.ndarray:
        return np.stack([self.planes[name].numpy() for name in names], axis=-1)

    def ranked(self, side: slice, rank: str, *names: str) -> np.ndarray:
        order = self.take(rank)[:, :, side].argsort(axis=2, kind="stable")
        return np.take_along_axis(self.take(*names)[:, :, side], order, axis=2)


class FlatShots(NamedTuple):
    """Each baseline's rows. A play and its mirror image give the same ones."""

    shot: np.ndarray
    under_the_basket: np.ndarray  # everyone's place for the rebound
    foul: np.ndarray  # `shot`, of the play as the foul's head sees it
    # As the NBA's logs: value, distance, closest defender, shot clock, touch time and dribbles.
    shot_log: np.ndarray

    @classmethod
    def of(cls, graphs: ShotGraphs) -> Self:
        frames = frames_before_contact(graphs.offsets_s)

        def tables(nodes: np.ndarray) -> list[np.ndarray]:
            scene = _Scene(nodes)
            early = _Scene(before_contact(torch.from_numpy(nodes), frames).numpy())
            groups = _of_the_shot(scene), _under_the_basket(scene), _of_the_shot(early)
            return list(map(_side_by_side, groups))

        chunks = np.array_split(graphs.nodes, len(graphs) // _CHUNK + 1)
        rows = map(np.concatenate, zip(*map(tables, chunks), strict=True))
        now = graphs.nodes[:, -1]
        shooter = now[:, SHOOTER]
        shot_log = [
            graphs.shots["points"],
            np.linalg.norm(shooter[:, :2], axis=1),
            np.linalg.norm(now[:, DEFENDERS, :2] - shooter[:, None, :2], axis=2).min(axis=1),
            shooter[:, SHOT_CLOCK],
            shooter[:, TOUCH][:, :2],
        ]
        return cls._make([*rows, np.column_stack(shot_log)])

    def take(self, rows: np.ndarray) -> "FlatShots":
        return FlatShots(*(table[rows] for table in self))

    @property
    def rebound(self) -> np.ndarray:
        return np.hstack([self.shot, self.under_the_basket])

    @property
    def distance_ft(self) -> np.ndarray:
        return self.shot_log[:, 1]

    @property
    def hurry(self) -> np.ndarray:
        return hurried(torch.tensor(self.shot_log[:, 3])).numpy()


def _side_by_side(groups: list[np.ndarray]) -> np.ndarray:
    return np.hstack([g.reshape(len(g), np.prod(g.shape[1:], dtype=int)) for g in groups])


def _of_the_shot(scene: _Scene) -> list[np.ndarray]:
    """Stored baselines read as many columns as there were then, so new ones go last."""
    take, ranked = scene.take, scene.ranked
    nearest = ranked(DEFENDERS, "from_shooter", *_CONTEST, *_MOTION)
    listed = take(*ROSTER[:3])[:, _NOW]
    return [
        take(*_PLACE, *_MOTION, "out_front", "out_wide", "heading_to_basket")[:, _NOW, SHOOTER],
        take("shot_clock_s")[:, _NOW, SHOOTER],
        take("near_basket", "speed_along", "speed", "at_ball")[:, _EARLIER, SHOOTER],
        take(*_PLACE, *_MOTION, "near_shooter", "in_front", "beside", "vz_ft_s")[:, _NOW, BALL],
        take("z_ft")[:, _EARLIER, BALL],
        nearest[:, _NOW, 0],
        nearest[:, _NOW, 1:3, : len(_CONTEST)],
        ranked(DEFENDERS, "from_shooter", "near_shooter", "in_front")[:, _EARLIER, 0],
        ranked(DEFENDERS, "from_basket", "at_basket", "near_basket")[:, _NOW, :2],
        take(*_CROWDING)[:, _NOW, DEFENDERS].sum(axis=1),
        take("near_basket", "near_shooter")[:, _NOW, TEAM_MATES].sum(axis=1),
        take("x_ft")[:, 0, :PLAYERS].mean(axis=1),
        listed[:, [SHOOTER, DEFENDERS.start]],
        (listed * take("near_shooter")[:, _NOW])[:, DEFENDERS].sum(axis=1),
        match_up(scene.planes).numpy(),
    ]


def _under_the_basket(scene: _Scene) -> list[np.ndarray]:
    """Trees can't add up over players, so each side's sums are made for them."""
    named = boxing_out(scene.nodes) | {"height": scene.planes["extra_height_in"]}
    places = np.stack([plane[:, _NOW, :PLAYERS].numpy() for plane in named.values()], axis=-1)
    nearness = named["soon_at_basket"][:, _NOW, :, None].numpy()
    shares = [near / near.sum(axis=1, keepdims=True) for near in (nearness, nearness**2)]
    best_placed = np.argsort(-nearness[:, _ATTACKERS], axis=1, kind="stable")[:, :2]
    return [
        *((shares[0] * places)[:, side].sum(axis=1) for side in (_ATTACKERS, DEFENDERS)),
        *(share[:, _ATTACKERS].sum(axis=1) for share in shares),
        np.take_along_axis(places, best_placed, axis=1),
        places[:, SHOOTER],
    ]
