"""Shot graphs as the tensors that a network reads. This spares PyG's seconds of importing."""

from typing import TYPE_CHECKING, NamedTuple, Self

import torch
from torch import Tensor

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.shots.windows import ENTITIES

if TYPE_CHECKING:
    from torch_geometric.data import HeteroData

# The types of node and edge in PyG.
NODE = "entity"
SPATIAL = (NODE, "near", NODE)
TEMPORAL = (NODE, "in_time", NODE)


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
    def from_pyg(cls, batch: "HeteroData", frames: int) -> Self:
        """A graph of `ShotGraphDataset`, or a batch of them. Reshaping is all that it takes."""
        nodes = batch[NODE].x.unflatten(0, (-1, frames, ENTITIES))
        per_edge = (*nodes.shape[:3], -1)
        senders = batch[SPATIAL].edge_index[0] % ENTITIES
        return cls(nodes, senders.view(per_edge), batch[SPATIAL].edge_attr.view(per_edge))
