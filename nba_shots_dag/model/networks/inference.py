"""Running a trained network over any number of graphs."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.graphs.tensors import GraphTensors
from nba_shots_dag.model.networks.network import NetworkOutput, ShotNetwork
from nba_shots_dag.model.targets import HEADS, MAKE

# On a CPU a batch's edges should stay in the cache; a GPU wants to be filled.
CPU_BATCH, GPU_BATCH = 64, 4096


def evaluate(
    network: ShotNetwork, graphs: ShotGraphs, pick: Callable[[NetworkOutput], Sequence[Tensor]]
) -> list[np.ndarray]:
    """What `pick` takes from the network's output, averaged over each play and its mirror image."""
    device = network.device
    size = CPU_BATCH if device.type == "cpu" else GPU_BATCH
    batches = []
    with torch.inference_mode():
        for start in range(0, max(len(graphs), 1), size):
            batch = graphs[start : start + size]
            plain, mirrored = (
                pick(network.run(*GraphTensors.of(side, device)))
                for side in (batch, batch.mirrored())
            )
            batches.append([(a + b) / 2 for a, b in zip(plain, mirrored, strict=True)])
    return [torch.cat(parts).cpu().numpy() for parts in zip(*batches, strict=True)]


def chances(network: ShotNetwork, graphs: ShotGraphs) -> dict[str, np.ndarray]:
    """Each head's probabilities, by its name."""

    def pick(output: NetworkOutput) -> list[Tensor]:
        return [output.logit.sigmoid(), *(output.heads.chances() if output.heads else ())]

    by_head = zip((MAKE, *HEADS), evaluate(network, graphs, pick), strict=False)
    return {head: p.astype(np.float64) for head, p in by_head}


def make_probability(network: ShotNetwork, graphs: ShotGraphs) -> np.ndarray:
    return chances(network, graphs)[MAKE]
