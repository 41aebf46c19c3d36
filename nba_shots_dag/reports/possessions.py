"""The page that shows how far to trust the possessions, touches and actions of a data folder."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nba_shots_dag.reports.page import write_page
from nba_shots_dag.reports.style import (
    BLUE,
    GREY,
    ORANGE,
    PANEL_WIDTH_IN,
    as_percent,
    new_figure,
    styled,
)

_ENDINGS = {
    "made_shot": "A basket",
    "free_throw": "A made free throw",
    "rebound": "A defensive rebound",
    "steal": "A steal",
    "turnover": "Another turnover",
    "jump_ball": "A lost jump ball",
    "period_end": "The end of the period",
    "unknown": "Not logged",
}
_STARTS = {
    "steal": ("After a steal", ORANGE),
    "rebound": ("After a defensive rebound", BLUE),
    "made_shot": ("After a basket", GREY),
}
_LONGEST_S = 40
_MOST_GAMES_LISTED = 100


def write_possession_report(
    path: Path,
    checks: pd.DataFrame,
    games: pd.DataFrame,
    possessions: pd.DataFrame,
    touches: pd.DataFrame,
    actions: pd.DataFrame,
    *,
    simulated: bool,
) -> None:
    """Draws the stored tables of all games, with their `possession_checks`."""
    used = games[games["status"] == "ok"]
    counted = possessions[possessions["counted"]]
    counted = counted.assign(seconds=counted["start_clock"] - counted["end_clock"])
    doubted = used.explode("doubts").dropna(subset="doubts").groupby("game_id")["doubts"]
    context = {
        "games": len(used),
        "logged_games": possessions["game_id"].nunique(),
        "possessions": len(counted),
        "tracked_share": used["tracked_share"].mean(),
        "touches": len(touches),
        "passes": touches["from_player_id"].count(),
        "checks": checks,
        "doubted_games": doubted.ngroups,
        "doubted": doubted.agg("; ".join).reset_index().head(_MOST_GAMES_LISTED),
        "competitions": {
            name: _of_competition(own, counted, actions)
            for name, own in used.groupby("competition")
        },
    }
    write_page(path, "possessions.html", context, simulated=simulated)


def _of_competition(
    games: pd.DataFrame, possessions: pd.DataFrame, actions: pd.DataFrame
) -> dict[str, Any]:
    """Games and shot clocks differ in length, so no count or duration pools two competitions."""
    possessions, actions = (
        rows[rows["game_id"].isin(games["game_id"])] for rows in (possessions, actions)
    )
    return {
        "endings": _endings(possessions),
        "lengths": length_figure(possessions) if len(possessions) else None,
        "actions": _action_rates(actions, games),
    }


def _endings(possessions: pd.DataFrame) -> pd.DataFrame:
    endings = possessions.groupby("ended_by", as_index=False).agg(
        possessions=("points", "size"),
        points=("points", "mean"),
        seconds=("seconds", "mean"),
        tracked=("tracked_share", "mean"),
    )
    return endings.assign(
        ending=endings["ended_by"].map(_ENDINGS), share=endings["possessions"] / len(possessions)
    ).sort_values("possessions", ascending=False)


def _action_rates(actions: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    rates = actions.groupby("kind", as_index=False).agg(
        found=("kind", "size"), points=("points", "mean")
    )
    return rates.assign(
        action=rates["kind"]
        .replace({"hand_off": "hand-off", "post_up": "post-up"})
        .str.replace("_", " ")
        .str.capitalize(),
        a_game=rates["found"] / len(games),
        a_whole_game=rates["found"] / games["tracked_share"].sum(),
    ).sort_values("found", ascending=False)


@styled
def length_figure(possessions: pd.DataFrame) -> Figure:
    """How long possessions last, by how they began."""
    figure = new_figure(3.2, PANEL_WIDTH_IN)
    axes = figure.subplots()
    for started_by, (label, colour) in _STARTS.items():
        seconds = possessions.loc[possessions["started_by"] == started_by, "seconds"]
        if len(seconds):
            counts, edges = np.histogram(seconds, np.arange(0, _LONGEST_S + 1, 2) - 0.01)
            axes.stairs(counts / len(seconds), edges, color=colour, linewidth=2, label=label)
    axes.set(xlim=(0, _LONGEST_S), xlabel="Seconds of game clock", ylabel="Share of possessions")
    as_percent(axes.yaxis)
    if axes.patches:
        axes.legend()
    return figure
