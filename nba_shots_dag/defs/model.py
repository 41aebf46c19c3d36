"""The assets that draw on all games."""

import dagster as dg
import pandas as pd
from pydantic import Field

from nba_shots_dag.defs.metadata import column_schema, preview, warning_check
from nba_shots_dag.defs.resources import ExecutorResource, GpuResource, ProjectResource
from nba_shots_dag.defs.shots import shot_graphs
from nba_shots_dag.defs.tracker import TrackerResource
from nba_shots_dag.home import Home
from nba_shots_dag.model.checks import CHECKS
from nba_shots_dag.pipeline import league
from nba_shots_dag.pipeline.registry import StoredModel, champion, decisions
from nba_shots_dag.pipeline.run_records import run_keys
from nba_shots_dag.pipeline.sweep import run_sweep
from nba_shots_dag.pipeline.training import challenge, wants_training
from nba_shots_dag.pipeline.versions import CODE_VERSIONS
from nba_shots_dag.warehouse.schema import Table
from nba_shots_dag.warehouse.tables.model import SHOOTER_EMBEDDINGS, SHOT_QUALITY

NO_MODEL = "There is no model yet, or no game for it to score."


class TrainingConfig(dg.Config):
    retrain: bool = Field(
        default=False, description="Train on the games that have come since the last model."
    )


@dg.asset(
    group_name="model",
    deps=[shot_graphs],
    code_version=CODE_VERSIONS["shot_model"],
    kinds={"pytorch", "mlflow"},
)
def shot_model(
    config: TrainingConfig,
    project: ProjectResource,
    executor: ExecutorResource,
    gpu: GpuResource,
    tracker: TrackerResource,
) -> dg.MaterializeResult:
    """The champion: networks and baselines, cross-fitted over five folds of games.

    It trains the first time, when a setting has changed and on `retrain`. A new model takes over
    if it passes the calibration checks and is no worse on the games that both cover.
    """
    with project.open() as opened:
        home, recipe = opened.home, opened.settings.recipe(gpu.name())
        if wants_training(home, recipe, config.retrain):
            with gpu.hold() as device:
                challenge(home, recipe, device, executor.map_jobs)
        tracker.send_queued(home)
        history = decisions(home)
        shown: dict = {"latest decision": history[-1].reason if history else NO_MODEL}
        if reigning := champion(home):
            shown |= {"champion": reigning.id, "games": len(reigning.card["games"])}
            shown |= {"held-out scores": _scores(reigning)}
            keys = {f"MLflow: {name}": key for name, key in run_keys(reigning).items()}
            shown |= tracker.links(home, keys)
        return dg.MaterializeResult(metadata=shown)


@dg.asset(group_name="model", deps=[shot_graphs], kinds={"pytorch", "mlflow"})
def model_sweep(
    project: ProjectResource, executor: ExecutorResource, gpu: GpuResource, tracker: TrackerResource
) -> dg.MaterializeResult:
    """One MLflow run per loss and combination of the settings under `sweep`. No table changes."""
    with project.open() as opened, gpu.hold() as device:
        output = run_sweep(opened, device, executor.map_jobs)
        tracker.send_queued(opened.home)
    if output is None:
        return dg.MaterializeResult(metadata={"status": "The settings ask for no sweep."})
    runs = pd.DataFrame(output.facts["runs"])
    shown = {"runs": preview(runs, most=len(runs)), "MLflow": dg.MetadataValue.url(tracker.link)}
    return dg.MaterializeResult(metadata=shown)


@dg.asset(
    group_name="model",
    deps=[shot_model],
    code_version=CODE_VERSIONS["shot_quality"],
    kinds={"parquet"},
    metadata=column_schema(SHOT_QUALITY),
)
def shot_quality(project: ProjectResource) -> dg.MaterializeResult:
    """One row per found shot: its held-out chance of going in, and its expected points.

    With it come every model's predictions, and scoring split into selection and making.
    """
    with project.open() as opened:
        return _refreshed(opened.home, league.SHOT_QUALITY, SHOT_QUALITY)


@dg.asset(
    group_name="model",
    deps=[shot_model],
    code_version=CODE_VERSIONS["embeddings"],
    kinds={"parquet"},
)
def embeddings(project: ProjectResource) -> dg.MaterializeResult:
    """One vector per shot, per shooter, and per team and side, all from the champion's network."""
    with project.open() as opened:
        return _refreshed(opened.home, league.EMBEDDINGS, SHOOTER_EMBEDDINGS)


@dg.asset(
    group_name="model",
    deps=[shot_model],
    code_version=CODE_VERSIONS["calibration_report"],
    kinds={"html"},
    check_specs=[
        dg.AssetCheckSpec(name, asset="calibration_report", description=description)
        for name, description in CHECKS.items()
    ],
)
def calibration_report(project: ProjectResource) -> dg.MaterializeResult:
    """One page on how far to trust the champion: held-out scores, calibration and embeddings."""
    with project.open() as opened:
        home = opened.home
        reigning = champion(home) if league.CALIBRATION_REPORT.refresh(home) else None
    results = dict.fromkeys(CHECKS, (False, NO_MODEL))
    shown: dict = {"status": NO_MODEL}
    if reigning:
        results = {check.name: (check.passed, check.detail) for check in reigning.checks}
        shown = {"page": dg.MetadataValue.path(home.model_report), "scores": _scores(reigning)}
    checks = [warning_check(passed, detail, name) for name, (passed, detail) in results.items()]
    return dg.MaterializeResult(metadata=shown, check_results=checks)


def _refreshed(home: Home, stage: league.LeagueStage, table: Table) -> dg.MaterializeResult:
    output = stage.refresh(home)
    if output is None:
        return dg.MaterializeResult(metadata={"status": NO_MODEL})
    rows = table.read(output.folder).drop(columns="embedding", errors="ignore")
    return dg.MaterializeResult(metadata={**output.facts, "preview": preview(rows)})


def _scores(stored: StoredModel) -> dg.MetadataValue:
    rows = pd.DataFrame.from_dict(stored.card["scores"], orient="index").reset_index(names="model")
    return preview(rows, most=len(rows))
