"""The resources, as environment variables configure them."""

import os
from collections.abc import Collection
from typing import Any

from nba_shots_dag.defs.launchpad import SettingsConfig
from nba_shots_dag.defs.resources import ExecutorResource, GpuResource, ProjectResource
from nba_shots_dag.defs.tracker import TrackerResource
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.threads import workers_asked_for

MANUAL_VARIABLE = "NBA_SHOTS_MANUAL"
STARTED_VARIABLE = "NBA_SHOTS_UI_STARTED"
MLFLOW_LINK_VARIABLE = "NBA_SHOTS_MLFLOW_LINK"


def resources_for(project: Project | None = None, seasons: Collection[str] = ()) -> dict[str, Any]:
    """The command names a `project`, whose settings it has saved. Dagster's own tools do not."""
    return {
        "project": _resource_of(project, seasons) if project else ProjectResource(),
        "executor": ExecutorResource(
            processes=workers_asked_for(), **_set(dask_scheduler="NBA_SHOTS_DASK")
        ),
        "gpu": GpuResource(**_set(device="NBA_SHOTS_DEVICE")),
        "tracker": TrackerResource(**_set(uri="NBA_SHOTS_MLFLOW", link=MLFLOW_LINK_VARIABLE)),
    }


def _resource_of(project: Project, seasons: Collection[str]) -> ProjectResource:
    return ProjectResource(
        home=str(project.home.root),
        data=str(project.data),
        settings=SettingsConfig(sweep=project.settings.swept),
        redo=list(project.redo),
        retrain=project.retrain,
        seasons=list(seasons),
    )


def _set(**variables: str) -> dict[str, Any]:
    return {field: os.environ[name] for field, name in variables.items() if os.environ.get(name)}
