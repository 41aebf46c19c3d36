"""What keeps a home up to date while nobody watches."""

import json
import os

import dagster as dg

from nba_shots_dag.defs.environment import MANUAL_VARIABLE, STARTED_VARIABLE
from nba_shots_dag.defs.instance import fail_killed_runs
from nba_shots_dag.defs.partitions import PARTITIONS, register_partitions
from nba_shots_dag.defs.resources import ProjectResource, failing_plainly
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.pipeline.project import last_settings
from nba_shots_dag.storage.catalog import folder_state, read_catalog
from nba_shots_dag.storage.origins import require_input, survey
from nba_shots_dag.storage.store import file_digest, fingerprint

# Files count as copied once nothing in the folder has changed from one look to the next.
LOOK_EVERY_S = 15
_STATUS = "STOPPED" if os.environ.get(MANUAL_VARIABLE) else "RUNNING"


@dg.sensor(minimum_interval_seconds=LOOK_EVERY_S, default_status=dg.DefaultSensorStatus.RUNNING)
def register_files(context: dg.SensorEvaluationContext, project: ProjectResource) -> dg.SkipReason:
    """Keeps a partition for each game and season in the data folder, and clears killed runs."""
    home = project.chosen_home()
    fail_killed_runs(context.instance, home)
    try:
        data = project.chosen_data()
        if not _still_looks(context, folder_state(data)):
            return dg.SkipReason("Waiting until the data folder stands still.")
        catalog = read_catalog(home, data)
        held = {grain: survey(home, data, catalog, grain).origins for grain in PARTITIONS}
    except NbaShotsError as error:
        return dg.SkipReason(str(error))
    for grain, keys in held.items():
        register_partitions(context.instance, grain, keys)
    return dg.SkipReason(", ".join(f"{len(keys)} {grain}" for grain, keys in held.items()))


@dg.sensor(
    job_name="catch_up",
    minimum_interval_seconds=LOOK_EVERY_S,
    default_status=dg.DefaultSensorStatus[_STATUS],
)
def process_changes(
    context: dg.SensorEvaluationContext, project: ProjectResource
) -> dg.RunRequest | dg.SkipReason:
    """Catches up once after each change to the data folder or to the home's settings."""
    home = project.chosen_home()
    try:
        data = project.chosen_data()
        settings = home.settings_file.exists() and file_digest(home.settings_file)
        # A new start of the UI counts as a change, since stopping it may have cut a run short.
        # It is no run key: those never repeat, and a setting may well be changed back.
        looks = _still_looks(
            context, folder_state(data), settings, os.environ.get(STARTED_VARIABLE)
        )
        if looks == 1:
            require_input(data, read_catalog(home, data))
            return dg.RunRequest()
    except NbaShotsError as error:
        return dg.SkipReason(str(error))
    if looks:  # A mistake in the settings has failed that run, and fails each tick until mended.
        with failing_plainly():
            last_settings(home)
    return dg.SkipReason("Nothing has changed, or files are still being copied.")


def _still_looks(context: dg.SensorEvaluationContext, *inputs: object) -> int:
    """For how many looks in a row the inputs have stood still."""
    last_state, looks = json.loads(context.cursor or "[null, 0]")
    looks = looks + 1 if fingerprint(inputs) == last_state else 0
    context.update_cursor(json.dumps([fingerprint(inputs), looks]))
    return looks


nightly_catch_up = dg.ScheduleDefinition(
    name="nightly_catch_up",
    description="Backfills and scores whatever is missing or stale, such as after a failed run.",
    job_name="catch_up",
    cron_schedule="0 9 * * *",
    execution_timezone="UTC",  # Night in every arena, after the last game has ended.
    default_status=dg.DefaultScheduleStatus[_STATUS],
)

weekly_retrain = dg.ScheduleDefinition(
    name="weekly_retrain",
    description="Trains a challenger, if the games have changed since the last model.",
    job_name="catch_up",
    cron_schedule="0 10 * * 1",
    execution_timezone="UTC",
    run_config={"resources": {"project": {"config": {"retrain": True}}}},
    default_status=dg.DefaultScheduleStatus[_STATUS],
)
