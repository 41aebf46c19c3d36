"""Predicted against made for kinds of shot, where an overall score could hide a bias."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nba_shots_dag.model.checks import tails
from nba_shots_dag.model.judging.resampling import resampled_mean

# The edges between bands. Those of the defender and the clock are the NBA's own.
BANDS = {
    "shot_distance_ft": (4, 10, 16, 22, 26),
    "closest_defender_ft": (2, 4, 6),
    "shot_clock": (4, 7, 15, 18, 22),
}
# Open shots come from further out, so over all distances they would seem to go in least.
NEAR_FT = 10


def breakdowns(shots: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A table by distance, shot clock, the room on near and far shots, and for the `tails`.

    Each has a row per `band` with `shots`, their mean `distance_ft` and `p_make`, and the share
    `made` with its interval.
    """
    is_near = shots["shot_distance_ft"] < NEAR_FT
    bands = {
        "shot_distance_ft": banded(shots, "shot_distance_ft"),
        "shot_clock": banded(shots, "shot_clock"),
        "room_near": banded(shots[is_near], "closest_defender_ft"),
        "room_far": banded(shots[~is_near], "closest_defender_ft"),
    }
    tables = {name: _predicted_and_made(each) for name, each in bands.items()}
    rare, common = tails(shots, share=0.02), tails(shots)
    tables["tails"] = _predicted_and_made(
        {
            "worst 2%": rare["worst"],
            "worst 10%": common["worst"],
            "best 10%": common["best"],
            "best 2%": rare["best"],
        }
    )
    return tables


def banded(shots: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    starts = (0, *BANDS[column])
    names = [f"{start}–{end}" for start, end in zip(starts, BANDS[column], strict=False)]
    band = pd.cut(shots[column], [*starts, np.inf], right=False, labels=[*names, f"{starts[-1]}+"])
    return {str(name): rows for name, rows in shots.groupby(band, observed=True)}


def _predicted_and_made(bands: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    rows = []
    for band, shots in bands.items():
        p_make = shots["p_make"].mean()
        # The gap is what is resampled, so a band's mix of easy and hard shots adds no width.
        gap = resampled_mean(shots["made"].astype(float) - shots["p_make"], shots["game_id"])
        made = (p_make + np.array(gap)).clip(0, 1)
        rows.append((band, len(shots), shots["shot_distance_ft"].mean(), p_make, *made))
    return pd.DataFrame(
        rows, columns=["band", "shots", "distance_ft", "p_make", "made", "lower", "upper"]
    )
