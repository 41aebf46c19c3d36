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
    known; otherwise all have the variance seen within groups.
    """
    shots = pd.DataFrame({"value": values - values.mean(), "group": groups, "game": games})
    seen = shots.groupby("group")["value"].mean()
    shots["deviation"] = shots["value"] - shots["group"].map(seen)
    if variances is None:
        shots["variance"] = (shots["deviation"] ** 2).sum() / max(len(shots) - len(seen), 1)
    else:
        shots["variance"] = variances
    noise = _noise_of_means(shots).to_numpy().clip(1e-12)

    widest = 2 * (seen.abs().max() + np.sqrt(noise.min()))
    # Denser near zero, where a whole season pins the spread of shot making down.
    steps = (np.arange(_SPREADS_TRIED)[:, None] + 0.5) / _SPREADS_TRIED
    spread_squared = (widest * steps**2) ** 2
    total = spread_squared + noise
    log_likelihood = -0.5 * (np.log(total) + seen.to_numpy() ** 2 / total).sum(axis=1)
    belief = softmax(log_likelihood + np.log(steps[:, 0]))
    kept = spread_squared / total
    means = kept * seen.to_numpy()
    mean = belief @ means
    margin = _Z_95 * np.sqrt(belief @ (kept * noise + (means - mean) ** 2))
    return pd.DataFrame({"mean": mean, "lower": mean - margin, "upper": mean + margin}, seen.index)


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
    plain = own = shrunk_means(values, groups, games, variances)
    for _ in range(_ROUNDS):
        theirs = shrunk_means(values - groups.map(own["mean"]), opponents, games, variances)
        own = shrunk_means(values - opponents.map(theirs["mean"]), groups, games, variances)
    return plain.add(own["mean"] - plain["mean"], axis=0)


def _noise_of_means(shots: pd.DataFrame) -> pd.Series:
    """The variance of each group's mean: that of its shots, and what each game's shots share."""
    nights = shots.groupby(["group", "game"]).agg(
        shots=("deviation", "size"), deviation=("deviation", "sum"), variance=("variance", "sum")
    )
    in_group = nights["shots"].groupby("group").transform("sum")
    # The method of moments. Deviations are from the group's own mean, which absorbs this much.
    left = 1 - nights["shots"] / in_group
    excess = (nights["deviation"] ** 2 - left * nights["variance"]).sum()
    shared = max(excess, 0) / max((left * nights["shots"] ** 2).sum(), 1)
    return (
        ((nights["variance"] + shared * nights["shots"] ** 2) / in_group**2).groupby("group").sum()
    )
