"""A training's finished fits, kept on disk so that a killed one goes on from them."""

import json
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from nba_shots_dag.atomic import replacing


class Checkpoint(NamedTuple):
    """What one fit gives back: its arrays, and whatever else JSON can hold."""

    facts: Any
    arrays: dict[str, np.ndarray]

    def save(self, path: Path) -> None:
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        with replacing(path) as scratch:
            save_file(arrays, scratch, {"facts": json.dumps(self.facts)})

    @classmethod
    def load(cls, path: Path) -> Self:
        with safe_open(path, "numpy") as file:
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            return cls(json.loads(file.metadata()["facts"]), arrays)
