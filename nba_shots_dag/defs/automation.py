"""What keeps a home up to date while nobody watches."""

import json
import os

import dagster as dg

from nba_shots_dag.defs.catch_up import CatchUp, register_partitions
from nba_shots_dag.defs.environment import MANUAL_VARIABLE, STARTED_VARIABLE
from nba_shots_dag.defs.instance import fail_killed_runs
from nba_shots_dag.defs.model import TrainingConfig
from nba_shots_dag.defs.resources import ExecutorResource, GpuResource, ProjectResource
from nba_shots_dag.defs.tracker import TrackerResource
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.pipeline.origins import require_input, survey
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.storage.catalog import folder_state
from nba_shots_dag.storage.store import fingerprint

# Files count as copied once nothing in the folder has changed from one look to the next.
LOOK_EVERY_S = 15
_STATUS = "STOPPED" if os.environ.get(MANUAL_VARIABLE) else "RUNNING"


@dg.op
def materialise_stale(
    context: dg.OpExecutionContext,
    config: TrainingConfig,
    project: ProjectResource,
    executor: ExecutorResource,
    gpu: GpuResource,
    tracker: TrackerResource,
) -> None:
    resources = {"project": project, "executor": executor, "gpu": gpu, "tracker": tracker}
    with project.open():
        work = CatchUp(context.instance, resources, retrain=config.retrain)
        work.run()
    context.log.info("Redone: %s", work.redone or "nothing")


@dg.job(executor_def=dg.in_process_executor)
def catch_up() -> None:
    """What `nba-shots run` does: every new or stale game and season, through to the warehouse."""
    materialise_stale()


@dg.sensor(minimum_interval_seconds=LOOK_EVERY_S, default_status=dg.DefaultSensorStatus.RUNNING)
def register_files(context: dg.SensorEvaluationContext, project: ProjectResource) -> dg.SkipReason:
    """Keeps a partition for each game and season in the data folder, and clears killed runs."""
    try:
        loaded = project.load()
        require_input(loaded.data)
        loaded.home.create()
    except NbaShotsError as error:
        return dg.SkipReason(str(error))
    fail_killed_runs(context.instance, loaded.home)
    if not _still_looks(context, loaded):
        return dg.SkipReason("Waiting until the data folder stands still.")
    holdings = survey(loaded)
    register_partitions(context.instance, holdings)
    return dg.SkipReason(", ".join(f"{len(h.origins)} {kind}" for kind, h in holdings.items()))


@dg.sensor(
    job=catch_up,
    minimum_interval_seconds=LOOK_EVERY_S,
    default_status=dg.DefaultSensorStatus[_STATUS],
)
def process_changes(
    context: dg.SensorEvaluationContext, project: ProjectResource
) -> dg.RunRequest | dg.SkipReason:
    """Catches up once after each change to the data folder or to the home's settings."""
    try:
        loaded = project.load()
        require_input(loaded.data)
    except NbaShotsError as error:
        return dg.SkipReason(str(error))
    # Not a run key: those never repeat, and a setting may well be changed back.
    if _still_looks(context, loaded) == 1:
        return dg.RunRequest()
    return dg.SkipReason("Nothing has changed, or files are still being copied.")


def _still_looks(context: dg.SensorEvaluationContext, project: Project) -> int:
    """For how many looks in a row the inputs have stood still."""
    # A new start of the UI counts as a change, since stopping it may have cut a run short.
    started = os.environ.get(STARTED_VARIABLE)
    state = fingerprint(folder_state(project.data), project.settings, started)
    last_state, looks = json.loads(context.cursor or "[null, 0]")
    looks = looks + 1 if state == last_state else 0
    context.update_cursor(json.dumps([state, looks]))
    return looks


nightly_catch_up = dg.ScheduleDefinition(
    name="nightly_catch_up",
    description="Backfills and scores whatever is missing or stale, such as after a failed run.",
    job=catch_up,
    cron_schedule="0 9 * * *",
    execution_timezone="UTC",  # Night in every arena, after the last game has ended.
    default_status=dg.DefaultScheduleStatus[_STATUS],
)

weekly_retrain = dg.ScheduleDefinition(
    name="weekly_retrain",
    description="Trains a challenger, if the games have changed since the last model.",
    job=catch_up,
    cron_schedule="0 10 * * 1",
    execution_timezone="UTC",
    run_config={"ops": {"materialise_stale": {"config": {"retrain": True}}}},
    default_status=dg.DefaultScheduleStatus[_STATUS],
)
