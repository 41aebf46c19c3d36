"""Shot graphs as PyG `HeteroData`, and PyG batches back as fixed-shape tensors."""

from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import Dataset, HeteroData

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.shots.windows import ENTITIES

NODE = "entity"
SPATIAL = (NODE, "near", NODE)
TEMPORAL = (NODE, "in_time", NODE)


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


class GraphTensors(NamedTuple):
    """What differs from one graph to the next, shaped as in `ShotGraphs`."""

    nodes: Tensor
    neighbours: Tensor
    distances_ft: Tensor

    @classmethod
    def of(cls, graphs: ShotGraphs, device: torch.device | str = "cpu") -> Self:
        arrays = (graphs.nodes, graphs.neighbours, graphs.distances_ft)
        return cls(*(torch.as_tensor(array, device=device) for array in arrays))

    @classmethod
    def from_pyg(cls, batch: HeteroData, frames: int) -> Self:
        """A graph of `ShotGraphDataset`, or a batch of them. Reshaping is all that it takes."""
        nodes = batch[NODE].x.unflatten(0, (-1, frames, ENTITIES))
        per_edge = (*nodes.shape[:3], -1)
        senders = batch[SPATIAL].edge_index[0] % ENTITIES
        return cls(nodes, senders.view(per_edge), batch[SPATIAL].edge_attr.view(per_edge))
