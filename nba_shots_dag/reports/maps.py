"""The maps of `model.maps`, whose rows have an `x` and a `y`: the paper's Figure 5."""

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
def situation_map(situations: pd.DataFrame) -> Figure:
    """Rows of `points, p_make`, coloured by value and by quality."""
    figure = new_figure(4.3)
    by_value, by_quality = map(_bare, figure.subplots(1, 2))
    points = _points(situations)
    for value, label, colour in (2, "Twos", ORANGE), (3, "Threes", BLUE):
        _dots(by_value, points[situations["points"] == value], s=9, c=colour, label=label)
    by_value.legend(markerscale=2, handletextpad=0.1)
    by_value.set_title("Shot value")
    shaded = _dots(by_quality, points, s=9, c=100 * situations["p_make"], cmap="viridis")
    figure.colorbar(shaded, shrink=0.7)
    by_quality.set_title("Chance of a make (%)")
    return figure


@styled
def team_map(teams: pd.DataFrame) -> Figure:
    """Rows of `side, abbreviation, shots`; a larger dot rests on more shots."""
    figure = new_figure(4.0)
    sides = {"attack": RED, "defence": BLUE}
    for ax, (side, colour) in zip(figure.subplots(1, 2), sides.items(), strict=True):
        rows = teams[teams["side"] == side]
        points, area = _points(rows), 10 + 60 * rows["shots"] / rows["shots"].max()
        _dots(_bare(ax), points, s=area, c=colour, alpha=0.6)
        ax.set_title(side.capitalize())
        name_points(ax, points, rows["abbreviation"])
    return figure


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
