"""Models compared in pairs, shot by shot, which cancels the luck that they share."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from nba_shots_dag.model.calibration import squared_errors
from nba_shots_dag.model.judging.resampling import Estimate, resampled_mean

SHOT_KEY = ["game_id", "event_id"]
RECOMMENDED = "shot_quality"


def with_outcomes(predictions: pd.DataFrame, shots: pd.DataFrame) -> pd.DataFrame:
    """The predictions with each shot's `made`, and its `points` where `shots` has them."""
    return predictions.merge(shots.filter([*SHOT_KEY, "made", "points"]), on=SHOT_KEY)


def of_model(predictions: pd.DataFrame, model: str = RECOMMENDED) -> pd.DataFrame:
    """One model's rows."""
    return predictions[predictions["model"] == model]


def paired_gains(model: pd.DataFrame, rival: pd.DataFrame) -> pd.DataFrame:
    """The rows of `model` that `rival` also scored, with `gain`: how much smaller its error was.

    Both hold one model's `game_id, event_id, p_make`, and `model` also holds `made`.
    """
    both = model.merge(rival[[*SHOT_KEY, "p_make"]], on=SHOT_KEY, suffixes=("", "_rival"))
    rival_errors = squared_errors(both["made"], both["p_make_rival"])
    return both.assign(gain=rival_errors - squared_errors(both["made"], both["p_make"]))


def brier_gain(model: pd.DataFrame, rival: pd.DataFrame) -> Estimate:
    """By how much `model` leads `rival` in Brier score on the shots that both scored."""
    both = paired_gains(model, rival)
    return resampled_mean(both["gain"], both["game_id"])


def points_per_game(model: pd.DataFrame, rival: pd.DataFrame, shots_per_game: float) -> Estimate:
    """The typical part of a team's score in a game that `model` explains and `rival` calls luck.

    A shot's gain, times its value squared, is the fall in the squared error of its expected points.
    Squared errors add up over a team's shots, and the root of their sum is in points again. It is
    negative where `rival` is the better model.
    """
    both = paired_gains(model, rival)
    squared_points = resampled_mean(both["gain"] * both["points"] ** 2, both["game_id"])
    per_game = shots_per_game * np.array(squared_points)
    return Estimate(*(np.sign(per_game) * np.sqrt(np.abs(per_game))).tolist())


def comparison_table(
    predictions: pd.DataFrame, pairs: Iterable[tuple[str, str]], shots_per_game: float
) -> pd.DataFrame:
    """For each (model, rival), the Brier `gain` and its worth in `points`, with 95% intervals."""
    rows = []
    for model, rival in pairs:
        sides = of_model(predictions, model), of_model(predictions, rival)
        rows.append((model, rival, *brier_gain(*sides), *points_per_game(*sides, shots_per_game)))
    estimates = [f"{name}{end}" for name in ("gain", "points") for end in ("", "_lower", "_upper")]
    return pd.DataFrame(rows, columns=["model", "rival", *estimates])
