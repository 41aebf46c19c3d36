"""Figures of how well the shot models predict."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nba_shots_dag.model.calibration import reliability_table, score_table
from nba_shots_dag.model.judging.breakdowns import NEAR_FT
from nba_shots_dag.reports.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    PANEL_WIDTH_IN,
    as_percent,
    new_figure,
    styled,
)

MODEL_NAMES = {
    "constant": "Constant",
    "logistic": "Logistic regression",
    "shot_log": "Boosting on shot logs",
    "boosting": "Gradient boosting",
    "gnn_log_loss": "GNN, log loss",
    "gnn_brier": "GNN, Brier loss",
    "shot_quality": "Shot quality",
}
BREAKDOWN_TITLES = {
    "shot_distance_ft": "By distance to the basket (ft)",
    "shot_clock": "By shot clock (s)",
    "room_near": f"Inside {NEAR_FT} ft, by the closest defender's distance (ft)",
    "room_far": f"From {NEAR_FT} ft out, by the closest defender's distance (ft)",
    "tails": "The model's worst and best shots",
}
HEAD_NAMES = {
    "fouled_miss": "Fouled, and misses",
    "and_one": "Fouled, if it goes in",
    "offensive_rebound": "Offensive rebound",
}
# With fewer shots a bin's share is too rough to read anything from.
FEWEST_IN_BIN = 10


def model_figures(predictions: pd.DataFrame) -> dict[str, Figure]:
    """The figures that are kept with a training run, from predictions that hold `made`.

    Each model's own reliability diagram stands under its name, and `reliability` compares them.
    """
    bins, scores = reliability_table(predictions), score_table(predictions)
    own = {model: own_reliability_figure(bins, scores, model) for model in scores["model"]}
    return {"reliability": reliability_figure(bins, scores), **own}


@styled
def reliability_figure(bins: pd.DataFrame, scores: pd.DataFrame) -> Figure:
    """A diagram for each model but the constant, from `reliability_table` and `score_table`."""
    present = set(scores["model"]) - {"constant"}
    models = [model for model in reversed(MODEL_NAMES) if model in present]
    rows = -(-len(models) // 3)
    figure = new_figure(3.1 * rows)
    for place, model in enumerate(models, start=1):
        _draw_reliability(figure.add_subplot(rows, 3, place), bins, scores, model)
    return figure


@styled
def own_reliability_figure(bins: pd.DataFrame, scores: pd.DataFrame, model: str) -> Figure:
    figure = new_figure(3.2, 3.4)
    _draw_reliability(figure.subplots(), bins, scores, model)
    return figure


def _draw_reliability(ax: Axes, bins: pd.DataFrame, scores: pd.DataFrame, model: str) -> None:
    bins = bins[(bins["model"] == model) & (bins["shots"] >= FEWEST_IN_BIN)]
    p = bins["p_make"]
    by_chance = 1.96 * np.sqrt(p * (1 - p) / bins["shots"])
    ax.bar(p, 0.16 * bins["shots"] / bins["shots"].max(), width=0.028, color=GREY, alpha=0.5)
    ax.fill_between(p, p - by_chance, p + by_chance, color=PALE, linewidth=0)
    ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
    ax.plot(p, bins["made"], "o", color=BLUE, markersize=3.5, clip_on=False, in_layout=False)
    of_model = scores.set_index("model").loc[model]
    error, lower, upper = of_model[["ece", "perfect_ece_lower", "perfect_ece_upper"]]
    ax.text(0.04, 0.97, f"ECE {error:.3f}\nperfect: {lower:.3f}–{upper:.3f}", va="top")
    ax.set(title=MODEL_NAMES[model], xlim=(0, 1), ylim=(0, 1), xlabel="Predicted", ylabel="Made")
    as_percent(ax.xaxis)
    as_percent(ax.yaxis)


def breakdown_figures(bands: pd.DataFrame) -> dict[str, Figure]:
    """By caption, predicted beside made in each table of `breakdowns`, which `by` names."""
    shown = bands.rename(columns={"shots": "cases", "p_make": "p", "made": "happened"})
    tables = {title: shown[shown["by"] == by] for by, title in BREAKDOWN_TITLES.items()}
    return {title: _band_figure(table) for title, table in tables.items() if len(table)}


def head_figures(bands: pd.DataFrame) -> dict[str, Figure]:
    """The same for each head of `head_calibration`, by zone and by shot clock."""
    return {
        f"{name}, by {title}": _band_figure(table)
        for head, name in HEAD_NAMES.items()
        for by, title in ((["all", "zone"], "zone"), (["shot_clock"], "shot clock (s)"))
        if len(table := bands[(bands["head"] == head) & bands["by"].isin(by)])
    }


@styled
def _band_figure(bands: pd.DataFrame) -> Figure:
    figure = new_figure(2.2, PANEL_WIDTH_IN)
    # Working out a layout would take longer than all the drawing.
    figure.set_layout_engine("none")
    ax, place = figure.add_axes((0.11, 0.19, 0.88, 0.78)), np.arange(len(bands))
    ax.vlines(place, bands["lower"], bands["upper"], color=PALE, linewidth=26, zorder=1)
    ax.plot(place, bands["p"], "_", color=ORANGE, ms=26, mew=2.5)
    ax.plot(place, bands["happened"], "o", color=INK)
    ax.set_xticks(place, [f"{row.band}\n{row.cases:,}" for row in bands.itertuples()])
    ax.set_xlim(-0.5, len(bands) - 0.5)
    as_percent(ax.yaxis)
    ax.grid(axis="y")
    return figure
