"""Shot graphs as PyG `HeteroData`."""

import numpy as np
import torch
from torch_geometric.data import Dataset, HeteroData

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.graphs.tensors import NODE, SPATIAL, TEMPORAL
from nba_shots_dag.shots.windows import ENTITIES


class ShotGraphDataset(Dataset):
    """One `HeteroData` per shot, with `y` = 1 for a make.

    Node `11 * frame + entity` has the features `NODE_FEATURES`. A spatial edge carries its length
    in feet. A temporal edge carries the receiver's time less the sender's, in seconds, and runs
    both ways: with one direction a node would have a single edge, and attention would be 1.
    """

    def __init__(self, graphs: ShotGraphs) -> None:
        super().__init__()
        self.graphs = graphs
        node = torch.arange(len(graphs.offsets_s) * ENTITIES)
        self._receivers = node.repeat_interleave(graphs.k)
        self._frame_start = self._receivers - self._receivers % ENTITIES
        forwards = torch.stack([node[:-ENTITIES], node[ENTITIES:]])
        self._temporal_edges = torch.cat([forwards, forwards.flip(0)], dim=1)
        time_s = -torch.tensor(graphs.offsets_s).repeat_interleave(ENTITIES)
        self._gaps_s = time_s[self._temporal_edges].diff(dim=0).T
        self._made = torch.tensor(graphs.shots["made"].to_numpy(np.float32))

    def len(self) -> int:
        return len(self.graphs)

    def get(self, idx: int) -> HeteroData:
        senders = self._frame_start + torch.from_numpy(self.graphs.neighbours[idx]).flatten()
        graph = HeteroData(y=self._made[idx, None])
        graph[NODE].x = torch.from_numpy(self.graphs.nodes[idx]).flatten(0, 1)
        graph[SPATIAL].edge_index = torch.stack([senders, self._receivers])
        graph[SPATIAL].edge_attr = torch.from_numpy(self.graphs.distances_ft[idx]).reshape(-1, 1)
        graph[TEMPORAL].edge_index = self._temporal_edges
        graph[TEMPORAL].edge_attr = self._gaps_s
        return graph
