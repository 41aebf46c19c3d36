"""Why a shot got its prediction: the paper's Figures 4 and 6, and the what-if curves."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from nba_shots_dag.basketball.court import Court
from nba_shots_dag.graphs.shot_graphs import ShotGraphs, nearest_neighbours
from nba_shots_dag.reports.court import draw_half_court
from nba_shots_dag.reports.style import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    RED,
    as_percent,
    new_figure,
    styled,
)

if TYPE_CHECKING:
    from nba_shots_dag.model.explaining.embeddings import Attention

FEATURE_NAMES = {
    "x_ft": "Position along",
    "y_ft": "Position across",
    "z_ft": "Ball height",
    "vx_ft_s": "Speed along",
    "vy_ft_s": "Speed across",
    "vz_ft_s": "Speed upwards",
    "is_shooter": "Is the shooter",
    "is_team_mate": "Is a team-mate",
    "is_defender": "Is a defender",
    "is_ball": "Is the ball",
    "is_guard": "Guard",
    "is_forward": "Forward",
    "is_center": "Center",
    "shot_clock_s": "Shot clock",
    "possession_s": "Possession age",
    "is_passer": "Is the passer",
    "touch_s": "Touch time",
    "dribbles": "Dribbles",
    "pass_ft": "Pass length",
    "extra_height_in": "Player's height",
}
_ROLES = {"Shooter": "#c2188f", "Team-mate": RED, "Defender": BLUE, "Ball": ORANGE}
_NODE_COLOURS = np.repeat(list(_ROLES.values()), [1, 4, 5, 1]).tolist()


@styled
def attention_figure(
    shots: ShotGraphs,
    weights: "Attention",
    titles: Sequence[str],
    courts: Sequence[Court],
    names: Mapping[int, str],
) -> Figure:
    """Figure 6, for one shot or several side by side. `names` labels players by their id."""
    figure = new_figure(5.8, 4.8 * len(shots))
    axes = figure.subplots(1, len(shots), squeeze=False)[0]
    for row, (ax, title, court) in enumerate(zip(axes, titles, courts, strict=True)):
        xy_ft = shots.nodes[row, ..., :2]
        draw_half_court(ax, max(court.mid_court_x_ft, xy_ft[-1, 0, 0] + 2), court)
        _draw_edges(ax, xy_ft, shots.neighbours[row], weights.spatial[row], weights.temporal[row])
        labels = [names.get(player, "") for player in shots.player_ids[row].tolist()]
        _draw_nodes(ax, xy_ft, weights.nodes[row], labels)
        ax.set_title(title)
    keys = [Line2D([], [], ls="", marker="o", color=c, label=role) for role, c in _ROLES.items()]
    keys += [
        Line2D([], [], color=INK, label="Spatial edge"),
        Line2D([], [], color=GREEN, label="Temporal edge"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=3 * min(len(shots), 2))
    return figure


def _draw_edges(
    ax: Axes, xy_ft: np.ndarray, neighbours: np.ndarray, spatial: np.ndarray, temporal: np.ndarray
) -> None:
    # All frames' spatial edges at once would black out the court, so each pair of entities gets
    # one line, at the release, with its attention over all frames and both directions.
    by_pair = np.zeros((xy_ft.shape[1],) * 2)
    np.add.at(by_pair, (np.arange(len(by_pair))[:, None], neighbours), spatial)
    one, other = np.triu_indices(len(by_pair), 1)
    weight = (by_pair + by_pair.T)[one, other]
    _draw_lines(ax, xy_ft[-1, one], xy_ft[-1, other], weight / weight.max(), INK, faintest=0)
    both_ways = temporal[1:, :, 0] + temporal[:-1, :, 1]
    _draw_lines(ax, xy_ft[:-1], xy_ft[1:], both_ways / both_ways.max(), GREEN, faintest=0.25)


def _draw_lines(
    ax: Axes, starts: np.ndarray, ends: np.ndarray, weight: np.ndarray, colour: str, faintest: float
) -> None:
    # A trained network gives a few edges nearly all its attention; the root keeps the rest in view.
    weight = np.sqrt(weight.ravel())
    lines = LineCollection(
        list(np.stack([starts, ends], axis=-2).reshape(-1, 2, 2)),
        linewidths=0.4 + 2.6 * weight,
        colors=to_rgba_array([colour] * len(weight), faintest + (0.85 - faintest) * weight**2),
        capstyle="round",
    )
    ax.add_collection(lines, autolim=False)


def _draw_nodes(ax: Axes, xy_ft: np.ndarray, weights: np.ndarray, labels: Sequence[str]) -> None:
    """Earlier frames as dots; at the release, each entity with its attention over all frames."""
    for (x, y), weight in zip(xy_ft[:-1].mT, weights[:-1] / weights.max(), strict=True):
        ax.scatter(x, y, 4 + 40 * weight, _NODE_COLOURS, alpha=0.25 + 0.6 * weight, lw=0, zorder=3)
    share = weights.sum(axis=0)
    area = 45 + 260 * share / share.max()
    # The largest go underneath, so that the ball never hides the shooter, nor he the ball.
    for entity in np.argsort(-area):
        x, y = xy_ft[-1, entity]
        ax.scatter(x, y, area[entity], _NODE_COLOURS[entity], edgecolors="white", zorder=4)
    _draw_names(ax, xy_ft[-1, : len(labels)], labels, area)


def _draw_names(ax: Axes, xy_ft: np.ndarray, labels: Sequence[str], areas: np.ndarray) -> None:
    """Each name goes on the side away from the nearest player. On the page, y runs downwards."""
    nearest, _ = nearest_neighbours(xy_ft, 1)
    below = xy_ft[:, 1] > xy_ft[nearest[:, 0], 1]
    for point, label, area, is_below in zip(xy_ft, labels, areas, below, strict=False):
        ax.annotate(
            label,
            point,
            (0, (np.sqrt(area) / 2 + 2) * (-1 if is_below else 1)),
            textcoords="offset points",
            ha="center",
            va="top" if is_below else "baseline",
            size=7.5,
            zorder=5,
            in_layout=False,
            path_effects=[withStroke(linewidth=2.2, foreground="white")],
        )


@styled
def feature_figure(importance: pd.DataFrame) -> Figure:
    """Figure 4, from `model.explanations.feature_importance`."""
    figure = new_figure(3.3)
    ax, place = figure.subplots(), np.arange(len(importance))
    ax.bar(place - 0.2, importance["shooter"], 0.4, color=BLUE, label="The shooter's node")
    ax.bar(place + 0.2, importance["all_nodes"], 0.4, color=ORANGE, label="All nodes")
    names = [FEATURE_NAMES.get(name, name) for name in importance["feature"]]
    ax.set_xticks(place, names, size=8, rotation=40, ha="right", rotation_mode="anchor")
    ax.set(ylabel="Share of the feature mask", xlim=(-0.6, len(place) - 0.4))
    as_percent(ax.yaxis)
    ax.grid(axis="y")
    figure.legend(loc="outside upper right", ncols=2)
    return figure


@styled
def what_if_figure(curves: pd.DataFrame, names: Mapping[int, str]) -> Figure:
    """The rows of `model.what_if.defender_what_if`, a line per defender."""
    figure = new_figure(3.3)
    ax = figure.subplots()
    ax.axhline(curves["p_make"].iloc[0], color=INK, linewidth=0.7, linestyle=":")
    labels = []
    for rank, curve in curves.groupby("defender"):
        labels.append(names.get(curve["player_id"].iloc[0], f"Defender {rank}"))
        ax.plot(curve["distance_ft"], curve["p_make"], "o-", markevery=[0])
    ax.set(
        title="Chance of a make with one defender further off: an association only",
        xlabel="His distance from the shooter (ft); the dot is where he stood",
    )
    # Without a floor on the range, a change of no consequence would fill the picture.
    lowest, highest = curves["p_make"].min(), curves["p_make"].max()
    ax.set_ylim(lowest - 0.02, highest + 0.02)
    as_percent(ax.yaxis)
    ax.grid(axis="y")
    figure.legend(ax.lines[1:], labels, loc="outside right upper")
    return figure
