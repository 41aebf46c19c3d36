"""The page that lets a user see for themselves that the releases are the right frames."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT
from nba_shots_dag.reports.page import write_page
from nba_shots_dag.reports.style import BLUE, GREY, INK, ORANGE, PALE, new_figure, styled
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.release_traces import AROUND_S, DOUBTED
from nba_shots_dag.shots.releases import OK

_COLUMNS = 5
_TOP_FT = 18
_LINES = {
    "height_ft": ("Ball's height", INK),
    "to_shooter_ft": ("Ball to shooter", ORANGE),
    "to_basket_ft": ("Ball to basket", BLUE),
}


def write_release_report(
    path: Path, shots: pd.DataFrame, checks: pd.DataFrame, traces: pd.DataFrame, *, simulated: bool
) -> None:
    """Draws all games' corrected `shots`, with their `release_checks` and `release_traces`."""
    doubted = traces[traces["pick"] == DOUBTED]
    context = {
        "attempts": len(shots),
        "covered": shots["covered"].sum(),
        "found": (shots["status"] == OK).sum(),
        "sound": is_sound(shots).sum(),
        "games": shots["game_id"].nunique(),
        "checks": checks.assign(verdict=np.where(checks["passed"], "passed", "FAILED")),
        "doubts": _tally(shots, "doubts"),
        "mends": _tally(shots, "mended"),
        "doubted": doubted.assign(reasons=doubted["doubts"].map("; ".join)),
        "figures": {pick: release_figure(rows) for pick, rows in traces.groupby("pick")},
    }
    write_page(path, "releases.html", context, simulated=simulated)


def _tally(shots: pd.DataFrame, column: str) -> pd.DataFrame:
    """How many shots have each text in a column of lists, and how many of those went in."""
    each = shots[[column, "made"]].explode(column).rename(columns={column: "text"})
    counts = each.groupby("text", as_index=False).agg(shots=("made", "size"), made=("made", "sum"))
    return counts.sort_values("shots", ascending=False)


@styled
def release_figure(traces: pd.DataFrame) -> Figure:
    """For each shot, the ball's height and distances in the seconds around its release."""
    rows = -(-len(traces) // _COLUMNS)
    figure = new_figure(0.7 + 1.6 * rows)
    grid = figure.subplots(rows, _COLUMNS, sharex=True, sharey=True, squeeze=False)
    grid[0, 0].set(xlim=(-AROUND_S, AROUND_S), ylim=(0, _TOP_FT), xticks=[-1, 0, 1])
    grid[0, 0].set_yticks([0, 5, 10, 15])
    for axes, shot in zip(grid.flat, traces.itertuples(), strict=False):
        _draw_release(axes, shot)
    for unused in grid.flat[len(traces) :]:
        unused.set_visible(False)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.supxlabel("Seconds from the release", fontsize=9)
    figure.supylabel("Feet", fontsize=9)
    return figure


def _draw_release(axes: Axes, shot: Any) -> None:
    axes.axhline(RIM_HEIGHT_FT, color=PALE, linewidth=1)
    axes.axvline(0, color=GREY, linewidth=1)
    for trace, (label, colour) in _LINES.items():
        axes.plot(shot.time_s, getattr(shot, trace), color=colour, linewidth=1.2, label=label)
    action = "Shot" if pd.isna(shot.action_type) else shot.action_type.removesuffix(" Shot")
    axes.set_title(
        f"{action[:22].strip()}, {'made' if shot.made else 'missed'}\n"
        f"{shot.game_id}:{shot.event_id}, {shot.release_certainty:.0%} sure",
        fontsize=7,
        fontweight="normal",
    )
