"""Timing rivals side by side, and printing the result as the docs show it."""

import gc
import os
import platform
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path


def interleaved(
    rivals: Mapping[str, Callable[[], object]],
    rounds: int = 3,
    clock: Callable[[], float] = time.process_time,
) -> dict[str, float]:
    """Each rival's median seconds. They take turns, so that a busy spell slows them all alike.

    The default clock counts this process's CPU time; pass `time.perf_counter` for work on several
    threads, in other processes or on a GPU.
    """
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, work in rivals.items():
            gc.collect()
            started = clock()
            work()
            seconds[name].append(clock() - started)
    return {name: statistics.median(taken) for name, taken in seconds.items()}


def hardware() -> str:
    """Such as "2 cores of AMD EPYC, Python 3.11.2"."""
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    model = models[0] if models else platform.machine()
    return f"{os.cpu_count()} cores of {model}, Python {platform.python_version()}"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table of cells that are already formatted, and the hardware under it."""
    for cells in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, cells)) + " |")
    print(f"\n{hardware()}")
