"""The games and seasons that assets are partitioned by."""

import uuid
from collections.abc import Collection

import dagster as dg
from dagster._core.events import AssetMaterializationPlannedData

from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.stage import Grain, Stage

PARTITIONS = {
    grain: dg.DynamicPartitionsDefinition(name=grain.value) for grain in (Grain.GAME, Grain.SEASON)
}
REJECTIONS_JOB = "rejected_input"


def register_partitions(instance: dg.DagsterInstance, grain: Grain, keys: Collection[str]) -> None:
    known = set(instance.get_dynamic_partitions(grain.value))
    if new := [key for key in keys if key not in known]:
        instance.add_dynamic_partitions(grain.value, new)
    for gone in known.difference(keys):
        instance.delete_dynamic_partition(grain.value, gone)


def mark_failed(
    context: dg.OpExecutionContext, progress: Progress, stage: Stage, keys: Collection[str]
) -> None:
    """Show the partitions that hold no usable result as failed.

    Raising would fail their whole range, and leaving them out would keep a backfill from reaching
    the model. So they are materialised, and then planned by a second run that has failed:
    nothing else is a failed partition to Dagster.
    """
    results = {key: progress.result(stage, key) for key in keys if key}
    reasons = {
        key: output.unusable for key, output in results.items() if output and output.unusable
    }
    instance, run_id = context.instance, str(uuid.uuid5(uuid.NAMESPACE_OID, context.run_id))
    if reasons and not instance.has_run(run_id):
        run = instance.add_run(dg.DagsterRun(REJECTIONS_JOB, run_id, tags={"of": context.run_id}))
        instance.report_run_failed(run, "These partitions' input cannot be used.")
    for key, reason in reasons.items():
        planned = dg.DagsterEvent(
            dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED.value,
            REJECTIONS_JOB,
            event_specific_data=AssetMaterializationPlannedData(dg.AssetKey(stage.name), key),
            message=f"{stage.name} of {key}: {reason}",
        )
        instance.report_dagster_event(planned, run_id)
