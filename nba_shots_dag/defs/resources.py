"""Where the pipeline reads and writes, and what it runs on."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Self

import dagster as dg
from pydantic import Field

from nba_shots_dag.defs.instance import alive
from nba_shots_dag.defs.launchpad import SettingsConfig
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.home import DEFAULT_HOME, HOME_VARIABLE, Home, holding
from nba_shots_dag.jobs import Job, Result
from nba_shots_dag.pipeline import workers
from nba_shots_dag.pipeline.origins import adopt
from nba_shots_dag.pipeline.project import DATA_VARIABLE, Project, load_project


class ProjectResource(dg.ConfigurableResource):
    """The home, the data folder and the settings."""

    home: str = Field(default="", description=f"Empty means {HOME_VARIABLE}, or ./{DEFAULT_HOME}.")
    data: str = Field(default="", description=f"Empty means {DATA_VARIABLE}, or the last one used.")
    settings: SettingsConfig | None = Field(  # type: ignore[valid-type]
        default=None, description="Changes to the home's settings, for this run alone."
    )

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        """Show that the run is alive for as long as it is. A sensor has no run."""
        if context.run is None:
            yield self
            return
        home = self._chosen_home()
        home.create()
        with alive(home, context.run.run_id):
            yield self

    def load(self) -> Project:
        """The project, for reading."""
        data = self.data or os.environ.get(DATA_VARIABLE)
        project = load_project(self._chosen_home(), Path(data) if data else None)
        changes = self.model_dump(exclude_none=True).get("settings", {})
        return replace(project, settings=project.settings.with_changes(changes))

    @contextmanager
    def open(self) -> Iterator[Project]:
        """The project, for writing. An error meant for users fails the step with its message."""
        try:
            project = self.load()
            project.home.create()
            with project.home.lock():
                workers.progress.info(dg.OpExecutionContext.get().op_def.name)
                adopt(project)
                yield project
        except (NbaShotsError, workers.WorkerError, OSError) as error:
            raise dg.Failure(str(error)) from error

    def _chosen_home(self) -> Home:
        return Home(Path(self.home or os.environ.get(HOME_VARIABLE) or DEFAULT_HOME))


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
        import torch

        accelerator = torch.accelerator.current_accelerator(check_available=True)
        return accelerator.type if accelerator and accelerator.type in ("cuda", "mps") else "cpu"

    @contextmanager
    def hold(self) -> Iterator[str]:
        """Yield the device. The lock spans homes, and unlike a pool's slot it dies with its run."""
        device = self.name()
        card = device.removesuffix(":0").replace(":", "-")
        lock_file = Path(tempfile.gettempdir()) / f"nba-shots-{os.getuid()}-{card}.lock"
        with nullcontext() if device == "cpu" else holding(lock_file, f"the GPU ({device})"):
            yield device
