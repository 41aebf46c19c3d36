"""The stages of the 3-point rating: five for each season, and two across the seasons."""

from functools import partial

import pandas as pd

from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.run_records import queue_fit
from nba_shots_dag.pipeline.stage import Grain, Source, Task, stage
from nba_shots_dag.reports.shooter_pages import TRENDS_PAGE, season_page
from nba_shots_dag.shooters import checks
from nba_shots_dag.shooters.design import varies
from nba_shots_dag.shooters.forecast import forecast_ratings
from nba_shots_dag.shooters.forecast_record import Record, publishable
from nba_shots_dag.shooters.metrics import season_statistics
from nba_shots_dag.shooters.quantiles import score_quantiles
from nba_shots_dag.shooters.rating import RATING, predictors, qualifying_players, rate_players
from nba_shots_dag.shooters.saved_fits import fit_and_save
from nba_shots_dag.shooters.trends import SeasonResults, compare_seasons
from nba_shots_dag.sources.nba.seasons import read_season
from nba_shots_dag.storage.store import Facts
from nba_shots_dag.warehouse.tables import shooters as tables

TRACES_FILE, OFFSETS_FILE = "traces.parquet", "offsets.parquet"

season_stage = partial(stage, branch="shooters", grain=Grain.SEASON)


def _settings(*names: str) -> tuple[str, ...]:
    return tuple(f"shooters.{name}" for name in names)


_RATING_SETTINGS = _settings(
    "rating_weights", "min_games", "min_games_short_season", "min_made_threes"
)


def _season_tables(progress: Progress, season: str) -> Source | None:
    folder = progress.origins[Grain.SEASON][season]
    digest = progress.project.catalog(folder).seasons.get(season)
    return Source(digest, folder) if digest else None


@season_stage(
    version=3,
    source=_season_tables,
    tables=(tables.PLAYER_SEASONS,),
    checks={"tables_usable": "Every season's tables can be used."},
    usable_check="tables_usable",
    kinds=("parquet",),
)
def player_metrics(task: Task) -> Facts:
    """One row per player of a season: the sixteen metrics and the controls, joined by player id."""
    season = read_season(task.source, task.key)
    players = season_statistics(season)
    task.write(tables.PLAYER_SEASONS, players)
    return {"players": len(players), "warnings": season.left_out}


@season_stage(
    version=1,
    inputs=(player_metrics,),
    settings=_RATING_SETTINGS,
    tables=(tables.PLAYER_METRICS, tables.EXCLUDED_PLAYERS),
    checks={"enough_players": "Every season could be rated."},
    usable_check="enough_players",
    kinds=("parquet",),
)
def three_point_rating(task: Task) -> Facts:
    """One row per qualifying player, with his rating and no gaps; the others, with the reason."""
    rated = rate_players(task.read(tables.PLAYER_SEASONS), task.settings.shooters)
    players, excluded = qualifying_players(rated), rated[~rated.qualifies]
    task.write(tables.PLAYER_METRICS, players)
    task.write(tables.EXCLUDED_PLAYERS, excluded)
    imputed, unlisted = int(players.imputed.notna().sum()), int(excluded.games.isna().sum())
    notes = {
        f"missing figures of {imputed} players were imputed (player_metrics.imputed).": imputed,
        f"{unlisted} players are not in the base table (see excluded_players).": unlisted,
    }
    return {
        "qualifying": len(players),
        "excluded": len(excluded),
        "imputed": imputed,
        "warnings": [note for note, count in notes.items() if count],
    }


@season_stage(
    version=2,
    inputs=(three_point_rating,),
    settings=_settings("quantiles", "interval", "sampler", "target_ess", "max_r_hat", "seed"),
    tables=(tables.COEFFICIENTS,),
    checks={
        "r_hat": "No coefficient's R-hat is above max_r_hat (1.01).",
        "effective_sample_size": "Every coefficient reaches target_ess (1,000).",
    },
    kinds=("python", "mlflow"),
)
def quantile_models(task: Task) -> Facts:
    """One posterior per quantile and one for the mean, and one row per coefficient of each.

    If a fit does not converge, MLflow gets its run and the season gets no coefficients or page.
    """
    settings = task.settings.shooters
    players = task.read(tables.PLAYER_METRICS).set_index("player_id").sort_index()
    frame = predictors(players)
    constant = list(frame.columns[~varies(frame)])
    frame = frame.drop(columns=constant).assign(**{RATING: players[RATING]})
    work = partial(fit_and_save, frame, settings, task.folder)
    fits = list(task.machine.map_jobs(work, [*settings.quantiles, None]))
    coefficients = pd.concat([fit.coefficients for fit in fits]).assign(season=task.key)
    faults = {
        "r_hat": checks.r_hat_faults(coefficients, settings),
        "effective_sample_size": checks.ess_faults(coefficients, settings),
    }
    facts = {
        "largest R-hat": float(coefficients.r_hat.max()),
        "smallest effective sample size": float(coefficients.ess.min()),
        "faults": faults,
        "warnings": [
            f"{name} is the same for every player, so it has no effect." for name in constant
        ],
        "_runs": {fit.name: queue_fit(task, fit, len(frame)) for fit in fits},
    }
    if any(faults.values()):
        fix = "Try another shooters.seed, or less extreme quantiles."
        return facts | {"rejected": f"Its fits did not converge, so none is published. {fix}"}
    task.write(tables.COEFFICIENTS, coefficients)
    pd.concat([fit.trace for fit in fits]).to_parquet(task.folder / TRACES_FILE)
    return facts


