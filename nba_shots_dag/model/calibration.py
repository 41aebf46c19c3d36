"""How good a set of make probabilities is: scores, reliability and the Brier decomposition."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

ECE_BINS = 30
_PERFECT_MODEL_DRAWS = 4000


class BrierParts(NamedTuple):
    """Murphy's decomposition: Brier = uncertainty − resolution + miscalibration + within_bins."""

    uncertainty: float
    resolution: float
    miscalibration: float
    within_bins: float


def scores(made: ArrayLike, p_make: ArrayLike) -> dict[str, float]:
    """Every score of the report. Accuracy and F1 call a shot made from a probability of a half."""
    outcome, p = np.asarray(made, dtype=bool), np.asarray(p_make, dtype=float)
    called = p >= 0.5
    perfect_lower, perfect_upper = perfect_ece_range(p)
    return {
        "brier": brier(outcome, p),
        "log_loss": float(-np.log(np.where(outcome, p, 1 - p).clip(1e-15)).mean()),
        "auc": auc(outcome, p),
        "accuracy": float((called == outcome).mean()),
        "f1": float(2 * (called & outcome).sum() / max(called.sum() + outcome.sum(), 1)),
        "ece": ece(outcome, p),
        "perfect_ece_lower": perfect_lower,
        "perfect_ece_upper": perfect_upper,
    }


def score_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """One row of `scores` per model, from rows of `model, made, p_make`."""
    return pd.DataFrame(
        {"model": model, "shots": len(rows), **scores(rows["made"], rows["p_make"])}
        for model, rows in predictions.groupby("model", sort=False)
    )


def squared_errors(made: ArrayLike, p_make: ArrayLike) -> NDArray[np.float64]:
    """Each shot's share of the Brier score."""
    return (np.asarray(made, dtype=float) - np.asarray(p_make, dtype=float)) ** 2


def brier(made: ArrayLike, p_make: ArrayLike) -> float:
    """The mean squared error of the probabilities."""
    return float(squared_errors(made, p_make).mean())


def auc(made: ArrayLike, p_make: ArrayLike) -> float:
    """How often a make is rated above a miss, ties counting half. NaN unless there are both."""
    outcome = np.asarray(made, dtype=bool)
    makes, misses = int(outcome.sum()), int((~outcome).sum())
    if not makes or not misses:
        return np.nan
    ranks = pd.Series(np.asarray(p_make)).rank().to_numpy(dtype=float)
    return float((ranks[outcome].sum() - makes * (makes + 1) / 2) / (makes * misses))


def reliability(made: ArrayLike, p_make: ArrayLike, bins: int = ECE_BINS) -> pd.DataFrame:
    """`shots`, mean `p_make` and share `made` in each occupied one of `bins` equal-width bins."""
    p = np.asarray(p_make, dtype=float)
    bin_of = np.minimum((p * bins).astype(int), bins - 1)
    shots = np.bincount(bin_of)
    occupied = shots > 0
    return pd.DataFrame(
        {
            "shots": shots[occupied],
            "p_make": np.bincount(bin_of, p)[occupied] / shots[occupied],
            "made": np.bincount(bin_of, np.asarray(made, dtype=float))[occupied] / shots[occupied],
        }
    )


def reliability_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Each model's bins of `reliability`, from rows of `model, made, p_make`."""
    return pd.concat(
        reliability(rows["made"], rows["p_make"]).assign(model=model)
        for model, rows in predictions.groupby("model", sort=False)
    )


def ece(made: ArrayLike, p_make: ArrayLike, bins: int = ECE_BINS) -> float:
    """Expected calibration error: the gap between predicted and made, averaged over bins."""
    binned = reliability(made, p_make, bins)
    return float(np.average((binned["made"] - binned["p_make"]).abs(), weights=binned["shots"]))


def perfect_ece_range(p_make: ArrayLike, bins: int = ECE_BINS) -> tuple[float, float]:
    """The central 95% of the ECEs that chance alone would give if these probabilities were true."""
    binned = reliability(p_make, p_make, bins)
    shots, p = binned["shots"].to_numpy(), binned["p_make"].to_numpy()
    # A bin is so narrow that its makes are as good as binomial, which spares a draw per shot.
    makes = np.random.default_rng(0).binomial(shots, p, (_PERFECT_MODEL_DRAWS, len(p)))
    lower, upper = np.quantile(np.abs(makes - shots * p).sum(axis=1) / shots.sum(), [0.025, 0.975])
    return float(lower), float(upper)


def brier_parts(made: ArrayLike, p_make: ArrayLike, bins: int = ECE_BINS) -> BrierParts:
    """Split the Brier score over the bins of the ECE; `within_bins` is what binning leaves over."""
    binned = reliability(made, p_make, bins)
    share = binned["shots"] / binned["shots"].sum()
    base_rate = share @ binned["made"]
    uncertainty = float(base_rate * (1 - base_rate))
    resolution = float(share @ (binned["made"] - base_rate) ** 2)
    miscalibration = float(share @ (binned["made"] - binned["p_make"]) ** 2)
    within_bins = brier(made, p_make) - (uncertainty - resolution + miscalibration)
    return BrierParts(uncertainty, resolution, miscalibration, within_bins)
