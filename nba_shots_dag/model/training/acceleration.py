"""What makes a training step fast on each device, with the same network and the same step."""

import shutil
import sys
import sysconfig
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from nba_shots_dag.graphs.tensors import GraphTensors
from nba_shots_dag.model.networks.heads import HeadOutput
from nba_shots_dag.model.networks.network import ShotNetwork

Logits = Callable[[ShotNetwork, GraphTensors], tuple[Tensor, HeadOutput | None]]

# Compiling takes about half a minute, in each worker. Shorter jobs do not earn that back.
STEPS_WORTH_COMPILING = {"cpu": 10_000, "cuda": 50_000}


def fast_logits(device: torch.device, steps: int, shape: Hashable, bfloat16: bool) -> Logits:
    """The forward pass for a job of `steps`, compiled and in bfloat16 wherever that is faster.

    `shape` tells apart networks and batches that cannot share compiled code.
    """
    worth_it = steps >= STEPS_WORTH_COMPILING.get(device.type, float("inf"))
    run = _compiled(device.type, shape) if worth_it and _can_compile(device) else _logits
    if bfloat16 and _has_bfloat16(device):
        return torch.autocast(device.type, torch.bfloat16, cache_enabled=False)(run)
    return run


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


def _logits(network: ShotNetwork, batch: GraphTensors) -> tuple[Tensor, HeadOutput | None]:
    output = network.run(*batch)
    return output.logit, output.heads


@lru_cache(maxsize=1)
def _compiled(device_type: str, shape: Hashable) -> Logits:
    # torch stops compiling a function after eight shapes, which a sweep soon passes.
    torch.compiler.reset()
    # Left to itself the compiler picks among kernels by timing them, so that runs differ, and
    # starts a pool of processes in every worker.
    options: dict[str, Any] = {"deterministic": True}
    if device_type == "cpu":
        options["compile_threads"] = 1
    return torch.compile(_logits, dynamic=False, options=options)


def _can_compile(device: torch.device) -> bool:
    """The compiler builds Python extensions, with g++ on a CPU and also Triton on a GPU."""
    return (
        sys.platform == "linux"
        and shutil.which("g++") is not None
        and Path(sysconfig.get_path("include"), "Python.h").exists()
        and (device.type == "cpu" or find_spec("triton") is not None)
    )


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@cache
def _recording_stream() -> torch.cuda.Stream:
    return torch.cuda.Stream()
