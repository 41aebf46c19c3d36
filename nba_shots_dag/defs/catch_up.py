"""The job that materialises all that is stale, for the command, the sensor and the schedules.

Games and seasons cannot share a run of assets, so it has one plain step for each stage.
"""

from collections.abc import Iterator

import dagster as dg

from nba_shots_dag.defs.events import untold
from nba_shots_dag.defs.steps import RESOURCES, open_step
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.stage import Grain, Stage
from nba_shots_dag.storage.tracker_queue import tracker_is_behind


def catch_up_job(stages: list[Stage]) -> dg.JobDefinition:
    by_name = {stage.name: stage for stage in stages}

    @dg.op(
        ins={"after": dg.In(dg.Nothing)}, out=dg.Out(dg.Nothing), required_resource_keys=RESOURCES
    )
    def materialise_stale(context: dg.OpExecutionContext) -> Iterator:
        stage, seasons = by_name[context.op_handle.name], context.resources.project.seasons
        chosen = seasons if seasons and stage.grain == Grain.SEASON else None
        with open_step(context, stage, chosen if stage.reads_data else ()) as step:
            yield from step.run(stage, step.progress.keys(stage.grain), selected=False)
        # Otherwise "from failure" would repeat the failed steps, and not publish their results.
        if stage.closes_run and _has_a_failed_step(context):
            raise dg.Failure("It holds all that could be finished, but an earlier step failed.")
        yield dg.Output(None)

    @dg.job(executor_def=dg.in_process_executor)
    def catch_up() -> None:
        """What `nba-shots run` does: all that is new or stale, through to the warehouse."""
        done: dict[Stage, object] = {}
        for place, stage in enumerate(stages):
            # The warehouse has no inputs, so no failure stops it. Its priority puts it last.
            step = materialise_stale.alias(stage.name).tag({"dagster/priority": str(-place)})
            inputs = [done[parent] for parent in stage.inputs]
            done[stage] = step(after=inputs) if inputs else step()

    return catch_up


def is_caught_up(instance: dg.DagsterInstance, progress: Progress, stages: list[Stage]) -> bool:
    """Whether a run of these stages would change nothing, in the home or in Dagster."""
    return not tracker_is_behind(progress.project.home) and not any(
        progress.project.forces(stage)
        or progress.has_work(stage)
        or untold(instance, progress, stage, progress.keys(stage.grain))
        for stage in stages
    )


def _has_a_failed_step(context: dg.OpExecutionContext) -> bool:
    return bool(context.instance.all_logs(context.run_id, dg.DagsterEventType.STEP_FAILURE))
