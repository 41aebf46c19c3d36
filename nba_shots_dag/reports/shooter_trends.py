"""The page that looks ahead to next season, and follows the 3-point models over the past ones."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from nba_shots_dag.reports.page import write_page
from nba_shots_dag.reports.shooter_figures import metric_panels
from nba_shots_dag.reports.shooter_forecast import forecast_section
from nba_shots_dag.reports.shooter_pages import heading, percentile, season_page, words
from nba_shots_dag.reports.shooter_report import score_table
from nba_shots_dag.reports.style import BLUE, ORANGE, styled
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
        "forecast": forecast_section(forecasts, seasons[-1].players),
    }
    write_page(path, "shooter_trends.html", context, simulated=simulated)


def _stability(seasons: list[SeasonResults], stability: pd.DataFrame) -> list[dict[str, Any]]:
    """For the most central quantile and the highest: a table, and the metrics that hold."""
    metrics = stability[stability.term.isin(METRICS) & (stability.model == "balqr")]
    if metrics.empty:
        return []
    taus = sorted({min(metrics.tau, key=lambda tau: abs(tau - MEDIAN)), metrics.tau.max()})
    coefficients = pd.concat([results.coefficients for results in seasons])
    sections = []
    for tau, colour in zip(taus, (BLUE, ORANGE), strict=False):
        rows = metrics[metrics.tau == tau].sort_values("mean", key=abs, ascending=False)
        named = {
            verdict: [f"{words(row.term)} ({row.mean:+.1f})" for row in group.itertuples()]
            for verdict, group in rows.groupby("verdict")
        }
        figure = _seasons_figure(coefficients[coefficients.tau == tau], colour)
        rows = rows.assign(metric=rows.term.map(heading))
        sections.append({"tau": tau, "rows": rows, "named": named, "figure": figure})
    return sections


@styled
def _seasons_figure(coefficients: pd.DataFrame, colour: str) -> Figure:
    figure, panels = metric_panels(6.8)
    for metric, axes in panels.items():
        rows = coefficients[coefficients.term == metric]
        years = rows.season.str[:4].astype(int)
        axes.vlines(years, rows.lower, rows.upper, color=colour, alpha=0.45)
        axes.plot(years, rows["mean"], "o", color=colour, markersize=3.5)
        axes.locator_params(axis="x", integer=True, nbins=3)
        axes.margins(x=0.1)
    figure.supxlabel("Year in which the season began", fontsize=9)
    return figure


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
