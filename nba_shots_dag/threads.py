"""How much of the machine we use. This is the only place that decides it.

Work is spread over processes, each with one thread. The threads of torch, BLAS and LightGBM spin
while they wait, which makes them many times slower as soon as other work shares the cores. They
also change the order of sums, so with one thread a result is the same wherever its job ran.
"""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from nba_shots_dag.errors import require_setting

WORKERS_VARIABLE = "NBA_SHOTS_WORKERS"
# Arrow, torch and LightGBM read the first.
_THREAD_VARIABLES = (
    "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)  # fmt: skip


def workers_asked_for() -> int:
    """What the user set, or 0 for one worker on each core."""
    asked = os.environ.get(WORKERS_VARIABLE) or "0"
    require_setting(asked.isdecimal(), f"{WORKERS_VARIABLE} is {asked!r}; give a whole number.")
    return int(asked)


def worker_count() -> int:
    import joblib  # Unlike `os.cpu_count`, it knows a container's limit.

    return workers_asked_for() or joblib.cpu_count()


def thread_pool() -> ThreadPoolExecutor:
    """For a few long calls that release the GIL, where starting processes would not pay.

    These threads sleep while they wait.
    """
    return ThreadPoolExecutor(worker_count())


def keep_process_to_one_thread() -> None:
    """For a process of our own, before it loads any numerical library. Its children inherit it."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))


def collect_garbage_seldom() -> None:
    """Imports make many lasting objects, and searching them, also at exit, takes seconds."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


@contextmanager
def one_thread() -> Iterator[None]:
    """The same for a while, in a notebook or on a cluster. It reaches the libraries now loaded."""
    from threadpoolctl import threadpool_limits

    torch = sys.modules.get("torch")
    before = torch.get_num_threads() if torch else 0
    try:
        if torch:
            torch.set_num_threads(1)
        with threadpool_limits(1):
            yield
    finally:
        if torch:
            torch.set_num_threads(before)
