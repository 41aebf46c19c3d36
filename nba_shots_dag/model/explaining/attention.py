"""The read-out's attention as plain arrays, which can be stored and drawn without torch."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from nba_shots_dag.atomic import replacing

ATTENTION_FILE = "attention.npz"


class Attention(NamedTuple):
    """The read-out's weights. Each kind sums to 1 over a shot."""

    nodes: np.ndarray  # [shots, frames, 11]
    spatial: np.ndarray  # [shots, frames, 11, k]: on the edge from `graphs.neighbours`
    temporal: np.ndarray  # [shots, frames, 11, 2]: from the frame before, from the frame after

    def save(self, folder: Path, event_ids: np.ndarray) -> None:
        """One game's shots. The edges only set the width of lines, so half precision will do."""
        edges = {"spatial": self.spatial.astype("f2"), "temporal": self.temporal.astype("f2")}
        with replacing(folder / ATTENTION_FILE) as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, event_id=event_ids, nodes=self.nodes, **edges)

    @classmethod
    def load(cls, folder: Path, event_id: int) -> Self:
        """One shot's row, or no rows if it is not there."""
        with np.load(folder / ATTENTION_FILE, allow_pickle=False) as stored:
            row = stored["event_id"] == event_id
            return cls(*(stored[name][row].astype(np.float32) for name in cls._fields))
