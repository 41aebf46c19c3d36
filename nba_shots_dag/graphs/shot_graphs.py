"""Shots as graphs of one fixed shape, in plain arrays.

Every frame has eleven nodes, in the order of `shots.windows`. Each hears from its k nearest nodes
in the frame (spatial edges) and from itself one frame earlier and later (temporal edges).
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import NbaShotsError

NODE_FEATURES = (
    *("x_ft", "y_ft", "z_ft", "vx_ft_s", "vy_ft_s", "vz_ft_s"),
    *("is_shooter", "is_team_mate", "is_defender", "is_ball"),
    *("is_guard", "is_forward", "is_center"),
    "shot_clock_s",
    *("possession_s", "is_passer", "touch_s", "dribbles", "pass_ft"),
    "extra_height_in",
)
POSITION, VELOCITY, ROLE, LISTED_POSITION = slice(0, 3), slice(3, 6), slice(6, 10), slice(10, 13)
SHOT_CLOCK, POSSESSION_AGE, PASSER, TOUCH, HEIGHT = 13, 14, 15, slice(16, 19), 19
# What the roster says of a player. No embedding reads these.
ROSTER = (*NODE_FEATURES[LISTED_POSITION], NODE_FEATURES[HEIGHT])
# Multiplying nodes by this swaps the court's left and right.
MIRROR = np.array([-1 if name in ("y_ft", "vy_ft_s") else 1 for name in NODE_FEATURES], np.float32)

SHOT_COLUMNS = {
    "game_id": "str",
    "event_id": "int64",
    "shooter_id": "int64",
    "team_id": "int64",
    "opponent_id": "int64",
    "made": "bool",
    "points": "int64",
}
_PER_SHOT = ("player_ids", "nodes", "neighbours", "distances_ft")


def nearest_neighbours(nodes: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each node's k nearest others in its frame, and their distances over the floor."""
    x, y = nodes[..., 0], nodes[..., 1]
    apart_ft = np.hypot(x[..., None] - x[..., None, :], y[..., None] - y[..., None, :])
    own = np.arange(nodes.shape[-2])
    apart_ft[..., own, own] = np.inf
    nearest = np.argsort(apart_ft, axis=-1, kind="stable")[..., :k]
    return nearest.astype(np.uint8), np.take_along_axis(apart_ft, nearest, axis=-1)


@dataclass(frozen=True)
class ShotGraphs:
    """A set of shots. A network reads only `nodes`, `neighbours` and `distances_ft`."""

    shots: pd.DataFrame  # SHOT_COLUMNS
    player_ids: np.ndarray  # [shots, 10]
    nodes: np.ndarray  # [shots, frames, 11, NODE_FEATURES]
    neighbours: np.ndarray  # [shots, frames, 11, k], nearest first
    distances_ft: np.ndarray  # [shots, frames, 11, k]
    offsets_s: tuple[float, ...]  # seconds before the release, oldest frame first

    def __len__(self) -> int:
        return len(self.shots)

    def __getitem__(self, rows: np.ndarray | slice | list[int]) -> Self:
        """The shots that an array of row numbers, a mask or a slice picks."""
        arrays = {name: getattr(self, name)[rows] for name in _PER_SHOT}
        return replace(self, shots=self.shots.iloc[rows].reset_index(drop=True), **arrays)

    @property
    def k(self) -> int:
        return self.neighbours.shape[-1]

    def with_nodes(self, nodes: np.ndarray) -> Self:
        """The same shots with other node features, and the edges that follow from them."""
        nodes = nodes.astype(np.float32, copy=False)
        neighbours, distances_ft = nearest_neighbours(nodes, self.k)
        return replace(self, nodes=nodes, neighbours=neighbours, distances_ft=distances_ft)

    def with_heights(self, extra_height_in: Mapping[int, float]) -> Self:
        """With each player's inches above the average, by id. One who is not there is average."""
        by_player = pd.Series(extra_height_in, dtype=float).reindex(self.player_ids.ravel())
        extra_in = by_player.fillna(0).to_numpy().reshape(self.player_ids.shape)
        heights = np.s_[:, :, : extra_in.shape[1], HEIGHT]
        if (self.nodes[heights] == extra_in[:, None].astype(np.float32)).all():
            return self  # A season's nodes are too large to copy for nothing.
        nodes = self.nodes.copy()
        nodes[heights] = extra_in[:, None]
        return replace(self, nodes=nodes)

    def mirrored(self) -> Self:
        return replace(self, nodes=self.nodes * MIRROR)

    def fingerprint(self) -> str:
        """Changes whenever anything that a model could learn from changes."""
        digest = hashlib.sha256()
        for array in self._arrays().values():
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:16]

    def save(self, path: Path) -> None:
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, **self._arrays())

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as stored:
            arrays = {name: stored[name] for name in _PER_SHOT}
            # A home of format 1 stored fewer features and columns. Its models read no others.
            lacking = len(NODE_FEATURES) - arrays["nodes"].shape[-1]
            arrays["nodes"] = np.pad(arrays["nodes"], [(0, 0)] * 3 + [(0, lacking)])
            return cls(
                shots=pd.DataFrame({name: stored.get(name, 0) for name in SHOT_COLUMNS}),
                offsets_s=tuple(stored["offsets_s"].tolist()),
                **arrays,
            )

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        if len({(part.offsets_s, part.k) for part in parts}) != 1:
            raise NbaShotsError(
                "There are no graphs, or they were built with different frames or neighbours. "
                "Materialise shot_graphs for every game with one set of settings."
            )
        return cls(
            shots=pd.concat([part.shots for part in parts], ignore_index=True),
            offsets_s=parts[0].offsets_s,
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in _PER_SHOT},
        )

    def _arrays(self) -> dict[str, np.ndarray]:
        return {
            **{name: self.shots[name].to_numpy(dtype) for name, dtype in SHOT_COLUMNS.items()},
            **{name: getattr(self, name) for name in _PER_SHOT},
            "offsets_s": np.array(self.offsets_s, dtype=np.float64),
        }
