"""A stage's results as Dagster's events, so that its UI shows what the home holds."""

import json
from collections.abc import Collection, Iterator
from typing import Any

import dagster as dg
import pandas as pd

from nba_shots_dag.defs.tracker import TrackerResource
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.stage import WHOLE_HOME, Grain, Stage
from nba_shots_dag.storage.store import Output
from nba_shots_dag.warehouse.schema import VECTOR

PREVIEW_ROWS = 5
MOST_FAULTS_SHOWN = 200
VERSION_TAG = "dagster/data_version"


def untold(
    instance: dg.DagsterInstance, progress: Progress, stage: Stage, keys: Collection[str]
) -> list[str]:
    """The results that Dagster has not heard of, as after a kill or a wipe."""
    asset, results = dg.AssetKey(stage.name), progress.results(stage)
    if stage.grain != Grain.HOME:
        known = instance.event_log_storage.get_latest_tags_by_partition(
            asset, dg.DagsterEventType.ASSET_MATERIALIZATION, [VERSION_TAG]
        )
        told = {key: tags[VERSION_TAG] for key, tags in known.items()}
    else:  # It must also come after its parents, or Dagster would call it stale.
        latest = _latest(instance, [stage, *stage.parents])
        own, told = latest.get(stage.name), {}
        if own and own.storage_id == max(record.storage_id for record in latest.values()):
            told[WHOLE_HOME] = _version(own)
    return [key for key in keys if key in results and told.get(key) != results[key].digest]


def materialisations(
    instance: dg.DagsterInstance,
    progress: Progress,
    stage: Stage,
    keys: Collection[str],
    redone: Collection[str],
    tracker: TrackerResource,
) -> Iterator[dg.AssetMaterialization]:
    """Left to itself, Dagster would give a whole range of partitions one data version."""
    parents = _latest(instance, stage.parents) if keys and stage.parents else {}
    for key in keys:
        if (output := progress.result(stage, key)) is None:
            continue
        tags = {
            VERSION_TAG: output.digest,
            "dagster/data_version_is_user_provided": "true",
            "dagster/code_version": str(stage.version),
        }
        for parent in stage.parents:
            latest = parents.get(parent.name)
            own = progress.result(parent, key) if key else None
            version = own.digest if own else latest and _version(latest)
            tags[f"dagster/input_data_version/{parent.name}"] = version or "INITIAL"
            tags[f"dagster/input_event_pointer/{parent.name}"] = str(
                latest.storage_id if latest else "NULL"
            )
        shown = {"redone": key in redone, **_metadata(progress, stage, key, output)}
        shown |= tracker.links(progress.project.home, output.facts)
        yield dg.AssetMaterialization(stage.name, None, shown, key or None, tags)


def check_evaluations(
    instance: dg.DagsterInstance, progress: Progress, stage: Stage
) -> Iterator[dg.AssetCheckEvaluation]:
    """A failed check stops nothing: what must not be published, its stage has rejected."""
    for name in stage.checks:
        faults = list(progress.faults(stage, name))
        lacking = progress.result(stage) if stage.grain == Grain.HOME else None
        if lacking and lacking.unusable and not faults:
            continue  # Nothing was checked, so it neither passed nor failed.
        yield dg.AssetCheckEvaluation(
            dg.AssetKey(stage.name),
            name,
            passed=not faults,
            description=f"{len(faults)} fault(s). {faults[0]}" if faults else None,
            metadata={"faults": _table(pd.DataFrame({"fault": faults[:MOST_FAULTS_SHOWN]}))},
            severity=dg.AssetCheckSeverity.WARN,
        )


def _metadata(progress: Progress, stage: Stage, key: str, output: Output) -> dict[str, Any]:
    home = progress.project.home
    status = next((name for name in ("rejected", "skipped", "kept") if name in output.facts), "ok")
    shown: dict[str, Any] = {"status": status}
    for name, fact in output.facts.items():
        if name.startswith("_") or name == "faults" or fact in ([], None):
            continue
        if isinstance(fact, list):
            shown[name] = _table(pd.DataFrame(fact).rename(columns={0: name}))
        else:
            shown |= (
                fact if isinstance(fact, dict) else {"reason" if name == status else name: fact}
            )
    if output.unusable:
        return shown
    shown["files"] = dg.MetadataValue.path(stage.page_path(home, key) or output.folder)
    if stage.preview:
        shown["preview"] = _table(stage.preview(home, progress.project.settings, key))
    elif stage.tables and (table := stage.tables[0]).among([output.folder]):
        plain = [column.name for column in table.columns if column.type != VECTOR]
        shown["preview"] = _table(
            table.read_arrow(output.folder)[:PREVIEW_ROWS].select(plain).to_pandas()
        )
    return shown


def _table(rows: pd.DataFrame) -> dg.MetadataValue:
    """Unlike Markdown, a table shows users' text as it is."""
    records = json.loads(rows.to_json(orient="records", double_precision=4, date_format="iso"))
    return dg.MetadataValue.table(
        [
            dg.TableRecord({name: str(v) if isinstance(v, list) else v for name, v in row.items()})
            for row in records
        ],
        dg.TableSchema([dg.TableColumn(name) for name in rows.columns]),
    )


def _latest(
    instance: dg.DagsterInstance, stages: Collection[Stage]
) -> dict[str, dg.EventLogRecord]:
    """The last materialisation of those that have one, by name."""
    records = instance.get_asset_records([dg.AssetKey(stage.name) for stage in stages])
    return {
        record.asset_entry.asset_key.to_user_string(): last
        for record in records
        if (last := record.asset_entry.last_materialization_record)
    }


def _version(record: dg.EventLogRecord) -> str:
    tags = record.asset_materialization.tags if record.asset_materialization else None
    return (tags or {}).get(VERSION_TAG, "")
