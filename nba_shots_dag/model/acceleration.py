"""What makes a training step fast on each device, with the same network and the same step."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec

import torch
from torch import Tensor

from nba_shots_dag.graphs.dataset import GraphTensors
from nba_shots_dag.model.network import ShotNetwork

Logits = Callable[[ShotNetwork, GraphTensors], Tensor]

# Compiling takes about half a minute and saves about half a millisecond a step.
STEPS_WORTH_COMPILING = 50_000


def fast_logits(device: torch.device, steps: int) -> Logits:
    """The forward pass for a job of `steps`: on CUDA in bfloat16, and compiled if that pays."""
    if device.type != "cuda":
        return _logits
    run = _compiled() if steps >= STEPS_WORTH_COMPILING and find_spec("triton") else _logits
    return torch.autocast("cuda", torch.bfloat16, cache_enabled=False)(run)


def replayed(step: Callable[[], None], device: torch.device) -> Callable[[], None]:
    """On CUDA, `step` as a recorded graph: one launch instead of hundreds.

    Recording needs the step to have run, so it is run twice here.
    """
    if device.type != "cuda":
        return step
    stream = _recording_stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step()
        step()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        step()
    return graph.replay


def _logits(network: ShotNetwork, batch: GraphTensors) -> Tensor:
    return network.run(*batch).logit


@cache
def _compiled() -> Logits:
    # Left to itself the compiler picks among reduction kernels by timing them, and runs differ.
    return torch.compile(_logits, dynamic=False, options={"deterministic": True})


@cache
def _recording_stream() -> torch.cuda.Stream:
    return torch.cuda.Stream()
