"""Figures of how well the shot models predict."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nba_shots_dag.model.judging.calibration import reliability_table, score_table
from nba_shots_dag.reports.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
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
    "shot_distance_ft": "Distance to the basket (ft)",
    "closest_defender_ft": "Closest defender (ft)",
    "shot_clock": "Shot clock (s)",
    "tails": "The model's worst and best shots",
}
HEAD_NAMES = {
    "make": "Goes in",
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
    own = {model: _own_reliability_figure(bins, scores, model) for model in scores["model"]}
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
def _own_reliability_figure(bins: pd.DataFrame, scores: pd.DataFrame, model: str) -> Figure:
    figure = new_figure(4, 4.2)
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


@styled
def breakdown_figure(bands: pd.DataFrame) -> Figure:
    """Predicted beside made in the bands of `model.breakdowns`; `by` names their table."""
    figure = new_figure(5.8)
    for ax, (by, title) in zip(figure.subplots(2, 2).flat, BREAKDOWN_TITLES.items(), strict=True):
        table = bands[bands["by"] == by]
        place = np.arange(len(table))
        ax.vlines(place, table["lower"], table["upper"], color=INK, linewidth=1.2)
        ax.plot(place, table["p_make"], "_", color=ORANGE, ms=26, mew=2.5, label="Predicted")
        ax.plot(place, table["made"], "o", color=INK, label="Made")
        ticks = [
            f"{r.band}\n{r.shots:,} shots\nfrom {r.distance_ft:.0f} ft" for r in table.itertuples()
        ]
        ax.set_xticks(place, ticks)
        ax.tick_params(axis="x", labelsize=8)
        ax.set(title=title, xlim=(-0.5, max(len(table), 1) - 0.5))
        as_percent(ax.yaxis)
        ax.grid(axis="y")
    figure.legend(handles=figure.axes[0].lines, loc="outside upper right", ncols=2)
    return figure


@styled
def head_figure(bands: pd.DataFrame) -> Figure:
    """A row for each head of `head_scores.head_calibration`: by zone, and by shot clock."""
    heads = [head for head in HEAD_NAMES if bands["head"].eq(head).any()]
    figure = new_figure(0.4 + 1.9 * len(heads))
    rows = figure.subplots(len(heads), 2, sharey="row", squeeze=False, width_ratios=(5, 6))
    for head, axes in zip(heads, rows, strict=True):
        for ax, by, title in zip(
            axes, (["all", "zone"], ["shot_clock"]), ("zone", "shot clock (s)"), strict=True
        ):
            table = bands[(bands["head"] == head) & bands["by"].isin(by)]
            place = np.arange(len(table))
            ax.vlines(place, table["lower"], table["upper"], color=PALE, linewidth=26, zorder=1)
            ax.plot(place, table["p"], "_", color=ORANGE, ms=26, mew=2.5, label="Predicted")
            ax.plot(place, table["happened"], "o", color=INK, label="Happened")
            ax.set_xticks(place, [f"{r.band}\n{r.cases:,}" for r in table.itertuples()], size=8)
            ax.set(title=f"{HEAD_NAMES[head]}, by {title}", xlim=(-0.5, max(len(table), 1) - 0.5))
            as_percent(ax.yaxis)
            ax.grid(axis="y")
    figure.legend(handles=figure.axes[0].lines, loc="outside upper right", ncols=2)
    return figure
