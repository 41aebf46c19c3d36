"""The page that lets a user see for themselves that the releases are the right frames."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.reports.page import write_page
from nba_shots_dag.reports.style import BLUE, GREY, INK, ORANGE, PALE, new_figure, styled
from nba_shots_dag.shots.release_checks import SHARES, defender_shares_on_threes, release_checks
from nba_shots_dag.shots.releases import OK

SHOTS_PLOTTED = 30
_COLUMNS = 5
_AROUND_S, _TOP_FT = 2.0, 18
_TRACES = {"Ball's height": INK, "Ball to shooter": ORANGE, "Ball to basket": BLUE}


def write_release_report(
    path: Path, shots: pd.DataFrame, load_tracking: Callable[[str], Tracking], *, simulated: bool
) -> None:
    """`shots` are all games' corrected shots; `load_tracking` gives a game's frames by its id."""
    found = shots[shots["status"] == OK].sort_values(["game_id", "event_id"])
    picks = {
        "random": found.sample(min(SHOTS_PLOTTED, len(found)), random_state=0),
        "least_certain": found.nsmallest(SHOTS_PLOTTED, "release_certainty"),
    }
    checks = release_checks(shots)
    context = {
        "attempts": len(shots),
        "covered": shots["covered"].sum(),
        "found": len(found),
        "games": shots["game_id"].nunique(),
        "checks": checks.assign(
            meaning=[SHARES[name][0] for name in checks.index],
            verdict=np.where(checks["passed"], "passed", "FAILED"),
        ),
        "defenders": defender_shares_on_threes(shots)
        .rename_axis("range")
        .reset_index(name="share"),
        "figures": {
            name: release_figure(rows, load_tracking) for name, rows in picks.items() if len(rows)
        },
    }
    write_page(path, "releases.html", context, simulated=simulated)


@styled
def release_figure(shots: pd.DataFrame, load_tracking: Callable[[str], Tracking]) -> Figure:
    """For each found shot, the ball's height and distances in the seconds around its release."""
    rows = -(-len(shots) // _COLUMNS)
    figure = new_figure(0.7 + 1.6 * rows)
    grid = figure.subplots(rows, _COLUMNS, sharex=True, sharey=True, squeeze=False)
    grid[0, 0].set(xlim=(-_AROUND_S, _AROUND_S), ylim=(0, _TOP_FT), xticks=[-1, 0, 1])
    grid[0, 0].set_yticks([0, 5, 10, 15])
    for game_id, of_game in shots.reset_index(drop=True).groupby("game_id"):
        tracking = load_tracking(game_id)
        for shot in of_game.itertuples():
            _draw_release(grid.flat[shot.Index], tracking, shot)
    for unused in grid.flat[len(shots) :]:
        unused.set_visible(False)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.supxlabel("Seconds from the release", fontsize=9)
    figure.supylabel("Feet", fontsize=9)
    return figure


def _draw_release(axes: Axes, tracking: Tracking, shot: Any) -> None:
    time_s = (tracking.unix_ms - shot.release_unix_ms) / 1000
    near = np.abs(time_s) <= _AROUND_S
    ball = tracking.ball[near]
    players_ft = np.linalg.norm(tracking.positions[near] - ball[:, None, :2], axis=-1)
    is_shooter = tracking.player_ids[near] == shot.shooter_id
    traces = (
        ball[:, 2],
        np.fmin.reduce(np.where(is_shooter, players_ft, np.nan), axis=1),
        np.linalg.norm(tracking.competition.court.to_half_court(ball[:, :2], shot.basket), axis=-1),
    )
    axes.axhline(RIM_HEIGHT_FT, color=PALE, linewidth=1)
    axes.axvline(0, color=GREY, linewidth=1)
    for (label, colour), trace_ft in zip(_TRACES.items(), traces, strict=True):
        axes.plot(time_s[near], trace_ft, color=colour, linewidth=1.2, label=label)
    action = "Shot" if pd.isna(shot.action_type) else shot.action_type.removesuffix(" Shot")
    axes.set_title(
        f"{action[:22].strip()}, {'made' if shot.made else 'missed'}\n"
        f"{shot.game_id}:{shot.event_id}, {shot.release_certainty:.0%} sure",
        fontsize=7,
        fontweight="normal",
    )
