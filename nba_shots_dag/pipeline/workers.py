"""Independent jobs spread over local processes or a Dask cluster."""

import logging
import multiprocessing
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from typing import Any

from nba_shots_dag.jobs import Job, Result
from nba_shots_dag.threads import WORKERS_VARIABLE, collect_garbage_seldom, worker_count

CLUSTER_WAIT_S = 120
LOG_EVERY_S = 30

progress = logging.getLogger("nba_shots_dag.progress")


class WorkerError(RuntimeError):
    """The machines failed, not the input, so no game may be rejected for it."""


def counted(results: Iterable[Result], total: int) -> Iterator[Result]:
    """Pass results on, telling whoever shows progress how many have come and how long is left.

    Now and then it says so at the level that a log keeps.
    """
    started_s = logged_s = time.monotonic()
    progress.debug("%d of %d", 0, total)
    for done, result in enumerate(results, 1):
        now_s, level = time.monotonic(), logging.DEBUG
        if done < total and now_s - logged_s >= LOG_EVERY_S:
            logged_s, level = now_s, logging.INFO
        # Until each worker has finished a job, the others' work does not show in the count.
        left_s = (now_s - started_s) * (total - done) / max(done, min(worker_count(), total))
        left = f"{left_s / 60:.0f} min" if left_s > 90 else f"{left_s:.0f} s"
        progress.log(level, f"%d of %d, about {left} left", done, total)
        yield result


def map_here(work: Callable[[Job], Result], jobs: Iterable[Job], /) -> Iterator[Result]:
    jobs = list(jobs)
    return counted(map(work, jobs), len(jobs))


def map_locally(
    work: Callable[[Job], Result], jobs: Iterable[Job], /, processes: int = 0
) -> Iterator[Result]:
    """Run on `processes` workers, or else on `worker_count`. Workers outlive a call, for speed."""
    import joblib

    jobs, processes = list(jobs), processes or worker_count()
    if len(jobs) < 2 or processes == 1:
        yield from map(work, jobs)
        return
    parallel = joblib.Parallel(
        processes,
        return_as="generator",
        batch_size=1,
        mmap_mode="c",  # Workers share large arrays, and may write to their own copy.
        initializer=_start_worker,
        initargs=(os.getpid(),),
    )
    try:
        yield from parallel(joblib.delayed(work)(job) for job in jobs)
    except BrokenExecutor as error:
        raise WorkerError(
            "A worker process was killed, perhaps for lack of memory. Run again to go on from "
            f"here; {WORKERS_VARIABLE}=1 uses less memory."
        ) from error


def map_on_cluster(
    work: Callable[[Job], Result], jobs: list[Job], scheduler: str
) -> Iterator[Result]:
    """Run on Dask, which gives a lost worker's jobs to the others."""
    from distributed import Client

    if not jobs:
        return
    try:
        client = Client(scheduler, set_as_default=False)
    except OSError as error:
        raise WorkerError(
            f"No Dask scheduler answers at {scheduler}. Start it, or unset NBA_SHOTS_DASK."
        ) from error
    with client:
        # `work` may carry every graph, so it is sent once: as a task, which outlives any worker.
        shared = client.submit(_Sealed(work).open, pure=False)
        futures = [client.submit(_Sealed(job).pass_to, shared, pure=False) for job in jobs]
        for future in futures:
            while not future.done():
                client.wait_for_workers(1, timeout=CLUSTER_WAIT_S)
                time.sleep(0.05)
            yield future.result()


@dataclass(frozen=True)
class _Sealed:
    """Dask would look inside a plain argument, and read its tuples as tasks."""

    content: Any

    def open(self) -> Any:
        return self.content

    def pass_to(self, work: Callable[[Any], Any]) -> Any:
        return work(self.content)


def _start_worker(parent: int) -> None:
    from joblib.externals.loky import process_executor

    # joblib replaces a worker that has grown by 300 MB. Importing torch does that, and the new
    # worker would spend five seconds on importing it again. No public setting moves the limit.
    process_executor._MAX_MEMORY_LEAK_SIZE = 2_000_000_000
    collect_garbage_seldom()
    warnings.simplefilter("ignore", FutureWarning)  # As the command does.
    threading.Thread(target=_die_with, args=[parent], daemon=True).start()


def _die_with(parent: int) -> None:
    """Keep the workers of a killed run from writing on without the home's lock."""
    # On Windows an orphan keeps its parent's id, and only there does joblib pass a handle on it.
    if sys.platform == "win32" and (run := multiprocessing.parent_process()):
        run.join()
    else:
        while os.getppid() == parent:
            time.sleep(0.1)
    os._exit(1)
