"""Averages per player or team, pulled towards the league as far as their noise warrants."""

import numpy as np
import pandas as pd
from scipy.special import softmax

_Z_95 = 1.96
_SPREADS_TRIED = 200
_ROUNDS = 3


def shrunk_means(
    values: pd.Series, groups: pd.Series, games: pd.Series, variances: pd.Series | None = None
) -> pd.DataFrame:
    """Each group's true mean less the league's, as `mean` with a 95% `lower` and `upper`.

    True means are taken to be normal around the league's. Their spread is unknown too, and is
    integrated over under a flat prior: its single best estimate is often zero on few games, which
    would claim to know everyone exactly. `variances` gives each value's own noise, where that is
    known; otherwise all have the variance seen within groups. A lone outlier is pulled in further
    than he deserves.
    """
    own = _Groups(groups, games, variances)
    return own.table(*own.shrink(values.to_numpy(float)))


def opposed_means(
    values: pd.Series,
    groups: pd.Series,
    opponents: pd.Series,
    games: pd.Series,
    variances: pd.Series | None = None,
) -> pd.DataFrame:
    """`shrunk_means` with the opponents' own effects taken out, each fitted in turn.

    The intervals keep the width that they had before. The opponents' fit soaks up some of the
    noise, so those of the last round would be too narrow.
    """
    own, other = (_Groups(each, games, variances) for each in (groups, opponents))
    seen = values.to_numpy(float)
    mean, margin = own.shrink(seen)
    for _ in range(_ROUNDS):
        theirs, _ = other.shrink(seen - mean[own.group_of])
        mean, _ = own.shrink(seen - theirs[other.group_of])
    return own.table(mean, margin)


class _Groups:
    """Which group each shot belongs to, and which night: one group's part of one game."""

    def __init__(self, groups: pd.Series, games: pd.Series, variances: pd.Series | None) -> None:
        self.group_of, self.names = pd.factorize(groups, sort=True)
        self.shots = np.bincount(self.group_of)
        self.night_of, nights = pd.factorize(
            pd.factorize(games)[0] * len(self.names) + self.group_of
        )
        self.group_of_night = nights % len(self.names)
        self.variances = None if variances is None else variances.to_numpy(float)

    def table(self, mean: np.ndarray, margin: np.ndarray) -> pd.DataFrame:
        columns = {"mean": mean, "lower": mean - margin, "upper": mean + margin}
        return pd.DataFrame(columns, self.names)

    def shrink(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each group's shrunk mean, and half the width of its interval."""
        values = values - values.mean()
        seen = np.bincount(self.group_of, values) / self.shots
        noise = self._noise_of_means(values - seen[self.group_of]).clip(1e-12)
        widest = 2 * (np.abs(seen).max() + np.sqrt(noise.min()))
        # Denser near zero, where a whole season pins the spread of shot making down.
        steps = (np.arange(_SPREADS_TRIED)[:, None] + 0.5) / _SPREADS_TRIED
        spread_squared = (widest * steps**2) ** 2
        total = spread_squared + noise
        log_likelihood = -0.5 * (np.log(total) + seen**2 / total).sum(axis=1)
        belief = softmax(log_likelihood + np.log(steps[:, 0]))
        kept = spread_squared / total
        means = kept * seen
        mean = belief @ means
        return mean, _Z_95 * np.sqrt(belief @ (kept * noise + (means - mean) ** 2))

    def _noise_of_means(self, deviations: np.ndarray) -> np.ndarray:
        """The variance of each group's mean: that of its shots, and what a game's shots share."""
        variances = self.variances
        if variances is None:
            pooled = (deviations**2).sum() / max(len(deviations) - len(self.names), 1)
            variances = np.full(len(deviations), pooled)
        shots, deviation, variance = (
            np.bincount(self.night_of, weights) for weights in (None, deviations, variances)
        )
        # The method of moments. Deviations are from the group's own mean, which absorbs this much.
        left = 1 - shots / self.shots[self.group_of_night]
        excess = (deviation**2 - left * variance).sum()
        shared = max(excess, 0) / max((left * shots**2).sum(), 1)
        return np.bincount(self.group_of_night, variance + shared * shots**2) / self.shots**2
