"""The resources, as environment variables configure them."""

import os
from pathlib import Path
from typing import Any

from nba_shots_dag.defs.launchpad import SettingsConfig
from nba_shots_dag.defs.resources import ExecutorResource, GpuResource, ProjectResource
from nba_shots_dag.defs.tracker import TrackerResource
from nba_shots_dag.errors import require_setting
from nba_shots_dag.home import Home

MANUAL_VARIABLE = "NBA_SHOTS_MANUAL"
STARTED_VARIABLE = "NBA_SHOTS_UI_STARTED"
MLFLOW_LINK_VARIABLE = "NBA_SHOTS_MLFLOW_LINK"


def resources_for(
    home: Home | None = None, data: Path | None = None, changes: dict | None = None
) -> dict[str, Any]:
    workers = os.environ.get("NBA_SHOTS_WORKERS") or "0"
    require_setting(workers.isdecimal(), f"NBA_SHOTS_WORKERS is {workers!r}; give a whole number.")
    return {
        "project": ProjectResource(
            home=str(home.root) if home else "",
            data=str(data.absolute()) if data else "",
            settings=SettingsConfig(**changes) if changes else None,
        ),
        "executor": ExecutorResource(
            processes=int(workers), **_set(dask_scheduler="NBA_SHOTS_DASK")
        ),
        "gpu": GpuResource(**_set(device="NBA_SHOTS_DEVICE")),
        "tracker": TrackerResource(**_set(uri="NBA_SHOTS_MLFLOW", link=MLFLOW_LINK_VARIABLE)),
    }


def _set(**variables: str) -> dict[str, Any]:
    return {field: os.environ[name] for field, name in variables.items() if os.environ.get(name)}
