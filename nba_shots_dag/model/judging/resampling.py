"""Intervals from resampling whole games, because the shots of one game are not independent."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

RESAMPLES = 2000


class Estimate(NamedTuple):
    """A mean and its 95% interval, whose ends are NaN when there is nothing to resample."""

    mean: float
    lower: float
    upper: float


def resampled_mean(values: ArrayLike, clusters: ArrayLike) -> Estimate:
    """The mean of `values`, with an interval from resampling `clusters`, which are mostly games.

    With few clusters plain percentiles are too narrow, so the interval is stretched to the width
    that Student's t would give if the clusters' totals were normal.
    """
    cluster_of, names = pd.factorize(pd.Series(clusters), sort=True)
    count = len(names)
    if count == 0:
        return Estimate(np.nan, np.nan, np.nan)
    totals = np.bincount(cluster_of, weights=np.asarray(values, dtype=float))
    sizes = np.bincount(cluster_of)
    mean = float(totals.sum() / sizes.sum())
    if count == 1:
        return Estimate(mean, np.nan, np.nan)
    drawn = np.random.default_rng(0).integers(count, size=(RESAMPLES, count))
    means = totals[drawn].sum(axis=1) / sizes[drawn].sum(axis=1)
    widening = np.sqrt(count / (count - 1)) * stdtrit(count - 1, 0.975) / ndtri(0.975)
    lower, upper = mean + widening * (np.quantile(means, [0.025, 0.975]) - mean)
    return Estimate(mean, float(lower), float(upper))
