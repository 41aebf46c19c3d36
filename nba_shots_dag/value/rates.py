"""Averages that no game sees itself in."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nba_shots_dag.model.folds import FOLDS


def rate_elsewhere(
    totals: np.ndarray, counts: np.ndarray, prior: ArrayLike, weight: float
) -> np.ndarray:
    """For each fold, along the first axis, the mean in all others, with `weight` of the `prior`."""
    total, count = (np.tensordot(1 - np.eye(FOLDS), cells, axes=1) for cells in (totals, counts))
    return (total + weight * np.asarray(prior)) / (count + weight)


def held_out_rate(
    outcomes: pd.Series, folds: ArrayLike, groups: ArrayLike, prior: ArrayLike, weight: float
) -> np.ndarray:
    """The same for each row and its group, numbered from 0. Missing outcomes don't count."""
    values = outcomes.to_numpy(float, na_value=np.nan)
    cell = tuple(np.broadcast_arrays(np.asarray(folds), np.asarray(groups)))
    totals, counts, priors = np.zeros((3, FOLDS, np.max(groups) + 1))
    np.add.at(totals, cell, np.nan_to_num(values))
    np.add.at(counts, cell, ~np.isnan(values))
    priors[cell] = prior
    return rate_elsewhere(totals, counts, priors, weight)[cell]
