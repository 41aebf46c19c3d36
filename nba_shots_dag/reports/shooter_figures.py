"""The charts of the shooters' pages."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from nba_shots_dag.reports.fluid_chart import Axis, Chart
from nba_shots_dag.reports.shooter_pages import fit_name, heading
from nba_shots_dag.shooters.metrics import METRICS

CHAIN_COLOURS = ("blue", "orange", "green", "purple")


def effects_by_percentile(coefficients: pd.DataFrame) -> list[Chart]:
    """The paper's Figure 1: each metric's effect across the quantiles."""
    balqr = coefficients[coefficients.model == "balqr"].sort_values("tau", kind="stable")
    x = Axis(0, 1, {tau: f"{100 * tau:g}" for tau in (0.05, 0.25, 0.5, 0.75, 0.95)})
    charts = []
    for chart, rows in _metric_panels(balqr, x):
        chart.band("pale blue", rows.tau, rows.lower, rows.upper)
        chart.band("pale blue", rows.tau, rows["mean"] - rows.sd, rows["mean"] + rows.sd)
        chart.columns("pale blue", rows.tau, rows.lower, rows.upper)
        chart.line("blue", rows.tau, rows["mean"])
        chart.dots("small blue", rows.tau, rows["mean"])
        charts.append(chart)
    return charts


def effects_by_season(coefficients: pd.DataFrame) -> list[Chart]:
    """Each metric's effect at one quantile, by the year in which the season began."""
    dated = coefficients.assign(year=coefficients.season.str[:4].astype(int))
    first, last = dated.year.min(), dated.year.max()
    years = range(first, last + 1, (last - first) // 3 + 1)
    x = Axis(first - 0.6, last + 0.6, {year: str(year) for year in years})
    charts = []
    for chart, rows in _metric_panels(dated, x):
        chart.columns("pale thick blue", rows.year, rows.lower, rows.upper)
        chart.dots("blue", rows.year, rows["mean"])
        charts.append(chart)
    return charts


def _metric_panels(coefficients: pd.DataFrame, x: Axis) -> Iterator[tuple[Chart, pd.DataFrame]]:
    """For each metric that was fitted, its rows and a chart with a zero line, all on one scale."""
    metrics = coefficients[coefficients.term.isin(METRICS)]
    y = Axis.around(metrics.lower, metrics.upper, 0, upward=True)
    for metric, rows in metrics.groupby("term", sort=False):
        chart = Chart(x, y, heading(str(metric)))
        chart.line("hair", [x.start, x.end], 0)
        yield chart, rows


def top_against_lasso(top: pd.DataFrame, lasso: pd.DataFrame) -> Chart:
    """The paper's Figure 2. Both frames have a row per metric, in the order to show."""
    x = Axis.around(top.lower, top.upper, lasso.lower, lasso.upper, 0)
    chart = Chart(x, Axis.of_rows(top.index.map(heading)))
    chart.line("hair", 0, [chart.y.start, chart.y.end])
    for rows, shift, colour in ((top, -0.17, "blue"), (lasso, 0.17, "orange")):
        y, mean = np.arange(len(rows)) + shift, rows["mean"]
        chart.bars(colour, y, rows.lower, rows.upper)
        chart.bars(f"thick {colour}", y, mean - rows.sd, mean + rows.sd)
        chart.dots(colour, mean, y)
    return chart


def held_out(quantiles: pd.DataFrame, expected: pd.Series, rating: pd.Series) -> Chart:
    """Every player's rating against the range that was predicted without him."""
    order = expected.sort_values().index
    places, ranges = np.arange(1, len(order) + 1), quantiles.loc[order]
    chart = Chart(Axis.around(places), Axis.around(ranges, rating, upward=True))
    chart.band("pale blue", places, ranges.iloc[:, 0], ranges.iloc[:, -1])
    chart.line("blue", places, expected[order])
    chart.dots("small", places, rating[order])
    return chart


def chains(traces: pd.DataFrame) -> list[Chart]:
    """The chains of each fit's slowest coefficient."""
    charts = []
    for tau, draws in traces.groupby("tau", dropna=False):
        title = f"{heading(draws.term.iloc[0])}, {fit_name(tau)}"
        chart = Chart(Axis.around(draws.draw), Axis.around(draws.value, upward=True), title)
        for colour, (_, chain) in zip(CHAIN_COLOURS, draws.groupby("chain"), strict=True):
            chart.line(f"hair {colour}", chain.draw, chain.value)
        charts.append(chart)
    return charts


def risers(listed: pd.DataFrame) -> Chart:
    """Each listed player's last rating, his forecast and its range."""
    x = Axis.around(0, listed.upper, listed.forecast)
    chart, rows = Chart(x, Axis.of_rows(listed.player_name)), np.arange(len(listed))
    chart.bars("pale wide blue", rows, listed.lower, listed.upper)
    chart.dots("orange", listed.full_season_rating, rows)
    chart.dots("blue", listed.forecast, rows)
    return chart
