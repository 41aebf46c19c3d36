"""Whether a statistic repeats: how well half of everyone's games agrees with the other half."""

import numpy as np
import pandas as pd

FEWEST_COMPARED = 8
_SPLITS = 200


def split_half(rows: pd.DataFrame, column: str, foretold: str | None = None) -> float:
    """The correlation across owners between their means of `column` in two halves of their games.

    Owners weigh by their shots. It is averaged over random splits, which are the same for every
    column of the same rows. `foretold` is another column to take the second half from.
    """
    if rows["owner"].nunique() < FEWEST_COMPARED:
        return np.nan
    nights = rows.groupby(["owner", "game_id"])
    owner_of = nights.size().index.codes[0]
    weights = np.bincount(owner_of, nights.size())
    starts = np.flatnonzero(np.diff(owner_of, prepend=-1))
    # Each owner's games are shuffled among themselves, and then dealt to the halves in turn.
    shuffled = (owner_of + np.random.default_rng(0).random((_SPLITS, len(owner_of)))).argsort()

    def centred_means(name: str, half: np.ndarray) -> np.ndarray:
        total, count = (
            np.add.reduceat(half * each.to_numpy(), starts, axis=1)
            for each in (nights[name].sum(), nights[name].count())
        )
        means = total / count.clip(1)
        return (means - np.average(means, 1, weights, keepdims=True)) * np.sqrt(weights)

    dealt = shuffled.argsort() % 2
    one, other = centred_means(column, dealt), centred_means(foretold or column, 1 - dealt)
    spreads = np.sqrt((one**2).sum(axis=1) * (other**2).sum(axis=1))
    return float(((one * other).sum(axis=1) / spreads.clip(1e-12)).mean())


def correlation_interval(correlation: float, games: pd.Series) -> tuple[float, float]:
    """Its 95% interval, given each owner's games.

    The mean over splits is an intraclass correlation in all but name, so this is Fisher's for that.
    """
    if np.isnan(correlation):
        return np.nan, np.nan
    centre = np.arctanh(np.clip(correlation, -0.999999, 0.999999))
    margin = 1.96 * np.sqrt((games / (games - 1)).mean() / (2 * (len(games) - 3)))
    return np.tanh(centre - margin), np.tanh(centre + margin)
