"""A graph as one row of numbers, for the baselines."""

import numpy as np
import torch

from nba_shots_dag.graphs.shot_graphs import SHOT_CLOCK, ShotGraphs
from nba_shots_dag.model.features import geometry
from nba_shots_dag.shots.windows import BALL, DEFENDERS, SHOOTER


def shot_features(graphs: ShotGraphs) -> np.ndarray:
    nodes = graphs.nodes
    seen = geometry(torch.from_numpy(nodes)).numpy()
    parts = [
        seen[:, -1, SHOOTER, :14],
        seen[:, -1, DEFENDERS.start : DEFENDERS.start + 3, 5:14],
        seen[:, :, BALL, 5],
        nodes[:, :, BALL, 2],
        nodes[:, -1, SHOOTER, SHOT_CLOCK:],
    ]
    return np.column_stack([part.reshape(len(nodes), np.prod(part.shape[1:])) for part in parts])