@season_stage(
    version=3,
    inputs=(three_point_rating,),
    settings=_settings("quantiles", "folds", "seed"),
    tables=(tables.RATING_SCORES, tables.RATING_PREDICTIONS),
    checks={
        "quantiles_hold": f"Unseen players' shares are within {checks.SHARE_TOLERANCE} of each τ.",
        "beats_unpenalised": "The pinball loss beats unpenalised regression at every τ.",
    },
    kinds=("python",),
)
def rating_validation(task: Task) -> Facts:
    """One held-out quantile per player, model and τ, and their scores."""
    from nba_shots_dag.shooters.validation import cross_validate

    by_id = task.read(tables.PLAYER_METRICS).set_index("player_id")
    settings = task.settings.shooters
    validation = cross_validate(predictors(by_id), by_id[RATING], settings, task.machine.map_jobs)
    predictions = validation.predictions.assign(season=task.key)
    scores = score_quantiles(predictions).assign(season=task.key)
    task.write(tables.RATING_PREDICTIONS, predictions)
    task.write(tables.RATING_SCORES, scores)
    validation.offsets.to_frame("offset").to_parquet(task.folder / OFFSETS_FILE)
    faults = {
        "quantiles_hold": checks.share_faults(scores),
        "beats_unpenalised": checks.pinball_faults(scores),
    }
    return {"faults": faults}


_FITTED = (three_point_rating, quantile_models, rating_validation)


@season_stage(
    version=4, inputs=_FITTED, settings=("shooters",), page=season_page("{key}"), kinds=("html",)
)
def shooter_report(task: Task) -> Facts:
    """One page per season, for a general manager."""
    from nba_shots_dag.reports.shooter_report import SeasonReport, write_shooter_report

    report = SeasonReport(
        season=task.key,
        settings=task.settings.shooters,
        players=task.read(tables.PLAYER_METRICS),
        excluded=task.read(tables.EXCLUDED_PLAYERS),
        coefficients=task.read(tables.COEFFICIENTS),
        traces=pd.read_parquet(task.input(quantile_models).folder / TRACES_FILE),
        predictions=task.read(tables.RATING_PREDICTIONS),
        scores=task.read(tables.RATING_SCORES),
    )
    write_shooter_report(task.page, report, simulated=task.home.simulated)
    return {}


@stage(
    branch="shooters",
    grain=Grain.HOME,
    version=1,
    inputs=(player_metrics, three_point_rating),
    settings=_RATING_SETTINGS,
    tables=(tables.RATING_FORECASTS,),
    kinds=("python",),
)
def rating_forecast(task: Task) -> Facts:
    """One row per qualifying player and season: his next rating, from earlier seasons only."""
    rated = rate_players(task.read(tables.PLAYER_SEASONS), task.settings.shooters)
    forecasts = publishable(forecast_ratings(rated))
    record = Record.of(forecasts)
    if record:
        task.write(tables.RATING_FORECASTS, forecasts)
    return {"beats the same as last season": record.beats_last_season if record else "untested"}


@stage(
    branch="shooters",
    grain=Grain.HOME,
    version=4,
    inputs=(*_FITTED, rating_forecast),
    tables=(tables.EFFECT_STABILITY, tables.NEXT_SEASON_SCORES),
    page=TRENDS_PAGE,
    kinds=("html",),
)
def season_trends(task: Task) -> Facts:
    """Next season's shooters, which effects hold, and how each season's model does on the next."""
    from nba_shots_dag.reports.shooter_trends import write_trends_report

    seasons = []
    for season in task.inputs[three_point_rating]:
        rating, models, validation = (task.inputs[stage][season].folder for stage in _FITTED)
        results = SeasonResults(
            season=season,
            players=tables.PLAYER_METRICS.read(rating),
            coefficients=tables.COEFFICIENTS.read(models),
            offsets=pd.read_parquet(validation / OFFSETS_FILE)["offset"],
            scores=tables.RATING_SCORES.read(validation),
        )
        seasons.append(results)
    trends = compare_seasons(seasons)
    found = (trends.stability, trends.next_season)
    for table, rows in zip(season_trends.tables, found, strict=True):
        if len(rows):
            task.write(table, rows)
    forecasts = task.read(tables.RATING_FORECASTS)
    write_trends_report(task.page, seasons, trends, forecasts, simulated=task.home.simulated)
    return {"seasons": ", ".join(results.season for results in seasons)}
