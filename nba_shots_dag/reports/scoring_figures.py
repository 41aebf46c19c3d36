"""Figures of where good shots come from, and of who takes and makes them."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nba_shots_dag.basketball.court import Court
from nba_shots_dag.reports.court import draw_half_court
from nba_shots_dag.reports.point_names import name_points
from nba_shots_dag.reports.style import BLUE, GREY, INK, ORANGE, new_figure, styled

_PARTS = {"selection": "Shot selection", "making": "Shot making"}
_UNIT = "Points per 100 shots, against the average"
_FEWEST_IN_CELL = 3


@styled
def shot_value_figure(shots: pd.DataFrame, court: Court) -> Figure:
    """Expected points over the floor, and by distance for tight and open shots."""
    figure = new_figure(4.3)
    floor, curves = figure.subplots(1, 2, width_ratios=(1, 1.35))
    shots = shots.assign(expected=shots["p_make"] * shots["points"])
    draw_half_court(floor, 32, court)
    cells = floor.hexbin(
        shots["x_ft"],
        shots["y_ft"],
        shots["expected"],
        gridsize=(19, 14),
        extent=(court.baseline_x_ft, 33, 1 - court.sideline_y_ft, court.sideline_y_ft - 1),
        mincnt=_FEWEST_IN_CELL,
        cmap="RdYlBu_r",
        vmin=0.65,
        vmax=1.35,
        linewidths=0,
        alpha=0.9,
        zorder=0.3,
    )
    figure.colorbar(cells, ax=floor, shrink=0.7, extend="both")
    floor.set_title("Expected points per shot, by spot")
    _draw_by_distance(curves, shots)
    return figure


def _draw_by_distance(ax: Axes, shots: pd.DataFrame) -> None:
    shots = shots[shots["shot_distance_ft"] < 28]
    is_open = shots["closest_defender_ft"] >= 4
    kinds = [
        (is_open, BLUE, "No defender within 4 ft"),
        (~is_open, ORANGE, "A defender within 4 ft"),
    ]
    for chosen, colour, label in kinds:
        middle_ft = shots["shot_distance_ft"][chosen] // 2 * 2 + 1
        by_distance = shots["expected"][chosen].groupby(middle_ft).agg(["mean", "size"])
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


@styled
def team_scoring_figure(rows: pd.DataFrame, side: str) -> Figure:
    """One side's rows of `team_scoring`, with `abbreviation`, from top to bottom."""
    figure = new_figure(1.2 + 0.16 * len(rows))
    place = np.arange(len(rows))
    *axes, fouls = figure.subplots(1, 3, sharey=True, width_ratios=(2, 2, 1.2))
    axes[1].sharex(axes[0])
    for ax, (part, title) in zip(axes, _PARTS.items(), strict=True):
        lower, upper = rows[f"{part}_lower"], rows[f"{part}_upper"]
        colours = np.where((lower > 0) | (upper < 0), BLUE, GREY)
        ax.axvline(0, color=INK, linewidth=0.8)
        ax.hlines(place, lower, upper, colors=colours, linewidth=1.3)
        ax.scatter(rows[part], place, c=colours, s=18, zorder=3)
        ax.set(title=title + (" conceded" if side == "defence" else ""), xlabel=_UNIT)
        ax.grid(axis="x")
    axes[0].set_yticks(place, [f"{row.abbreviation} ({row.games})" for row in rows.itertuples()])
    axes[0].set_ylim(len(rows) - 0.3, -0.7)
    axes[1].tick_params(left=False)
    _draw_fouls(fouls, rows["fouls_per_100"], "conceded" if side == "defence" else "drawn")
    return figure


def _draw_fouls(ax: Axes, per_100: pd.Series, verb: str) -> None:
    ax.set_title(f"Shooting fouls {verb}")
    ax.tick_params(left=False)
    if per_100.isna().all():
        ax.set(xticks=[], xlabel="Unknown without play-by-play")
        return
    ax.barh(np.arange(len(per_100)), per_100.fillna(0), 0.6, color=GREY, alpha=0.55)
    ax.set_xlabel("Per 100 attempts, as counted")
    ax.grid(axis="x")


@styled
def player_scoring_figure(players: pd.DataFrame) -> Figure:
    """Selection against making for rows of `player_scoring`."""
    figure = new_figure(4.8)
    ax = figure.subplots()
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.axvline(0, color=GREY, linewidth=0.8)
    area = 12 + 110 * players["shots"] / players["shots"].max()
    ax.scatter(players["selection"], players["making"], area, BLUE, alpha=0.55, linewidths=0)
    ax.set(xlabel="Shot selection: better looks →", ylabel="Shot making: better finishing →")
    ax.margins(0.08)
    points = players[list(_PARTS)]
    stands_out = (points / points.std()).pow(2).sum(axis=1).sort_values(ascending=False).index
    name_points(ax, points.loc[stands_out].to_numpy(), players["player_name"][stands_out])
    return figure
