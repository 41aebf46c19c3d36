"""Where the pipeline reads and writes, and what it runs on."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Self

import dagster as dg
from pydantic import Field, PrivateAttr

from nba_shots_dag.defs.instance import alive, fail_killed_runs
from nba_shots_dag.defs.launchpad import SettingsConfig
from nba_shots_dag.errors import NbaShotsError, require_setting
from nba_shots_dag.home import DEFAULT_HOME, HOME_VARIABLE, Home, default_home, holding
from nba_shots_dag.jobs import Job, Result
from nba_shots_dag.pipeline import workers
from nba_shots_dag.pipeline.project import DATA_VARIABLE, Project, data_folder, last_settings
from nba_shots_dag.pipeline.stages import all_stages

CHANGES_TAG = "changed"


@contextmanager
def failing_plainly() -> Iterator[None]:
    """An error meant for users fails the step with its message."""
    try:
        yield
    except (NbaShotsError, workers.WorkerError, OSError) as error:
        raise dg.Failure(str(error)) from error


class ProjectResource(dg.ConfigurableResource):
    """The home, the data folder and the settings, and what this run is asked to do with them."""

    home: str = Field(default="", description=f"Empty means {HOME_VARIABLE}, or ./{DEFAULT_HOME}.")
    data: str = Field(
        default="",
        description=f"Becomes the home's data folder. Empty means {DATA_VARIABLE} or the last.",
    )
    settings: SettingsConfig | None = Field(  # type: ignore[valid-type]
        default=None, description="Changes to the home's settings. They last until changed again."
    )
    redo: list[str] = Field(default=[], description="Assets of this run to compute even if fresh.")
    retrain: bool = Field(
        default=False, description="Train on the games that have come since the last model."
    )
    seasons: list[str] = Field(
        default=[], description="The seasons whose tables catch_up reads. Empty means all."
    )
    _begun: Project = PrivateAttr()

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        """Begin the run, and show that it is alive for as long as it is. A sensor has no run."""
        if context.run is None or context.instance is None or context.log is None:
            yield self
            return
        with failing_plainly():
            self._begun = self._asked_for()
            changes = self._begun.begin()
        for change in changes:
            context.log.warning("Changed for this and later runs: %s", change)
        if changes:
            context.instance.add_run_tags(context.run.run_id, {CHANGES_TAG: "; ".join(changes)})
        with alive(self._begun.home, context.run.run_id):
            fail_killed_runs(context.instance, self._begun.home)
            yield self

    def chosen_home(self) -> Home:
        return Home(Path(self.home or default_home()))

    def chosen_data(self) -> Path:
        named = self.data or os.environ.get(DATA_VARIABLE)
        return data_folder(self.chosen_home(), Path(named) if named else None)

    def current(self) -> Project:
        """The run's project with the home's settings of now, which a later run may have changed."""
        sweep = {"sweep": self._begun.settings.swept}
        return replace(self._begun, settings=last_settings(self._begun.home).with_changes(sweep))

    def _asked_for(self) -> Project:
        names = [stage.name for stage in all_stages()]
        for name in self.redo:
            require_setting(name in names, f"redo has {name!r}; choose from {', '.join(names)}.")
        home, changes = self.chosen_home(), self.model_dump(exclude_none=True).get("settings", {})
        settings = last_settings(home).with_changes(changes)
        return Project(home, self.chosen_data(), settings, self.redo, self.retrain)


class ExecutorResource(dg.ConfigurableResource):
    """Runs the per-game work and the independent fits."""

    processes: int = Field(default=0, ge=0, description="Local workers. 0 means one per core.")
    dask_scheduler: str = Field(
        default="", description="Such as tcp://scheduler:8786. Its workers must share the home."
    )

    def map_jobs(self, work: Callable[[Job], Result], jobs: Iterable[Job], /) -> Iterator[Result]:
        jobs = list(jobs)
        if self.dask_scheduler:
            results = workers.map_on_cluster(work, jobs, self.dask_scheduler)
        else:
            results = workers.map_locally(work, jobs, self.processes)
        return workers.counted(results, len(jobs))


class GpuResource(dg.ConfigurableResource):
    """Picks CUDA, MPS or the CPU, and lets one training job at a time hold a GPU."""

    device: str = Field(default="auto", description="auto, cpu, mps, cuda or such as cuda:1.")

    def name(self) -> str:
        if self.device != "auto":
            return self.device
        from nba_shots_dag.model.devices import best_device

        return best_device()

    @contextmanager
    def hold(self) -> Iterator[str]:
        """Yield the device. The lock spans homes, and unlike a pool's slot it dies with its run."""
        device = self.name()
        card = device.removesuffix(":0").replace(":", "-")
        user = "" if sys.platform == "win32" else os.getuid()  # Windows has a folder for each.
        lock_file = Path(tempfile.gettempdir()) / f"nba-shots-{user}-{card}.lock"
        with nullcontext() if device == "cpu" else holding(lock_file, f"the GPU ({device})"):
            yield device
