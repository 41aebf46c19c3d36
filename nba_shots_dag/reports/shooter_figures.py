"""The figures of a season's 3-point report."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nba_shots_dag.reports.shooter_pages import fit_name, heading, percentile
from nba_shots_dag.reports.style import BLUE, GREY, INK, ORANGE, PALE, PALETTE, new_figure, styled
from nba_shots_dag.shooters.metrics import METRICS

EFFECT_UNIT = "Rating points per standard deviation"


def metric_panels(height_in: float) -> tuple[Figure, dict[str, Axes]]:
    """A grid with a titled panel and a zero line for each of the sixteen metrics."""
    figure = new_figure(height_in)
    panels = dict(zip(METRICS, figure.subplots(4, 4, sharex=True, sharey=True).flat, strict=True))
    for metric, axes in panels.items():
        axes.set_title(heading(metric), fontsize=9)
        axes.axhline(0, color=INK, linewidth=0.7)
    figure.supylabel(EFFECT_UNIT, fontsize=9)
    return figure, panels


@styled
def quantile_process_figure(coefficients: pd.DataFrame) -> Figure:
    """The paper's Figure 1: each metric's effect across the quantiles."""
    figure, panels = metric_panels(7.6)
    balqr = coefficients[coefficients.model == "balqr"].sort_values("tau")
    for metric, axes in panels.items():
        rows = balqr[balqr.term == metric]
        if rows.empty:
            axes.text(0.5, 0.8, "left out", transform=axes.transAxes, ha="center", color=GREY)
        x, mean = 100 * rows.tau, rows["mean"]
        axes.fill_between(x, rows.lower, rows.upper, color=BLUE, alpha=0.15, linewidth=0)
        axes.fill_between(x, mean - rows.sd, mean + rows.sd, color=BLUE, alpha=0.3, linewidth=0)
        axes.vlines(x, rows.lower, rows.upper, color=BLUE, alpha=0.3, linewidth=0.8)
        axes.plot(x, mean, "o-", color=BLUE, markersize=3)
        axes.set_xticks([5, 25, 50, 75, 95])
    figure.supxlabel("Percentile of the rating among players with the same profile", fontsize=9)
    return figure


@styled
def top_against_lasso_figure(top: pd.DataFrame, lasso: pd.DataFrame) -> Figure:
    """The paper's Figure 2. Both frames have a row per metric, in the order to show."""
    figure = new_figure(5.2)
    axes = figure.subplots()
    places = np.arange(len(top))
    for rows, shift, colour, marker, label in (
        (top, -0.17, BLUE, "o", f"{percentile(top.tau.iloc[0])} percentile"),
        (lasso, 0.17, ORANGE, "s", "Average (Bayesian lasso)"),
    ):
        y, mean = places + shift, rows["mean"]
        axes.hlines(y, rows.lower, rows.upper, color=colour, linewidth=1)
        axes.hlines(y, mean - rows.sd, mean + rows.sd, color=colour, linewidth=3)
        axes.plot(mean, y, marker, color=colour, markeredgecolor="white", markersize=6, label=label)
    axes.axvline(0, color=INK, linewidth=0.7)
    axes.set_yticks(places, [heading(term) for term in top.index])
    axes.set(xlabel=EFFECT_UNIT, ylim=(len(top) - 0.4, -0.6))
    axes.grid(axis="x")
    axes.legend(loc="lower right")
    return figure


@styled
def held_out_figure(quantiles: pd.DataFrame, expected: pd.Series, rating: pd.Series) -> Figure:
    """Every player's rating against the range that was predicted without him."""
    figure = new_figure(3.6)
    axes = figure.subplots()
    order = expected.sort_values().index
    places, lowest, highest = (
        np.arange(1, len(order) + 1),
        quantiles.columns[0],
        quantiles.columns[-1],
    )
    span = f"{percentile(lowest)} to {percentile(highest)} percentile"
    ranges = quantiles.loc[order]
    axes.vlines(places, ranges[lowest], ranges[highest], color=PALE, linewidth=2.2, label=span)
    axes.plot(places, expected[order], color=BLUE, label="Expected")
    axes.plot(places, rating[order], ".", color=INK, markersize=3.5, label="Rating")
    axes.set(xlabel="Players, in order of expected rating", ylabel="3-point rating")
    axes.legend(loc="upper left")
    return figure


@styled
def trace_figure(traces: pd.DataFrame) -> Figure:
    """The chains of each fit's slowest coefficient."""
    fits = traces.groupby("tau", dropna=False)
    rows = -(-len(fits) // 3)
    figure = new_figure(0.3 + 1.6 * rows)
    for place, (tau, draws) in enumerate(fits, start=1):
        axes = figure.add_subplot(rows, 3, place)
        for colour, (_, chain) in zip(PALETTE, draws.groupby("chain"), strict=False):
            axes.plot(chain.draw, chain.value, color=colour, linewidth=0.5, alpha=0.8)
        axes.set_title(f"{heading(draws.term.iloc[0])}, {fit_name(tau)}", fontsize=9)
    figure.supxlabel("Draw", fontsize=9, color=GREY)
    return figure
