"""Fit either regression to any DataFrame, sampling until the chains have converged."""

import time
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist
from typing import Any

import arviz as az
import numpy as np
import pandas as pd
import pymc as pm
import pytensor
from pymc.model.transform.conditioning import remove_value_transforms

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import require_setting
from nba_shots_dag.shooters.design import INTERCEPT, Scaling, numeric_columns, split_frame
from nba_shots_dag.shooters.gibbs import Regression, lay_out, sweeps_per_draw
from nba_shots_dag.shooters.intervals import corrected_errors
from nba_shots_dag.shooters.models import GibbsStep, lasso_model, quantile_model
from nba_shots_dag.shooters.settings import ShooterSettings

CHAINS = 4
WARM_UP_DRAWS, NUTS_WARM_UP_DRAWS = 100, 1_000
MAX_DOUBLINGS = 5
TRACE_DRAWS = 200
DEFAULTS = ShooterSettings()


@dataclass(frozen=True)
class Fit:
    """A fitted regression. `tau` is None for the lasso.

    `coefficients` has a row a term: mean, sd (of the posterior), corrected_sd, lower, upper, ess
    and r_hat, in the response's unit per standard deviation (or per 1 of a binary predictor).
    `posterior` is what `pm.sample` returned, with `intercept` and `beta` in that unit too.
    """

    tau: float | None
    coefficients: pd.DataFrame
    posterior: Any
    scaling: Scaling
    converged: bool
    sweeps: int
    seconds: float

    def predict(self, frame: pd.DataFrame) -> pd.Series:
        """The fitted quantile, or mean, at the posterior mean and with no conformal adjustment."""
        predictors = numeric_columns(frame, list(self.scaling.centres.index))
        values = self.scaling.predict(predictors, self.coefficients["mean"].to_numpy())
        return pd.Series(values, frame.index)

    def slowest_trace(self) -> pd.DataFrame:
        """Evenly spaced draws (term, chain, draw, value) of the slope with the fewest effective."""
        slopes = self.coefficients.iloc[1:]
        term = slopes.term[slopes.ess.idxmin()]
        draws = self.posterior.posterior["beta"].sel(term=term)
        shown = draws[:, :: max(1, draws.sizes["draw"] // TRACE_DRAWS)]
        return shown.to_dataframe("value").reset_index()

    def save_posterior(self, path: Path) -> None:
        """Write a file for `arviz.from_netcdf`."""
        with replacing(path) as scratch:
            self.posterior.to_netcdf(str(scratch), engine="h5netcdf")


def fit_quantile(
    frame: pd.DataFrame, response: str, tau: float, settings: ShooterSettings = DEFAULTS
) -> Fit:
    """Regress quantile `tau` of the `response` column on all other columns (adaptive lasso)."""
    require_setting(0 < tau < 1, f"tau must lie between 0 and 1, not {tau}")
    return _fit(frame, response, float(tau), settings)


def fit_lasso(frame: pd.DataFrame, response: str, settings: ShooterSettings = DEFAULTS) -> Fit:
    """Regress the mean of the `response` column on all other columns (Bayesian lasso)."""
    return _fit(frame, response, None, settings)


# PyTensor's C code needs a compiler, and on macOS a linker flag that Xcode has dropped. numba
# compiles the samplers' inner loops, so PyMC's other graphs can stay in Python.
@pytensor.config.change_flags(cxx="", mode="FAST_COMPILE")
def _fit(frame: pd.DataFrame, response: str, tau: float | None, settings: ShooterSettings) -> Fit:
    started = time.perf_counter()
    predictors, outcome = split_frame(frame, response)
    scaling = Scaling.of(predictors, outcome)
    data = lay_out(scaling.predictors(predictors), scaling.response(outcome))
    terms = [str(name) for name in predictors.columns]
    model = lasso_model(data, terms) if tau is None else quantile_model(data, terms, tau)
    for doublings in range(MAX_DOUBLINGS + 1):
        trace, sweeps = _sample(model, data, tau, settings, effort=2**doublings)
        ess, r_hat = _per_term(az.ess, trace), _per_term(az.rhat, trace)
        converged = bool(ess.min() >= settings.target_ess and r_hat.max() <= settings.max_r_hat)
        if converged:
            break
    coefficients = _summarise(trace, data, tau, scaling, settings.interval)
    coefficients.insert(0, "term", [INTERCEPT, *terms])
    _to_response_units(trace, tau, scaling)
    return Fit(
        tau=tau,
        coefficients=coefficients.assign(ess=ess, r_hat=r_hat),
        posterior=trace,
        scaling=scaling,
        converged=converged,
        sweeps=sweeps,
        seconds=time.perf_counter() - started,
    )


def _sample(
    model: pm.Model, data: Regression, tau: float | None, settings: ShooterSettings, effort: int
) -> tuple[Any, int]:
    """The chains, and the sweeps (or NUTS draws) in them."""
    # Chains that agree still give an R-hat above 1, by an amount that falls with their length.
    draws = max(settings.target_ess, round(5 / (settings.max_r_hat - 1)))
    if settings.sampler == "nuts":
        step = pm.NUTS(model=model, compile_kwargs={"mode": "NUMBA"})
        draws, warm_up, sweeps = draws * effort, NUTS_WARM_UP_DRAWS, 1
    else:
        model = remove_value_transforms(model)
        warm_up, sweeps = WARM_UP_DRAWS, sweeps_per_draw(tau) * effort
        step = GibbsStep(data=data, tau=tau, sweeps=sweeps, model=model)
    # R-hat means something only if the chains start far apart.
    starts = np.random.default_rng(settings.seed).normal(0, 0.5, (CHAINS, data.rows.shape[1]))
    trace = pm.sample(
        draws,
        tune=warm_up,
        step=step,
        model=model,
        initvals=[{"intercept": start[0], "beta": start[1:]} for start in starts],
        chains=CHAINS,
        cores=1,
        random_seed=settings.seed,
        nuts_sampler="pymc",
        progressbar=False,
        quiet=True,
        compute_convergence_checks=False,
    )
    return trace, CHAINS * draws * sweeps


def _per_term(diagnostic: Any, trace: Any) -> np.ndarray:
    values = diagnostic(trace, var_names=["intercept", "beta"])
    return np.append(values["intercept"].values, values["beta"].values)


def _noise_name(tau: float | None) -> str:
    return "variance" if tau is None else "sigma"


def _summarise(
    trace: Any, data: Regression, tau: float | None, scaling: Scaling, interval: float
) -> pd.DataFrame:
    noise = trace.posterior[_noise_name(tau)].values.ravel()
    slopes = trace.posterior["beta"].values.reshape(len(noise), -1)
    beta = np.column_stack([trace.posterior["intercept"].values.ravel(), slopes])
    mean = scaling.in_response_units(beta.mean(axis=0))
    corrections = corrected_errors(data.rows, data.response, beta, noise, tau)
    error, shrinkage = np.multiply(corrections, scaling.response_scale)
    reach = NormalDist().inv_cdf((1 + interval) / 2) * error
    return pd.DataFrame(
        {
            "mean": mean,
            "sd": beta.std(axis=0, ddof=1) * scaling.response_scale,
            "corrected_sd": error,
            "lower": mean - reach + shrinkage.clip(max=0),
            "upper": mean + reach + shrinkage.clip(min=0),
        }
    )


def _to_response_units(trace: Any, tau: float | None, scaling: Scaling) -> None:
    posterior, scale = trace.posterior, scaling.response_scale
    posterior["intercept"] = posterior["intercept"] * scale + scaling.response_centre
    posterior["beta"] = posterior["beta"] * scale
    posterior[_noise_name(tau)] = posterior[_noise_name(tau)] * scale ** (2 if tau is None else 1)
