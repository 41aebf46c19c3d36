"""What Dagster loads."""

import os
from pathlib import Path

import dagster as dg

from nba_shots_dag.defs import automation
from nba_shots_dag.defs.environment import resources_for
from nba_shots_dag.defs.jobs import asset_definitions
from nba_shots_dag.home import DEFAULT_HOME, HOME_VARIABLE, Home
from nba_shots_dag.pipeline.project import DATA_VARIABLE

_home = Home(Path(os.environ.get(HOME_VARIABLE) or DEFAULT_HOME))
_data = os.environ.get(DATA_VARIABLE)

defs = dg.Definitions.merge(
    asset_definitions(resources_for(_home, Path(_data) if _data else None)),
    dg.Definitions(
        jobs=[automation.catch_up],
        sensors=[automation.register_files, automation.process_changes],
        schedules=[automation.nightly_catch_up, automation.weekly_retrain],
    ),
)
