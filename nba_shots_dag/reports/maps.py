"""The embeddings flattened by t-SNE: the paper's Figure 5, and the same for teams."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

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

FEWEST_POINTS = 4
# t-SNE is the dearest step of a report, and more dots would only hide one another.
MOST_SITUATIONS = 1000
_POSITIONS = {
    "G": ("Guard", BLUE),
    "FG": ("Guard-forward", SKY),
    "F": ("Forward", GREEN),
    "CF": ("Forward-center", PURPLE),
    "C": ("Center", RED),
    "": ("Not listed", GREY),
}


def flatten(embeddings: pd.Series) -> np.ndarray:
    """Two coordinates per vector, which keep near ones near. Long distances mean nothing."""
    vectors = np.stack(embeddings.tolist())
    perplexity = float(np.clip(len(vectors) / 3, 1, 30))
    return TSNE(perplexity=perplexity, max_iter=500, angle=0.7, random_state=0).fit_transform(
        vectors
    )


@styled
def shooter_map(shooters: pd.DataFrame) -> Figure:
    """Rows of `embedding, player_name, position, shots`, coloured by listed position."""
    shooters = shooters.sort_values("shots", ascending=False, kind="stable")
    figure = new_figure(5.6)
    ax, points = _bare(figure.subplots()), flatten(shooters["embedding"])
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
    """A sample of rows of `embedding, points, p_make`, coloured by value and by quality."""
    situations = situations.sample(min(len(situations), MOST_SITUATIONS), random_state=0)
    figure = new_figure(4.3)
    by_value, by_quality = map(_bare, figure.subplots(1, 2))
    points = flatten(situations["embedding"])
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
    """Rows of `embedding, side, abbreviation, shots`; a larger dot rests on more shots."""
    figure = new_figure(4.0)
    sides = {"attack": RED, "defence": BLUE}
    for ax, (side, colour) in zip(figure.subplots(1, 2), sides.items(), strict=True):
        rows = teams[teams["side"] == side].sort_values("shots", ascending=False, kind="stable")
        points, area = flatten(rows["embedding"]), 10 + 60 * rows["shots"] / rows["shots"].max()
        _dots(_bare(ax), points, s=area, c=colour, alpha=0.6)
        ax.set_title(side.capitalize())
        name_points(ax, points, rows["abbreviation"])
    return figure


def _dots(ax: Axes, points: np.ndarray, **look: Any) -> PathCollection:
    return ax.scatter(points[:, 0], points[:, 1], linewidths=0, **look)


def _bare(ax: Axes) -> Axes:
    """t-SNE's axes have no meaning, so they have no scale."""
    ax.set(xticks=[], yticks=[], facecolor="#f7f8fa")
    ax.spines[:].set_visible(False)
    ax.margins(0.07)
    return ax
