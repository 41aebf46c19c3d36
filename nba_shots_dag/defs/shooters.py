"""The assets of the 3-point rating: five partitioned by season, and one across the seasons."""

from collections.abc import Callable
from typing import Any

import dagster as dg

from nba_shots_dag.defs.metadata import column_schema, preview
from nba_shots_dag.defs.partitions import season_ranges, seasons
from nba_shots_dag.defs.resources import ExecutorResource, ProjectResource
from nba_shots_dag.defs.tracker import TrackerResource
from nba_shots_dag.home import Home
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.season_trends import TRENDS_VERSION, run_trends
from nba_shots_dag.pipeline.seasons import (
    STAGES,
    is_usable,
    run_stage,
    stage_output,
    stored_seasons,
)
from nba_shots_dag.reports.shooter_pages import TRENDS_PAGE, season_page
from nba_shots_dag.shooters.checks import SHARE_TOLERANCE
from nba_shots_dag.storage.store import Facts, Output
from nba_shots_dag.warehouse.tables import shooters as tables

GROUP = "shooters"
WARN, ERROR = dg.AssetCheckSeverity.WARN, dg.AssetCheckSeverity.ERROR
CHECKS: dict[str, dict[str, tuple[str, dg.AssetCheckSeverity]]] = {
    "player_metrics": {"tables_usable": ("No season's tables have been rejected.", WARN)},
    "three_point_rating": {"enough_players": ("Every season has enough qualifying players.", WARN)},
    "quantile_models": {
        "r_hat": ("No coefficient's R-hat is above max_r_hat (1.01).", ERROR),
        "effective_sample_size": ("Every coefficient reaches target_ess (1,000).", ERROR),
    },
    "rating_validation": {
        "quantiles_hold": (f"Unseen players' shares are within {SHARE_TOLERANCE} of each τ.", WARN),
        "beats_unpenalised": ("The pinball loss beats unpenalised regression at every τ.", WARN),
    },
    "shooter_report": {},
}


def _season_asset(stage: str, **options: Any) -> Callable[..., dg.AssetsDefinition]:
    return dg.asset(
        group_name=GROUP,
        deps=STAGES[stage].inputs,
        partitions_def=seasons,
        backfill_policy=season_ranges,
        code_version=STAGES[stage].version,
        check_specs=[
            dg.AssetCheckSpec(name, asset=stage, description=description)
            for name, (description, _) in CHECKS[stage].items()
        ],
        **options,
    )


@_season_asset("player_metrics", kinds={"parquet"}, metadata=column_schema(tables.PLAYER_SEASONS))
def player_metrics(
    context: dg.AssetExecutionContext, project: ProjectResource
) -> dg.MaterializeResult:
    """One row per player of a season: the sixteen metrics and the controls, joined by player id."""
    with project.open() as opened:
        _run(context, opened, "player_metrics")
        return _checked(opened.home, "player_metrics")


@_season_asset(
    "three_point_rating", kinds={"parquet"}, metadata=column_schema(tables.PLAYER_METRICS)
)
def three_point_rating(
    context: dg.AssetExecutionContext, project: ProjectResource
) -> dg.MaterializeResult:
    """One row per qualifying player, with his rating and no gaps; the others, with the reason."""
    with project.open() as opened:
        for season, output in _run(context, opened, "three_point_rating").items():
            best = tables.PLAYER_METRICS.read(output.folder)[["player_name", "three_point_rating"]]
            context.add_asset_metadata({"best": preview(best)}, partition_key=season)
        return _checked(opened.home, "three_point_rating")


@_season_asset(
    "quantile_models", kinds={"python", "mlflow"}, metadata=column_schema(tables.COEFFICIENTS)
)
def quantile_models(
    context: dg.AssetExecutionContext,
    project: ProjectResource,
    executor: ExecutorResource,
    tracker: TrackerResource,
) -> dg.MaterializeResult:
    """One posterior per quantile and one for the mean, and one row per coefficient of each."""
    with project.open() as opened:
        outputs = _run(context, opened, "quantile_models", executor.map_jobs)
        tracker.send_queued(opened.home)
        for season, output in outputs.items():
            links = tracker.links(opened.home, output.facts["runs"])
            shown = {"posteriors": dg.MetadataValue.path(output.folder), **links}
            context.add_asset_metadata(shown, partition_key=season)
        return _checked(opened.home, "quantile_models")


@_season_asset(
    "rating_validation", kinds={"python"}, metadata=column_schema(tables.RATING_PREDICTIONS)
)
def rating_validation(
    context: dg.AssetExecutionContext, project: ProjectResource, executor: ExecutorResource
) -> dg.MaterializeResult:
    """One held-out quantile per player, model and τ; their scores; and the promising players."""
    with project.open() as opened:
        for season, output in _run(context, opened, "rating_validation", executor.map_jobs).items():
            scores = tables.RATING_SCORES.read(output.folder)
            shown = {"scores": preview(scores, len(scores))}
            context.add_asset_metadata(shown, partition_key=season)
        return _checked(opened.home, "rating_validation")


@_season_asset("shooter_report")
def shooter_report(context: dg.AssetExecutionContext, project: ProjectResource) -> None:
    """One page per season, for a general manager."""
    with project.open() as opened:
        for season in _run(context, opened, "shooter_report"):
            page = dg.MetadataValue.path(opened.home.reports / season_page(season))
            context.add_asset_metadata({"page": page}, partition_key=season)


@dg.asset(
    group_name=GROUP,
    deps=[quantile_models, rating_validation],
    code_version=TRENDS_VERSION,
    metadata=column_schema(tables.EFFECT_STABILITY),
)
def season_trends(project: ProjectResource) -> dg.MaterializeResult:
    """Which effects hold from season to season, and how well each season predicts the next."""
    with project.open() as opened:
        compared = run_trends(opened).facts["seasons"]
        page = dg.MetadataValue.path(opened.home.reports / TRENDS_PAGE)
        return dg.MaterializeResult(metadata={"seasons": ", ".join(compared), "page": page})


def _run(
    context: dg.AssetExecutionContext, project: Project, stage: str, map_jobs: MapJobs = map
) -> dict[str, Output]:
    """Run the stage for each partition, give each its status, and return the usable results."""
    usable = {}
    for season in context.partition_keys:
        output = run_stage(project, season, stage, map_jobs)
        if output is None:
            shown: Facts = {"status": "left as it is: what this stage draws on is not there"}
        elif is_usable(output):
            figures = {n: v for n, v in output.facts.items() if isinstance(v, int | float)}
            shown, usable[season] = {"status": "ok", **figures}, output
        else:
            [(status, reason)] = output.facts.items()
            shown = {"status": status, "reason": reason}
            context.log.warning("Season %s is %s: %s", season, status, reason)
        context.add_asset_metadata(shown, partition_key=season)
    return usable


def _checked(home: Home, stage: str) -> dg.MaterializeResult:
    """A check belongs to the whole asset, so it speaks of every season in the home."""
    outputs = {season: stage_output(home, season, stage) for season in stored_seasons(home)}
    results = []
    for name, (_, severity) in CHECKS[stage].items():
        faults = {
            season: fault
            for season, output in outputs.items()
            if output and (fault := _fault(output.facts, name))
        }
        results.append(
            dg.AssetCheckResult(
                check_name=name, passed=not faults, severity=severity, metadata=faults
            )
        )
    return dg.MaterializeResult(check_results=results)


def _fault(facts: Facts, check: str) -> str:
    return facts.get("rejected") or " ".join(facts.get("faults", {}).get(check, []))
