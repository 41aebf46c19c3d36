import operator
import os
import signal
import subprocess
import sys
from functools import partial
from unittest.mock import Mock

import psutil
import pytest

from nba_shots_dag.pipeline import workers
from nba_shots_dag.pipeline.workers import WorkerError, map_locally
from nba_shots_dag_tests.servers import has_ended, wait_until

KEEP_WORKERS_BUSY = """
import time
from nba_shots_dag.pipeline.workers import map_locally
for _ in map_locally(time.sleep, [0, 600, 600], 2):
    print("busy", flush=True)
"""


def test_a_killed_worker_fails_the_call_and_not_the_next():
    with pytest.raises(WorkerError, match="Run again"):
        list(map_locally(signal.raise_signal, [signal.SIGKILL] * 2, 2))
    assert list(map_locally(partial(pow, 2), list(range(9)), 2)) == [2**n for n in range(9)]
    assert os.getpid() not in map_locally(operator.call, [os.getpid] * 2, 2)


def test_workers_die_with_their_run():
    with subprocess.Popen([sys.executable, "-c", KEEP_WORKERS_BUSY], stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"busy\n"
        children = psutil.Process(run.pid).children()
        run.kill()
    assert len(children) >= 2
    wait_until(lambda: all(map(has_ended, children)), "the workers to end", seconds=60)


def test_on_windows_a_worker_waits_for_its_run_and_not_for_a_new_parent(monkeypatch):
    machine = Mock(platform="win32")
    for module in ("sys", "os", "multiprocessing"):
        monkeypatch.setattr(workers, module, machine)
    workers._die_with(1)
    called = [name for name, *_ in machine.mock_calls]
    assert called == ["parent_process", "parent_process().join", "_exit"]
