"""What Dagster loads."""

import dagster as dg

from nba_shots_dag.defs import automation
from nba_shots_dag.defs.environment import resources_for
from nba_shots_dag.defs.jobs import asset_definitions

defs = dg.Definitions.merge(
    asset_definitions(resources_for()),
    dg.Definitions(
        jobs=[automation.catch_up],
        sensors=[automation.register_files, automation.process_changes],
        schedules=[automation.nightly_catch_up, automation.weekly_retrain],
    ),
)
