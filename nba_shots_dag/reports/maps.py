"""The embeddings' maps, whose rows have an `x` and a `y`: the paper's Figure 5."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from nba_shots_dag.reports.point_names import name_points
from nba_shots_dag.reports.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PANEL_WIDTH_IN,
    PURPLE,
    RED,
    SKY,
    new_figure,
    styled,
)

_POSITIONS = {
    "G": ("Guard", BLUE),
    "FG": ("Guard-forward", SKY),
    "F": ("Forward", GREEN),
    "CF": ("Forward-center", PURPLE),
    "C": ("Center", RED),
    "": ("Not listed", GREY),
}


@styled
def shooter_map(shooters: pd.DataFrame) -> Figure:
    """Rows of `player_name, position`, coloured by listed position. The first get their names."""
    figure = new_figure(5.6)
    ax, points = _bare(figure.subplots()), _points(shooters)
    letters = (
        shooters["position"].fillna("").map(lambda listed: "".join(sorted({*listed} & {*"GFC"})))
    )
    letters = letters.where(letters.isin(_POSITIONS), "")
    for key, (label, colour) in _POSITIONS.items():
        if (letters == key).any():
            _dots(ax, points[letters == key], s=30, c=colour, label=label)
    figure.legend(loc="outside upper center", ncols=len(_POSITIONS), handletextpad=0.1)
    name_points(ax, points, shooters["player_name"], most=60)
    return figure


@styled
def situation_maps(situations: pd.DataFrame) -> dict[str, Figure]:
    """By caption, rows of `points, p_make` coloured by value and by quality."""
    by_value, by_quality = (new_figure(PANEL_WIDTH_IN, PANEL_WIDTH_IN) for _ in range(2))
    ax, points = _bare(by_value.subplots()), _points(situations)
    for value, label, colour in (2, "Twos", ORANGE), (3, "Threes", BLUE):
        _dots(ax, points[situations["points"] == value], s=9, c=colour, label=label)
    by_value.legend(loc="outside lower center", ncols=2, markerscale=2, handletextpad=0.1)
    shaded = _dots(_bare(by_quality.subplots()), points, s=9, c=100 * situations["p_make"])
    by_quality.colorbar(shaded, location="bottom", shrink=0.7, pad=0.01)
    return {"Plays, by value.": by_value, "The same, by the chance of a make (%).": by_quality}


@styled
def team_maps(teams: pd.DataFrame) -> dict[str, Figure]:
    """By caption, each side's rows of `abbreviation, shots`. A larger dot rests on more shots."""
    figures = {}
    for side, rows in teams.groupby("side"):
        figure = figures[f"Teams in {side}."] = new_figure(4.0, PANEL_WIDTH_IN)
        ax, points = _bare(figure.subplots()), _points(rows)
        area = 10 + 60 * rows["shots"] / rows["shots"].max()
        _dots(ax, points, s=area, c=RED if side == "attack" else BLUE, alpha=0.6)
        name_points(ax, points, rows["abbreviation"])
    return figures


def _points(rows: pd.DataFrame) -> np.ndarray:
    return rows[["x", "y"]].to_numpy()


def _dots(ax: Axes, points: np.ndarray, **look: Any) -> PathCollection:
    return ax.scatter(points[:, 0], points[:, 1], linewidths=0, **look)


def _bare(ax: Axes) -> Axes:
    """t-SNE's axes have no meaning, so they have no scale."""
    ax.set(xticks=[], yticks=[], facecolor="#f7f8fa")
    ax.spines[:].set_visible(False)
    ax.margins(0.07)
    return ax
