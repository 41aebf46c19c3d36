"""Fitting one network."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

from nba_shots_dag.graphs.shot_graphs import MIRROR, ShotGraphs
from nba_shots_dag.graphs.tensors import GraphTensors
from nba_shots_dag.model.networks.heads import Labels, head_loss, known_mean
from nba_shots_dag.model.networks.network import ShotNetwork
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.model.targets import MAKE, makes_only
from nba_shots_dag.model.training.acceleration import fast_logits, replayed
from nba_shots_dag.model.training.adapting import Start, match_make_rate

LOSS_FUNCTIONS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "brier": lambda logit, made: (logit.sigmoid() - made).square(),
    "log_loss": partial(nn.functional.binary_cross_entropy_with_logits, reduction="none"),
}
# Enough for plays to find their like. More would cost the make, and sort plays by position again.
ACTION_WEIGHT = 0.15
# Share of the peak learning rate by share of the run. It ends high: the weights keep wandering,
# and their average, which forgets over AVERAGED_SHARE of the run, is what is kept.
SCHEDULE = {0.0: 0.0, 0.1: 1.0, 0.45: 0.6, 1.0: 0.6}
AVERAGED_SHARE = 0.25


class Fitted(NamedTuple):
    network: ShotNetwork
    epoch_losses: list[float]


class Trainer:
    """AdamW on shuffled batches, with a running average of the weights.

    The shots stay on the network's device, and a step reads and writes the same tensors every
    time, so that a GPU can replay it without Python. `fits` is how many networks of this shape
    the whole job trains, which decides whether compiling pays. The other arguments are those of
    `train_network`.
    """

    def __init__(
        self,
        network: ShotNetwork,
        graphs: ShotGraphs,
        settings: ModelSettings,
        loss: str,
        fits: int = 1,
        targets: pd.DataFrame | None = None,
        rows: np.ndarray | None = None,
        start: Start | None = None,
    ) -> None:
        self.network, self._device = network, network.device
        rows = np.arange(len(graphs)) if rows is None else rows
        self._batch_size = min(settings.batch_size, len(rows))
        self.steps_per_epoch = len(rows) // self._batch_size
        steps = settings.epochs * self.steps_per_epoch

        self._graphs = GraphTensors.of(graphs, self._device)
        self._graph_rows = torch.tensor(rows, device=self._device)
        targets = makes_only(graphs).iloc[rows] if targets is None else targets
        self._labels = Labels.of(targets, self._device)
        if network.heads is not None:
            network.heads.start_from(targets)
        inherited = start.hand_down(network) if start else set()
        if start:
            match_make_rate(network, graphs, rows, targets[MAKE].to_numpy())
        self._mirror = torch.tensor(MIRROR, device=self._device)
        shape = (repr(network), self._batch_size, graphs.neighbours.shape[1:])
        # Counted on all the graphs, so that the networks of one job decide alike.
        job_steps = fits * settings.epochs * len(graphs) // self._batch_size
        self._logits = fast_logits(self._device, job_steps, shape, settings.bfloat16)
        self._loss = LOSS_FUNCTIONS[loss]

        self._weights: list[Tensor] = list(network.parameters())
        self._averaged = [weight.detach().clone() for weight in self._weights]
        self._average = get_ema_multi_avg_fn(max(1 - 1 / (AVERAGED_SHARE * steps), 0))
        self._rows = torch.arange(self._batch_size, device=self._device)
        self._summed_loss = torch.zeros((), device=self._device)
        by_pace: dict[float, list[Tensor]] = {}
        for name, weight in network.named_parameters():
            by_pace.setdefault(start.pace if start and name in inherited else 1, []).append(weight)
        self._rates = {pace: torch.zeros((), device=self._device) for pace in by_pace}
        self._optimiser = torch.optim.AdamW(
            [{"params": weights, "lr": self._rates[pace]} for pace, weights in by_pace.items()],
            weight_decay=settings.weight_decay,
            fused=True,
            capturable=self._device.type == "cuda",
        )
        self._replay = replayed(self._step, self._device)

    def epoch(self, rates: np.ndarray) -> float:
        """Take a step at each learning rate, at most `steps_per_epoch`. Returns the make's loss."""
        order = torch.randperm(len(self._labels.make)).to(self._device)
        self._summed_loss.zero_()
        for rows, rate in zip(order.split(self._batch_size), rates.tolist(), strict=False):
            self._rows.copy_(rows)
            for pace, paced_rate in self._rates.items():
                paced_rate.fill_(pace * rate)
            self._replay()
        return self._summed_loss.item() / len(rates)

    def finish(self) -> ShotNetwork:
        """The network, set to its averaged weights."""
        # The step refers back to this trainer, which would keep its copy of the shots alive.
        del self._replay
        with torch.no_grad():
            for weight, averaged in zip(self._weights, self._averaged, strict=True):
                weight.copy_(averaged)
        if self.network.heads is not None:
            self.network.heads.settle(self._graphs.nodes, self._graph_rows, self._labels)
        return self.network.eval()

    def _step(self) -> None:
        graph_rows = self._graph_rows.index_select(0, self._rows)
        batch = GraphTensors(*(part.index_select(0, graph_rows) for part in self._graphs))
        if self.network.tuned:
            flip = torch.rand(self._batch_size, 1, 1, 1, device=self._device) < 0.5
            batch.nodes.mul_(torch.where(flip, self._mirror, 1))
        self._optimiser.zero_grad()
        labels = Labels(*(part.index_select(0, self._rows) for part in self._labels))
        logit, heads = self._logits(self.network, batch)
        loss = known_mean(self._loss, logit, labels.make)
        (loss + head_loss(heads, labels, ACTION_WEIGHT) if heads else loss).backward()
        self._optimiser.step()
        self._average(self._averaged, self._weights, None)
        self._summed_loss += loss.detach()


def train_network(
    graphs: ShotGraphs,
    settings: ModelSettings,
    loss: str = "brier",
    device: str = "cpu",
    fits: int = 1,
    targets: pd.DataFrame | None = None,
    *,
    rows: np.ndarray | None = None,
    start: Start | None = None,
) -> Fitted:
    """Train on `graphs`, or on some `rows` of them, from nothing or from a `start`.

    It learns their `targets`, or else the makes alone. It seeds torch, so the same settings give
    the same network.
    """
    settings = settings.sized_for(len(graphs))
    torch.manual_seed(settings.seed)
    network = ShotNetwork(settings, graphs.offsets_s).to(device)
    trainer = Trainer(network, graphs, settings, loss, fits, targets, rows, start)
    progress = np.linspace(0, 1, settings.epochs * trainer.steps_per_epoch + 1)[1:]
    rates = settings.learning_rate * np.interp(progress, list(SCHEDULE), list(SCHEDULE.values()))
    losses = [trainer.epoch(each) for each in np.split(rates, settings.epochs)]
    return Fitted(trainer.finish(), losses)
