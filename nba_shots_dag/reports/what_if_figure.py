"""How a shot's rating moves with each defender further off."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from nba_shots_dag.reports.style import INK, PANEL_WIDTH_IN, as_percent, new_figure, styled


@styled
def what_if_figure(curves: pd.DataFrame, names: Mapping[int, str]) -> Figure:
    """The rows of `defender_what_if`, a line per defender."""
    figure = new_figure(4.2, PANEL_WIDTH_IN)
    ax = figure.subplots()
    ax.axhline(curves["p_make"].iloc[0], color=INK, linewidth=0.7, linestyle=":")
    labels = []
    for rank, curve in curves.groupby("defender"):
        labels.append(names.get(curve["player_id"].iloc[0], f"Defender {rank}"))
        ax.plot(curve["distance_ft"], curve["p_make"], "o-", markevery=[0])
    ax.set(title="Chance of a make", xlabel="The defender's distance from the shooter (ft)")
    # Without a floor on the range, a change of no consequence would fill the picture.
    lowest, highest = curves["p_make"].min(), curves["p_make"].max()
    ax.set_ylim(lowest - 0.02, highest + 0.02)
    as_percent(ax.yaxis)
    ax.grid(axis="y")
    figure.legend(ax.lines[1:], labels, loc="outside lower center", ncols=2)
    return figure
