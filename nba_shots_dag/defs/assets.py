"""Dagster's assets, each made from a stage."""

import inspect
import warnings
from collections.abc import Iterator

import dagster as dg

from nba_shots_dag.defs.events import VERSION_TAG
from nba_shots_dag.defs.partitions import PARTITIONS
from nba_shots_dag.defs.steps import RESOURCES, open_step
from nba_shots_dag.pipeline.stage import WHOLE_HOME, Grain, Stage

# Backfill policies are in beta, which no user of the command can do anything about.
warnings.filterwarnings("ignore", ".*backfill_policy", dg.BetaWarning)

# A run costs seconds to start, so one run takes a range of games and spreads them over workers.
KEYS_PER_RUN = 128


def assets_of(stages: list[Stage], grain: Grain) -> list[dg.AssetsDefinition]:
    own = [stage for stage in stages if stage.grain == grain]
    return list(map(_whole_home, own)) if grain == Grain.HOME else [_partitioned(own, grain)]


def _partitioned(stages: list[Stage], grain: Grain) -> dg.AssetsDefinition:
    """They share one step: Dagster skips whatever follows a step that reports by partition."""

    @dg.multi_asset(
        name=f"stages_of_{grain}",
        specs=[_spec(stage) for stage in stages],
        check_specs=[check for stage in stages for check in _check_specs(stage)],
        partitions_def=PARTITIONS[grain],
        backfill_policy=dg.BackfillPolicy.multi_run(KEYS_PER_RUN),
        can_subset=True,
        required_resource_keys=RESOURCES,
    )
    def partitioned(context: dg.AssetExecutionContext) -> Iterator:
        checked = {check.asset_key for check in context.selected_asset_check_keys}
        with open_step(context.op_execution_context, stages[0], context.partition_keys) as step:
            for stage in stages:
                if dg.AssetKey(stage.name) in {*context.selected_asset_keys, *checked}:
                    yield from step.run(stage, step.progress.reread[grain])

    return partitioned


def _whole_home(stage: Stage) -> dg.AssetsDefinition:
    @dg.multi_asset(
        name=stage.name,
        specs=[_spec(stage)],
        check_specs=_check_specs(stage),
        can_subset=True,
        required_resource_keys=RESOURCES,
    )
    def whole_home(context: dg.AssetExecutionContext) -> Iterator:
        with open_step(context.op_execution_context, stage) as step:
            for event in step.run(stage, [WHOLE_HOME]):
                is_selected = event.asset_key in context.selected_asset_keys
                if isinstance(event, dg.AssetMaterialization) and is_selected:
                    version = dg.DataVersion((event.tags or {})[VERSION_TAG])
                    yield dg.MaterializeResult(metadata=event.metadata, data_version=version)
                else:
                    yield event
            if step.progress.result(stage) is None:  # A backfill would wait for it for ever.
                yield dg.MaterializeResult(metadata={"status": "The settings give it no work."})

    return whole_home


def _spec(stage: Stage) -> dg.AssetSpec:
    shown = [dg.TableColumn(c.name, c.type, c.comment) for t in stage.tables[:1] for c in t.columns]
    return dg.AssetSpec(
        stage.name,
        deps=[parent.name for parent in stage.parents],
        description=inspect.getdoc(stage.build),
        group_name=stage.branch,
        code_version=str(stage.version),
        kinds=set(stage.kinds),
        metadata={"dagster/column_schema": dg.TableSchema(shown)} if shown else {},
        skippable=True,
    )


def _check_specs(stage: Stage) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(name, asset=stage.name, description=description)
        for name, description in stage.checks.items()
    ]
