"""The home's own Dagster instance, and clearing the runs that were killed on it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources

import dagster as dg
from filelock import FileLock, Timeout
from sqlalchemy.exc import DatabaseError

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home

# A run takes its lock as its resources start, a moment after Dagster calls it started.
_SLOWEST_START_S = 600


@contextmanager
def open_instance(home: Home) -> Iterator[dg.DagsterInstance]:
    """The instance under `dagster/`. A `dagster.yaml` already there is the user's to keep."""
    config = home.dagster / "dagster.yaml"
    if not config.exists():
        with replacing(config) as scratch:
            scratch.write_bytes(resources.files(__package__).joinpath(config.name).read_bytes())
    os.environ["DAGSTER_HOME"] = str(home.dagster)
    try:
        with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
            yield instance
    except DatabaseError as error:
        raise InputError(
            home.dagster,
            f"Dagster's store cannot be used ({error.orig})",
            "If the disk is full, make room; else delete this folder, which holds only run history",
        ) from error


@contextmanager
def alive(home: Home, run_id: str) -> Iterator[None]:
    lock_file = home.locks / f"{run_id}.run"
    try:
        with FileLock(lock_file):
            yield
    finally:
        lock_file.unlink(missing_ok=True)


def fail_killed_runs(instance: dg.DagsterInstance, home: Home) -> None:
    """A killed run stays "started" and would keep its place in the queue for ever."""
    going = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING])
    killed = [record for record in instance.get_run_records(going) if _is_dead(home, record)]
    for record in killed:
        instance.report_run_failed(record.dagster_run, "Its process was killed.")
        (home.locks / f"{record.dagster_run.run_id}.run").unlink(missing_ok=True)


def _is_dead(home: Home, record: dg.RunRecord) -> bool:
    lock_file = home.locks / f"{record.dagster_run.run_id}.run"
    if not lock_file.exists():
        return time.time() - (record.start_time or 0) > _SLOWEST_START_S
    try:
        with FileLock(lock_file, blocking=False):
            return True
    except Timeout:
        return False
