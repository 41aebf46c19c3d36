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
    instance: dg.DagsterInstance, progress: Progress, stage: Stage, keys: Collection[str]
) -> None:
    """Show the partitions that hold no usable result as failed.

    Raising would fail their whole range, and leaving them out would keep a backfill from reaching
    the model. So they are materialised, and then planned by a run that fails: that is the only
    thing that Dagster calls a failed partition.
    """
    results = {key: progress.result(stage, key) for key in keys if key}
    reasons = {
        key: output.unusable for key, output in results.items() if output and output.unusable
    }
    if not reasons:
        return
    run = dg.DagsterRun(REJECTIONS_JOB, str(uuid.uuid4()), tags={"asset": stage.name})
    instance.add_run(run)
    for key in reasons:
        planned = AssetMaterializationPlannedData(dg.AssetKey(stage.name), key)
        event = dg.DagsterEvent.build_asset_materialization_planned_event(
            run.job_name, stage.name, planned
        )
        instance.report_dagster_event(event, run.run_id)
    instance.report_run_failed(run, "\n".join(f"{key}: {why}" for key, why in reasons.items()))
