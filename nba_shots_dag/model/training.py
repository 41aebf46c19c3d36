"""Fitting one network."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from nba_shots_dag.graphs.dataset import GraphTensors
from nba_shots_dag.graphs.shot_graphs import MIRROR, ShotGraphs
from nba_shots_dag.model.network import ShotNetwork
from nba_shots_dag.model.settings import ModelSettings

LOSS_FUNCTIONS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "brier": lambda logit, made: (logit.sigmoid() - made).square().mean(),
    "log_loss": nn.functional.binary_cross_entropy_with_logits,
}


class Fitted(NamedTuple):
    network: ShotNetwork
    epoch_losses: list[float]


def train_network(
    graphs: ShotGraphs, settings: ModelSettings, loss: str, seed: int, device: str = "cpu"
) -> Fitted:
    torch.manual_seed(seed)
    network = ShotNetwork(settings, graphs.offsets_s).to(device)
    data = GraphTensors.of(graphs, device)
    made = torch.tensor(graphs.shots["made"].to_numpy(np.float32), device=device)
    mirror = torch.tensor(MIRROR, device=device)
    batch = min(settings.batch_size, len(graphs))
    steps = len(graphs) // batch
    optimiser = torch.optim.AdamW(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    total, curve = steps * settings.epochs, []
    for epoch in range(settings.epochs):
        order, summed = torch.randperm(len(graphs), device=device), 0.0
        for step, rows in enumerate(order[: steps * batch].view(steps, batch), epoch * steps):
            rate = min((step + 1) / math.ceil(total / 10), (total - step) / (0.9 * total))
            optimiser.param_groups[0]["lr"] = settings.learning_rate * rate
            nodes, *edges = (part[rows] for part in data)
            flip = torch.rand(batch, 1, 1, 1, device=device) < 0.5
            logit = network.run(torch.where(flip, nodes * mirror, nodes), *edges).logit
            value = LOSS_FUNCTIONS[loss](logit, made[rows])
            optimiser.zero_grad()
            value.backward()
            optimiser.step()
            summed += value.item()
        curve.append(summed / steps)
    return Fitted(network.eval(), curve)
