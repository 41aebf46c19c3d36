"""One fit as a worker's job. Its draws stay on disk, so the caller needs no PyMC."""

import logging
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag.shooters.settings import ShooterSettings


@dataclass(frozen=True)
class SavedFit:
    name: str
    model: str
    tau: float | None
    coefficients: pd.DataFrame
    trace: pd.DataFrame
    posterior: Path
    sweeps: int
    seconds: float


def fit_and_save(
    frame: pd.DataFrame, settings: ShooterSettings, folder: Path, tau: float | None
) -> SavedFit:
    """Fit the quantile `tau` of the rating, or its mean for None."""
    # Without a C compiler, PyTensor warns on import of a slowness that these fits don't have.
    logging.getLogger("pytensor.configdefaults").setLevel(logging.ERROR)
    from nba_shots_dag.shooters.fit import fit_lasso, fit_quantile

    if tau is None:
        model, name, fit = "blasso", "blasso", fit_lasso(frame, RATING, settings)
    else:
        model, name, fit = "balqr", f"balqr-{tau}", fit_quantile(frame, RATING, tau, settings)
    posterior = folder / f"{name}.nc"
    fit.save_posterior(posterior)
    label = {"model": model, "tau": float("nan") if tau is None else tau}
    coefficients, trace = fit.coefficients.assign(**label), fit.slowest_trace().assign(**label)
    return SavedFit(name, model, tau, coefficients, trace, posterior, fit.sweeps, fit.seconds)
