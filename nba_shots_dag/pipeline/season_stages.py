"""What each stage of a season works out and stores. `pipeline.seasons` decides when."""

import dataclasses
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.pipeline.experiments import RunRecord, queue_run
from nba_shots_dag.pipeline.pages import REPORT_FILE
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.shooters import checks
from nba_shots_dag.shooters.design import varies
from nba_shots_dag.shooters.metrics import METRICS, season_statistics
from nba_shots_dag.shooters.promise import promising_players
from nba_shots_dag.shooters.quantiles import score_quantiles
from nba_shots_dag.shooters.rating import RATING, predictors, qualifying_players, rate_players
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.sources.seasons import read_season
from nba_shots_dag.storage.store import Facts, Output, file_digest
from nba_shots_dag.warehouse.tables import shooters as tables

EXPERIMENT = "shooters"
TRACES_FILE = "traces.parquet"


@dataclass(frozen=True)
class Task:
    """One stage of one season: the results that it draws on, by stage, and the folder to fill."""

    project: Project
    season: str
    inputs: dict[str, Output]
    folder: Path
    map_jobs: MapJobs

    @property
    def settings(self) -> ShooterSettings:
        return self.project.settings.shooters

    def players(self) -> pd.DataFrame:
        return tables.PLAYER_METRICS.read(self.inputs["three_point_rating"].folder)

    def warnings(self, *faults: list[str]) -> list[str]:
        return [f"{self.season}: {fault}" for some in faults for fault in some]


def build_metrics(task: Task) -> Facts:
    players = season_statistics(read_season(task.project.data, task.season))
    tables.PLAYER_SEASONS.write(task.folder, players)
    return {"players": len(players)}


def build_rating(task: Task) -> Facts:
    rated = rate_players(
        tables.PLAYER_SEASONS.read(task.inputs["player_metrics"].folder), task.settings
    )
    players, excluded = qualifying_players(rated), rated[~rated.qualifies]
    tables.PLAYER_METRICS.write(task.folder, players)
    tables.EXCLUDED_PLAYERS.write(task.folder, excluded)
    imputed, unlisted = int(players.imputed.notna().sum()), int(excluded.games.isna().sum())
    notes = {
        f"missing figures of {imputed} players were imputed (player_metrics.imputed).": imputed,
        f"{unlisted} players are not in the base table (see excluded_players).": unlisted,
    }
    return {
        "qualifying": len(players),
        "excluded": len(excluded),
        "imputed": imputed,
        # What the fits depend on, so that a table saved again with the same figures costs none.
        "content": file_digest(tables.PLAYER_METRICS.path(task.folder)),
        "warnings": task.warnings([note for note, count in notes.items() if count]),
    }


def build_models(task: Task) -> Facts:
    players = task.players().set_index("player_id").sort_index()
    frame = predictors(players)
    constant = list(frame.columns[~varies(frame)])
    frame = frame.drop(columns=constant).assign(**{RATING: players[RATING]})
    work = partial(_fit_and_save, frame, task.settings, task.folder)
    fits = list(task.map_jobs(work, [*task.settings.quantiles, None]))
    coefficients = pd.concat([fit.coefficients for fit in fits]).assign(season=task.season)
    tables.COEFFICIENTS.write(task.folder, coefficients)
    pd.concat([fit.trace for fit in fits]).to_parquet(task.folder / TRACES_FILE)
    runs = {fit.name: _queue_fit(task, fit, len(frame)) for fit in fits}
    faults = {
        "r_hat": checks.r_hat_faults(coefficients, task.settings),
        "effective_sample_size": checks.ess_faults(coefficients, task.settings),
    }
    left_out = [f"{name} is the same for every player, so it has no effect." for name in constant]
    return {
        "largest R-hat": float(coefficients.r_hat.max()),
        "smallest effective sample size": float(coefficients.ess.min()),
        "runs": runs,
        "faults": faults,
        "warnings": task.warnings(*faults.values(), left_out),
    }


def build_validation(task: Task) -> Facts:
    from nba_shots_dag.shooters.validation import cross_validate

    players = task.players()
    by_id = players.set_index("player_id")
    validation = cross_validate(predictors(by_id), by_id[RATING], task.settings, task.map_jobs)
    predictions = validation.predictions.assign(season=task.season)
    scores = score_quantiles(predictions).assign(season=task.season)
    tables.RATING_PREDICTIONS.write(task.folder, predictions)
    tables.RATING_SCORES.write(task.folder, scores)
    tables.PROMISING_PLAYERS.write(task.folder, promising_players(players, predictions))
    faults = {
        "quantiles_hold": checks.share_faults(scores),
        "beats_unpenalised": checks.pinball_faults(scores),
    }
    return {
        "offsets": list(validation.offsets.items()),
        "faults": faults,
        "warnings": task.warnings(*faults.values()),
    }


def build_report(task: Task) -> Facts:
    from nba_shots_dag.reports.shooter_report import SeasonReport, write_shooter_report

    rating, models, validation = (
        task.inputs[stage].folder
        for stage in ("three_point_rating", "quantile_models", "rating_validation")
    )
    report = SeasonReport(
        season=task.season,
        settings=task.settings,
        players=task.players(),
        excluded=tables.EXCLUDED_PLAYERS.read(rating),
        coefficients=tables.COEFFICIENTS.read(models),
        traces=pd.read_parquet(models / TRACES_FILE),
        predictions=tables.RATING_PREDICTIONS.read(validation),
        scores=tables.RATING_SCORES.read(validation),
        promising=tables.PROMISING_PLAYERS.read(validation),
    )
    write_shooter_report(task.folder / REPORT_FILE, report, simulated=task.project.home.simulated)
    return {}


@dataclass(frozen=True)
class _SavedFit:
    """What comes back from a worker. The draws stay on disk, so the caller needs no PyMC."""

    name: str
    model: str
    tau: float | None
    coefficients: pd.DataFrame
    trace: pd.DataFrame
    posterior: Path
    sweeps: int
    seconds: float


def _fit_and_save(
    frame: pd.DataFrame, settings: ShooterSettings, folder: Path, tau: float | None
) -> _SavedFit:
    from nba_shots_dag.shooters.fit import fit_lasso, fit_quantile

    if tau is None:
        model, name, fit = "blasso", "blasso", fit_lasso(frame, RATING, settings)
    else:
        model, name, fit = "balqr", f"balqr-{tau}", fit_quantile(frame, RATING, tau, settings)
    posterior = folder / f"{name}.nc"
    fit.save_posterior(posterior)
    label = {"model": model, "tau": float("nan") if tau is None else tau}
    coefficients, trace = fit.coefficients.assign(**label), fit.slowest_trace().assign(**label)
    return _SavedFit(name, model, tau, coefficients, trace, posterior, fit.sweeps, fit.seconds)


def _queue_fit(task: Task, fit: _SavedFit, players: int) -> str:
    key = f"{task.folder.name}-{fit.name}"
    metrics = {
        "max_r_hat": float(fit.coefficients.r_hat.max()),
        "min_ess": float(fit.coefficients.ess.min()),
        "players": players,
        "sweeps": fit.sweeps,
        "seconds": fit.seconds,
    }
    means = fit.coefficients.set_index("term")["mean"]
    record = RunRecord(
        key=key,
        experiment=EXPERIMENT,
        name=f"{task.season} {fit.name}",
        params={"season": task.season, "model": fit.model, "tau": fit.tau}
        | dataclasses.asdict(task.settings),
        metrics=metrics | {f"effect/{name}": means[name] for name in METRICS if name in means},
        files=[str(fit.posterior)],
    )
    queue_run(task.project.home, record)
    return key
