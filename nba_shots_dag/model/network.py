"""The spatio-temporal attention network of Schmid, Schöpf and Kolbinger (2025).

All graphs have one shape, so nothing is scattered. With B shots, T frames, N = 11 entities and
width D, nodes are [B, T, N, D] and edges are [B, T, K, N, D]: the K edges into each node, which
are its k nearest neighbours, or its own past and future.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData

from nba_shots_dag.graphs.dataset import GraphTensors
from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES
from nba_shots_dag.model.features import GEOMETRY_FEATURES, SCALE, geometry
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.shots.windows import ENTITIES, SHOOTER

EDGE_SCALE_FT = 10.0

Weights = dict[str, np.ndarray]


class NetworkOutput(NamedTuple):
    logit: Tensor  # [B]
    situation: Tensor  # [B, *]: all that the last linear layer reads
    nodes: Tensor  # [B, T, N, D]
    node_attention: Tensor  # [B, T, N]; each kind of read-out attention sums to 1 over a graph
    spatial_attention: Tensor  # [B, T, N, k], as `ShotGraphs.neighbours`
    temporal_attention: Tensor  # [B, T, N, 2]: from the frame before, from the frame after


class EdgeAttention(nn.Module):
    """One edge type's update and message.

        e'(y, x) = relu(W [e(y, x), h(y), h(x)] + b)
        m(x)     = sum over y of softmax_y(a . e'(y, x)) e'(y, x)

    W is applied in three blocks, so that the two node blocks cost a product per node instead of
    one per edge. A second linear map after the relu would add nothing: all that reads e' is linear.
    """

    def __init__(self, edge_width: int, width: int) -> None:
        super().__init__()
        self.edge = nn.Linear(edge_width, width, bias=False)
        self.sender = nn.Linear(width, width, bias=False)
        self.receiver = nn.Linear(width, width)
        self.attention = nn.Linear(width, 1, bias=False)

    def forward(
        self, nodes: Tensor, edges: Tensor, send: Callable[[Tensor], Tensor], absent: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """`send` copies node rows onto the edges that leave them; `absent` is -inf for no edge."""
        edges = torch.relu(
            send(self.sender(nodes)) + self.receiver(nodes).unsqueeze(2) + self.edge(edges)
        )
        weights = _scores(self.attention, edges, absent).softmax(dim=2).to(edges.dtype)
        return edges, (weights.unsqueeze(-1) * edges).sum(dim=2, dtype=edges.dtype)


class SpatioTemporalLayer(nn.Module):
    """Both edge types, then h'(x) = MLP([h(x), m_spatial(x), m_temporal(x)]).

    With `residual`, h' is LayerNorm(h + MLP(...)) instead.
    """

    def __init__(self, edge_width: int, width: int, residual: bool) -> None:
        super().__init__()
        self.spatial = EdgeAttention(edge_width, width)
        self.temporal = EdgeAttention(edge_width, width)
        self.node = nn.Sequential(nn.Linear(3 * width, width), nn.ReLU(), nn.Linear(width, width))
        self.norm = nn.LayerNorm(width) if residual else None

    def update(self, nodes: Tensor, spatial_message: Tensor, temporal_message: Tensor) -> Tensor:
        updated = self.node(torch.cat([nodes, spatial_message, temporal_message], dim=-1))
        return updated if self.norm is None else self.norm(nodes + updated)


class ShotNetwork(nn.Module):
    """Graphs to the log odds of a make."""

    scale: Tensor
    gaps_s: Tensor
    no_edge: Tensor

    def __init__(self, settings: ModelSettings, offsets_s: Sequence[float]) -> None:
        super().__init__()
        width, self.frames = settings.width, len(offsets_s)
        self.tuned = settings.architecture == "tuned"
        self.encoder = nn.Linear(len(NODE_FEATURES) + self.tuned * GEOMETRY_FEATURES, width)
        self.frame = nn.Parameter(torch.zeros(self.frames, 1, width)) if self.tuned else None
        self.layers = nn.ModuleList(
            SpatioTemporalLayer(width if depth else 1, width, residual=self.tuned)
            for depth in range(settings.layers)
        )
        self.read_out = nn.ModuleList(nn.Linear(width, 1, bias=False) for _ in range(3))
        self.head = nn.Linear((3 + self.tuned) * width, 1)

        time_s = -torch.tensor(offsets_s)[None, :, None, None]
        no_edge = torch.zeros(self.frames, 2, 1)
        no_edge[0, 0] = no_edge[-1, 1] = -torch.inf
        self.register_buffer("scale", torch.tensor(SCALE), persistent=False)
        self.register_buffer("gaps_s", time_s[:, :, None] - _in_time(time_s), persistent=False)
        self.register_buffer("no_edge", no_edge, persistent=False)

    def forward(self, batch: HeteroData) -> Tensor:
        """Log odds, [B], for a graph or batch of `ShotGraphDataset`."""
        return self.run(*GraphTensors.from_pyg(batch, self.frames)).logit

    def weights(self) -> Weights:
        return {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}

    def with_weights(self, weights: Weights) -> Self:
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        return self.eval()

    def encode(self, features: Tensor) -> Tensor:
        """Node features, [B, T, N, NODE_FEATURES], to the first layer's nodes."""
        if self.frame is None:
            return self.encoder(features * self.scale)
        seen = torch.cat([features * self.scale, geometry(features)], dim=-1)
        return self.encoder(seen) + self.frame

    def run(self, features: Tensor, neighbours: Tensor, distances_ft: Tensor) -> NetworkOutput:
        """Everything that the network computes, from the arrays of `ShotGraphs`."""
        nodes = self.encode(features)
        entity = torch.arange(ENTITIES, device=nodes.device)
        in_space = partial(_in_space, (neighbours.mT.unsqueeze(-1) == entity).to(nodes.dtype))
        spatial, temporal = distances_ft.mT.unsqueeze(-1) / EDGE_SCALE_FT, self.gaps_s
        for layer in self.layers:
            spatial, spatial_message = layer.spatial(nodes, spatial, in_space, None)
            temporal, temporal_message = layer.temporal(nodes, temporal, _in_time, self.no_edge)
            nodes = layer.update(nodes, spatial_message, temporal_message)

        pooled, weights = zip(
            *map(_pool, self.read_out, (nodes, spatial, temporal), (None, None, self.no_edge)),
            strict=True,
        )
        shooter = [nodes[:, -1, SHOOTER]] if self.tuned else []
        situation = torch.cat([*pooled, *shooter], dim=-1)
        logit = self.head(situation).squeeze(-1).float()
        return NetworkOutput(logit, situation, nodes, weights[0], weights[1].mT, weights[2].mT)


def _in_space(senders: Tensor, nodes: Tensor) -> Tensor:
    # A product with one-hot rows, unlike a gather, sums its gradient in a fixed order on a GPU.
    return (senders.flatten(2, 3) @ nodes).unflatten(2, senders.shape[2:4])


def _in_time(nodes: Tensor) -> Tensor:
    return torch.stack([nodes.roll(1, dims=1), nodes.roll(-1, dims=1)], dim=2)


def _scores(attention: nn.Module, items: Tensor, absent: Tensor | None) -> Tensor:
    scores = attention(items).squeeze(-1)
    return scores if absent is None else scores + absent


def _pool(attention: nn.Module, items: Tensor, absent: Tensor | None) -> tuple[Tensor, Tensor]:
    """The attention-weighted mean of a graph's nodes or edges, and the weights."""
    scores = _scores(attention, items, absent)
    weights = scores.flatten(1).softmax(dim=1)
    pooled = weights.unsqueeze(1).to(items.dtype) @ items.flatten(1, -2)
    return pooled.squeeze(1), weights.view_as(scores)
