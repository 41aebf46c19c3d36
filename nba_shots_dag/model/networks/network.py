"""The spatio-temporal attention network of Schmid, Schöpf and Kolbinger (2025).

All graphs have one shape, so nothing is scattered. With B shots, T frames, N = 11 entities and
width D, nodes are [B, T, N, D] and edges are [B, T, K, N, D]: the K edges into each node, which
come from its k nearest neighbours, or from its own past and future. The paper gives no k, depth,
width or activation, so those are our choices.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES, ROSTER, SHOT_CLOCK
from nba_shots_dag.graphs.tensors import GraphTensors
from nba_shots_dag.model.networks.features import GEOMETRY, HISTORY, feet_from_shooter, planes
from nba_shots_dag.model.networks.heads import HeadOutput, Heads
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.shots.windows import ENTITIES, SHOOTER

if TYPE_CHECKING:
    from torch_geometric.data import HeteroData

EDGE_SCALE_FT = 10.0
# Before it has learned anything, the tuned read-out's attention falls by a factor of e for each
# second before the release and for each of these distances from the shooter.
FOCUS_FT = 5.0

Weights = dict[str, np.ndarray]


class NetworkOutput(NamedTuple):
    logit: Tensor  # [B]
    situation: Tensor  # [B, *]: the read-out, which is the embedding
    nodes: Tensor  # [B, T, N, D]
    node_attention: Tensor  # [B, T, N]; each kind of read-out attention sums to 1 over a graph
    spatial_attention: Tensor  # [B, T, N, k], as `ShotGraphs.neighbours`
    temporal_attention: Tensor  # [B, T, N, 2]: from the frame before, from the frame after
    heads: HeadOutput | None


class EdgeAttention(nn.Module):
    """One edge type's update and message, for the edges from y to x.

        e'(y, x) = silu(W [e(y, x), h(y), h(x)] + b)
        m(x)     = sum over y of softmax_y(a . e'(y, x)) e'(y, x)

    W is applied in three blocks, so that the two node blocks cost a product per node instead of
    one per edge. A second linear map after the silu would add nothing: all that reads e' is linear.
    """

    def __init__(self, edge_width: int, width: int) -> None:
        super().__init__()
        self.edge = nn.Linear(edge_width, width, bias=False)
        self.sender = nn.Linear(width, width, bias=False)
        self.receiver = nn.Linear(width, width)
        self.attention = nn.Linear(width, 1, bias=False)

    def forward(
        self, nodes: Tensor, edges: Tensor, send: Callable[[Tensor], Tensor], bias: Tensor | float
    ) -> tuple[Tensor, Tensor]:
        """`send` copies node rows onto the edges that leave them; `bias` is -inf for no edge."""
        summed = send(self.sender(nodes)) + self.receiver(nodes).unsqueeze(2)
        edges = nn.functional.silu(summed.add_(self.edge(edges)))
        weights = _scores(self.attention, edges, bias).softmax(dim=2).to(edges.dtype)
        return edges, (weights.unsqueeze(-1) * edges).sum(dim=2, dtype=edges.dtype)


class SpatioTemporalLayer(nn.Module):
    """Both edge types, then h'(x) = MLP([h(x), m_spatial(x), m_temporal(x)]).

    With `residual`, h' is LayerNorm(h + MLP(...)) instead.
    """

    def __init__(self, edge_width: int, width: int, residual: bool) -> None:
        super().__init__()
        self.spatial = EdgeAttention(edge_width, width)
        self.temporal = EdgeAttention(edge_width, width)
        self.node = nn.Sequential(nn.Linear(3 * width, width), nn.SiLU(), nn.Linear(width, width))
        self.norm = nn.LayerNorm(width) if residual else None

    def update(self, nodes: Tensor, spatial_message: Tensor, temporal_message: Tensor) -> Tensor:
        updated = self.node(torch.cat([nodes, spatial_message, temporal_message], dim=-1))
        return updated if self.norm is None else self.norm(nodes + updated).to(updated.dtype)


class ShotNetwork(nn.Module):
    """Graphs to the log odds of a make, and to the further `Heads`.

    The "paper" architecture reads raw coordinates. "tuned" adds court geometry and the frame to
    each node, residual layers, a read-out that starts at the shooter, and the shooter's own node.
    Only the heads read the roster, so no embedding holds it; and only they read the touch, which
    would sort plays by position too. Models of format 1 have no heads, and read the roster here.

    On real games the geometry is worth about .004 in Brier score, and the paper's network is .007
    behind. A second layer, more width, dropout, jitter and side tasks on movement gain nothing.
    """

    time_s: Tensor
    gaps_s: Tensor
    no_edge: Tensor

    def __init__(
        self, settings: ModelSettings, offsets_s: Sequence[float], has_heads: bool = True
    ) -> None:
        """`settings` have been through `sized_for`."""
        super().__init__()
        width, self.frames = settings.width, len(offsets_s)
        self.tuned = settings.architecture == "tuned"
        own = [name for name in NODE_FEATURES if name not in ROSTER + HISTORY]
        own += ["hurried"] * self.tuned
        own = own if has_heads else list(NODE_FEATURES[: SHOT_CLOCK + 1])
        self.inputs = [*own, *GEOMETRY * self.tuned]
        self.encoder = nn.Linear(len(self.inputs), width)
        if self.tuned:
            self.frame = nn.Parameter(torch.zeros(self.frames, 1, width))
        self.layers = nn.ModuleList(
            SpatioTemporalLayer(width if depth else 1, width, residual=self.tuned)
            for depth in range(settings.layers)
        )
        self.read_out = nn.ModuleList(nn.Linear(width, 1, bias=False) for _ in range(3))
        self.head = nn.Linear((3 + self.tuned) * width, 1)
        with torch.no_grad():
            self.head.weight *= 0.3  # An untrained network should say "about even".
        self.heads = Heads(width, self.head.in_features, offsets_s) if has_heads else None

        time_s = -torch.tensor(offsets_s, dtype=torch.float32).view(1, -1, 1, 1)
        no_edge = torch.zeros(self.frames, 2, 1)
        no_edge[0, 0] = no_edge[-1, 1] = -torch.inf
        self.register_buffer("time_s", time_s.view(-1, 1), persistent=False)
        self.register_buffer("gaps_s", time_s.unsqueeze(2) - _in_time(time_s), persistent=False)
        self.register_buffer("no_edge", no_edge, persistent=False)

    @property
    def device(self) -> torch.device:
        return self.time_s.device

    def forward(self, batch: "HeteroData") -> Tensor:
        """Log odds, [B], for a graph or batch of `ShotGraphDataset`."""
        return self.run(*GraphTensors.from_pyg(batch, self.frames)).logit

    def run(self, features: Tensor, neighbours: Tensor, distances_ft: Tensor) -> NetworkOutput:
        """Everything that the network computes, from the arrays of `ShotGraphs`."""
        named = planes(features)
        nodes, focus = self.encode(features, named)
        entity = torch.arange(ENTITIES, device=nodes.device)
        in_space = partial(_in_space, (neighbours.mT.unsqueeze(-1) == entity).to(nodes.dtype))
        spatial, temporal = distances_ft.mT.unsqueeze(-1) / EDGE_SCALE_FT, self.gaps_s
        layer: SpatioTemporalLayer
        for layer in self.layers:  # type: ignore[assignment]
            spatial, spatial_message = layer.spatial(nodes, spatial, in_space, 0.0)
            temporal, temporal_message = layer.temporal(nodes, temporal, _in_time, self.no_edge)
            nodes = layer.update(nodes, spatial_message, temporal_message)

        biases = (focus, focus.unsqueeze(2), focus.unsqueeze(2) + self.no_edge)
        pools = map(_pool, self.read_out, (nodes, spatial, temporal), biases)
        pooled, weights = zip(*pools, strict=True)
        situation = torch.cat([*pooled, nodes[:, -1, SHOOTER]] if self.tuned else pooled, dim=-1)
        logit = self.head(situation).squeeze(-1).to(features.dtype)
        heads = None
        if self.heads is not None:
            heads = self.heads(features, named, situation)
            logit = logit + heads.match_up
        attention = weights[0], weights[1].mT, weights[2].mT
        return NetworkOutput(logit, situation, nodes, *attention, heads)

    def encode(self, features: Tensor, named: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The first layer's nodes, and each node's head start in the read-out's attention."""
        inputs = torch.stack([named[name] for name in self.inputs])
        nodes = self.encoder(inputs.flatten(1).T).unflatten(0, inputs.shape[1:])
        if not self.tuned:
            return nodes, torch.zeros_like(features[..., 0])
        focus = self.time_s - feet_from_shooter(features) / FOCUS_FT
        return nodes + self.frame.to(nodes.dtype), focus

    def weights(self) -> Weights:
        return {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}

    def with_weights(self, weights: Weights) -> Self:
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        return self.eval()


def _in_space(senders: Tensor, nodes: Tensor) -> Tensor:
    # A product with one-hot rows, unlike a gather, sums its gradient in a fixed order on a GPU.
    return (senders.flatten(2, 3) @ nodes).unflatten(2, senders.shape[2:4])


def _in_time(nodes: Tensor) -> Tensor:
    return torch.stack([nodes.roll(1, dims=1), nodes.roll(-1, dims=1)], dim=2)


def _scores(attention: nn.Module, items: Tensor, bias: Tensor | float) -> Tensor:
    return attention(items).squeeze(-1) + bias


def _pool(attention: nn.Module, items: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """The attention-weighted mean of a graph's nodes or edges, and the weights."""
    scores = _scores(attention, items, bias)
    weights = scores.flatten(1).softmax(dim=1)
    pooled = weights.unsqueeze(1).to(items.dtype) @ items.flatten(1, -2)
    return pooled.squeeze(1), weights.view_as(scores)
