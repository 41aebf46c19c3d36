"""Figures of where good shots come from, and of who gets the credit for them."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nba_shots_dag.basketball.court import Court
from nba_shots_dag.ratings.definitions import Rating
from nba_shots_dag.reports.court import draw_half_court
from nba_shots_dag.reports.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PANEL_WIDTH_IN,
    RED,
    new_figure,
    styled,
)

_AT_EACH_END = 8
_FEWEST_IN_CELL = 3


@styled
def value_by_spot(shots: pd.DataFrame, court: Court) -> Figure:
    figure = new_figure(4.0, PANEL_WIDTH_IN)
    floor = figure.subplots()
    draw_half_court(floor, 32, court)
    cells = floor.hexbin(
        shots["x_ft"],
        shots["y_ft"],
        shots["expected_points"],
        gridsize=(19, 14),
        extent=(court.baseline_x_ft, 33, 1 - court.sideline_y_ft, court.sideline_y_ft - 1),
        mincnt=_FEWEST_IN_CELL,
        cmap="RdYlBu_r",
        vmin=0.7,
        vmax=1.5,
        linewidths=0,
        alpha=0.9,
        zorder=0.3,
    )
    figure.colorbar(cells, ax=floor, shrink=0.7, extend="both")
    floor.set_title("Expected points per shot, by spot")
    return figure


@styled
def value_by_distance(shots: pd.DataFrame) -> Figure:
    figure = new_figure(4.0, PANEL_WIDTH_IN)
    ax = figure.subplots()
    shots = shots[shots["shot_distance_ft"] < 28]
    is_open = shots["closest_defender_ft"] >= 4
    kinds = [
        (is_open, BLUE, "No defender within 4 ft"),
        (~is_open, ORANGE, "A defender within 4 ft"),
    ]
    for chosen, colour, label in kinds:
        middle_ft = shots["shot_distance_ft"][chosen] // 2 * 2 + 1
        by_distance = shots["expected_points"][chosen].groupby(middle_ft).agg(["mean", "size"])
        ax.plot(
            by_distance["mean"].where(by_distance["size"] >= 10), "o-", color=colour, label=label
        )
    ax.set(
        title="By distance and space",
        xlabel="Distance to the basket (ft)",
        ylabel="Expected points",
        xlim=(0, 28),
    )
    ax.grid(axis="y")
    ax.legend()
    return figure


@styled
def ranking_figure(rows: pd.DataFrame, rating: Rating) -> Figure:
    """Ranked rows of `player_ratings` or `team_ratings`, with `name`: the best and the worst."""
    shown = rows.sort_values("rank")
    place = np.arange(min(len(shown), 2 * _AT_EACH_END), dtype=float)
    if len(shown) > len(place):
        shown = pd.concat([shown.head(_AT_EACH_END), shown.tail(_AT_EACH_END)])
        place[_AT_EACH_END:] += 0.8
    figure = new_figure(0.8 + 0.18 * len(shown), PANEL_WIDTH_IN)
    ax = figure.subplots()
    is_good = (shown["per_100"] < 0) == rating.lower_is_better
    colours = np.where(shown["stands_out"], np.where(is_good, BLUE, RED), GREY).tolist()
    ax.axvline(0, color=INK, linewidth=0.8)
    ax.hlines(place, shown["per_100_lower"], shown["per_100_upper"], colors=colours, linewidth=1.3)
    ax.scatter(shown["per_100"], place, c=colours, s=18, zorder=3)
    labels = [f"{row.rank:.0f}. {row.name} ({row.games})" for row in shown.itertuples()]
    ax.set_yticks(place, labels)
    ax.set_ylim(place[-1] + 0.7, -0.7)
    figure.supxlabel(f"Points per 100 {rating.counts},\nagainst the average", size="medium")
    ax.grid(axis="x")
    return figure
