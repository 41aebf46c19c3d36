"""The page that looks ahead to next season, and follows the 3-point models over the past ones."""

from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.reports import shooter_figures as figures
from nba_shots_dag.reports.page import write_page
from nba_shots_dag.reports.shooter_pages import heading, percentile, season_page, words
from nba_shots_dag.reports.shooter_report import score_table
from nba_shots_dag.shooters.forecast import LISTED, RANGE, following
from nba_shots_dag.shooters.forecast_record import Record, risers
from nba_shots_dag.shooters.metrics import METRICS
from nba_shots_dag.shooters.quantiles import MEDIAN
from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag.shooters.trends import SeasonResults, Trends


def write_trends_report(
    path: Path,
    seasons: list[SeasonResults],
    trends: Trends,
    forecasts: pd.DataFrame,
    *,
    simulated: bool,
) -> None:
    """Write the page. `seasons` are in order, and `forecasts` is `rating_forecasts`."""
    context = {
        "pages": {results.season: season_page(results.season) for results in seasons},
        "percentile": percentile,
        "stability": _stability(seasons, trends.stability),
        "prediction": _prediction(seasons, trends.next_season) if len(trends.next_season) else None,
        "forecast": _forecast(forecasts, seasons[-1].players),
    }
    write_page(path, "shooter_trends.html", context, simulated=simulated)


def _forecast(forecasts: pd.DataFrame, latest: pd.DataFrame) -> dict[str, Any]:
    """What `shooter_forecast.html` shows. `latest` is the last season's qualifying players."""
    record = Record.of(forecasts)
    is_verified = record is not None and record.beats_last_season
    season = (forecasts if is_verified else latest).season.max()
    section = {"record": record, "season": season, "following": following, "listed": None}
    if not is_verified:
        return section | {"leaders": latest.nlargest(LISTED, RATING)}
    coming = forecasts[forecasts.season == season].sort_values("forecast", ascending=False)
    listed = risers(coming)
    return section | {
        "listed": listed,
        "everyone": coming,
        "range_share": RANGE[1] - RANGE[0],
        "figure": figures.risers(listed) if len(listed) else None,
    }


def _stability(seasons: list[SeasonResults], stability: pd.DataFrame) -> list[dict[str, Any]]:
    """For the most central quantile and the highest: a table, and the metrics that hold."""
    metrics = stability[stability.term.isin(METRICS) & (stability.model == "balqr")]
    if metrics.empty:
        return []
    taus = sorted({min(metrics.tau, key=lambda tau: abs(tau - MEDIAN)), metrics.tau.max()})
    coefficients = pd.concat([results.coefficients for results in seasons])
    sections = []
    for tau in taus:
        rows = metrics[metrics.tau == tau].sort_values("mean", key=abs, ascending=False)
        named = {
            verdict: [f"{words(row.term)} ({row.mean:+.1f})" for row in group.itertuples()]
            for verdict, group in rows.groupby("verdict")
        }
        figure = figures.effects_by_season(coefficients[coefficients.tau == tau])
        rows = rows.assign(metric=rows.term.map(heading))
        sections.append({"tau": tau, "rows": rows, "named": named, "figure": figure})
    return sections


def _prediction(seasons: list[SeasonResults], scores: pd.DataFrame) -> dict[str, Any]:
    everyone, newcomers = scores[scores.players == "all"], scores[scores.players == "new"]
    own = pd.concat([results.scores for results in seasons])
    own = own[own.model == "balqr"].assign(model="own")
    ahead = everyone[everyone.model == "balqr"]
    losses = pd.concat([everyone, own.merge(ahead[["season", "tau"]])])
    by_season = losses.pivot_table("pinball_loss", index="season", columns="model")
    mean_rating = pd.Series({results.season: results.players[RATING].mean() for results in seasons})
    by_season["growth"] = mean_rating.pct_change()
    return {
        "by_season": by_season.reset_index(),
        "gain": 1 - by_season.balqr.mean() / by_season.league.mean(),
        "shares": score_table(everyone, "share_below", ".1%"),
        "pinball": score_table(everyone, "pinball_loss", ".3f"),
        "newcomers": score_table(newcomers, "pinball_loss", ".3f") if len(newcomers) else None,
    }
