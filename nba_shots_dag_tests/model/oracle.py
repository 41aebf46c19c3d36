"""The paper's equations in plain PyG message passing, on the weights of a `ShotNetwork`."""

import torch
from torch import nn
from torch_geometric.nn import MessagePassing
from torch_geometric.utils import scatter, softmax

from nba_shots_dag.graphs.tensors import NODE, SPATIAL, TEMPORAL
from nba_shots_dag.model.networks.features import planes
from nba_shots_dag.model.networks.network import EDGE_SCALE_FT
from nba_shots_dag.shots.windows import ENTITIES, SHOOTER


class EdgePassing(MessagePassing):
    def __init__(self):
        super().__init__(aggr="sum")

    def forward(self, block, x, edge_index, edge_attr):
        weight = torch.cat([block.edge.weight, block.sender.weight, block.receiver.weight], dim=1)
        updated = self.edge_updater(
            edge_index, x=x, edge_attr=edge_attr, weight=weight, bias=block.receiver.bias
        )
        score = block.attention(updated)
        return updated, self.propagate(edge_index, e=updated, score=score, size=(len(x), len(x)))

    def edge_update(self, x_i, x_j, edge_attr, weight, bias):
        joined = torch.cat([edge_attr, x_j, x_i], dim=1)
        return nn.functional.silu(nn.functional.linear(joined, weight, bias))

    def message(self, e, score, index, size_i):
        return softmax(score, index, num_nodes=size_i) * e


class Oracle(nn.Module):
    def __init__(self, network):
        super().__init__()
        self.network, self.passing = network, EdgePassing()

    def forward(self, batch):
        return self.run(batch)[0]

    def run(self, batch):
        """Log odds, and the read-out's attention on each node, spatial edge and temporal edge."""
        network, graph = self.network, batch[NODE].batch
        features = batch[NODE].x.unflatten(0, (-1, network.frames, ENTITIES))
        named = planes(features)
        x, focus = network.encode(features, named)
        x, focus = x.flatten(0, 2), focus.reshape(-1, 1)
        near, in_time = batch[SPATIAL].edge_index, batch[TEMPORAL].edge_index
        spatial, temporal = batch[SPATIAL].edge_attr / EDGE_SCALE_FT, batch[TEMPORAL].edge_attr
        for layer in network.layers:
            spatial, spatial_message = self.passing(layer.spatial, x, near, spatial)
            temporal, temporal_message = self.passing(layer.temporal, x, in_time, temporal)
            x = layer.update(x, spatial_message, temporal_message)

        pooled, attention = [], []
        kinds = (x, slice(None)), (spatial, near[1]), (temporal, in_time[1])
        for score, (items, node) in zip(network.read_out, kinds, strict=True):
            weight = softmax(score(items) + focus[node], graph[node], num_nodes=batch.num_graphs)
            pooled.append(scatter(weight * items, graph[node], dim_size=batch.num_graphs))
            attention.append(weight)
        if network.tuned:
            pooled.append(x[batch[NODE].ptr[1:] - ENTITIES + SHOOTER])
        situation = torch.cat(pooled, dim=1)
        heads = network.heads(features, named, situation)
        return network.head(situation).squeeze(1) + heads.match_up, attention, heads
