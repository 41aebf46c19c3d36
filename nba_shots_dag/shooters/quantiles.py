"""Predicted quantiles of the rating as rows, and their scores."""

import numpy as np
import pandas as pd

MODELS = {
    "balqr": "Adaptive-lasso quantile regression",
    "balqr_unadjusted": "The same, without the conformal adjustment",
    "blasso": "Bayesian lasso",
    "unpenalised": "Unpenalised quantile regression",
    "league": "The league's quantile for everyone",
}
MEDIAN = 0.5


def as_rows(
    model: str, quantiles: np.ndarray, taus: list[float], rating: pd.Series
) -> pd.DataFrame:
    """Quantiles [players, τ] as a row each, in order and no lower than a rating can be.

    Sorting never makes a set of quantiles worse (Chernozhukov, Fernández-Val and Galichon 2010).
    """
    index = pd.MultiIndex.from_product([rating.index, taus], names=[rating.index.name, "tau"])
    columns = {
        "model": model,
        "predicted": np.sort(quantiles, axis=1).clip(min=0).ravel(),
        "actual": np.repeat(rating.to_numpy(), len(taus)),
    }
    return pd.DataFrame(columns, index).reset_index()


def score_quantiles(predictions: pd.DataFrame) -> pd.DataFrame:
    """The pinball loss and the share of players below the prediction, by model and τ."""
    error, tau = predictions.actual - predictions.predicted, predictions.tau
    scored = predictions.assign(
        pinball_loss=np.maximum(tau * error, (tau - 1) * error), share_below=error < 0
    )
    groups = scored.groupby(["model", "tau"], sort=False, as_index=False)
    return groups[["pinball_loss", "share_below"]].mean()
