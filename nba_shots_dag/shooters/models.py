"""The paper's two regressions as PyMC models, and the step methods that sample them by Gibbs.

Both take standardised data, which is what frees their results from the response's unit.
"""

from typing import Any

import numpy as np
import pymc as pm
from pymc.step_methods.compound import BlockedStep

from nba_shots_dag.shooters import gibbs
from nba_shots_dag.shooters.gibbs import Regression

Point = dict[str, np.ndarray]


def quantile_model(data: Regression, terms: list[str], tau: float) -> pm.Model:
    """Bayesian adaptive-lasso quantile regression (Alhamzawi, Yu and Benoit 2012).

    y ~ AsymmetricLaplace(intercept + Xβ, σ, τ),  β_j ~ Laplace(rate λ_j),  λ_j² ~ Gamma(1, spread).
    Each coefficient learns its own penalty, and all of them together learn the spread.
    """
    with pm.Model(coords={"term": terms}) as model:
        spread = pm.Gamma("spread", alpha=gibbs.SPREAD_SHAPE, beta=gibbs.SPREAD_RATE)
        penalty = pm.Gamma("squared_penalty", alpha=gibbs.PENALTY_SHAPE, beta=spread, dims="term")
        sigma = pm.InverseGamma("sigma", alpha=gibbs.SIGMA_SHAPE, beta=gibbs.SIGMA_SCALE)
        pm.AsymmetricLaplace(
            "standardised_response",
            mu=_linear_predictor(data, penalty),
            b=np.sqrt(tau * (1 - tau)) / sigma,
            q=tau,
            observed=data.response,
        )
    return model


def lasso_model(data: Regression, terms: list[str]) -> pm.Model:
    """The Bayesian lasso for the mean (after Park and Casella 2008): one learned penalty."""
    with pm.Model(coords={"term": terms}) as model:
        penalty = pm.Gamma("squared_penalty", alpha=gibbs.LASSO_SHAPE, beta=gibbs.LASSO_RATE)
        variance = pm.InverseGamma("variance", alpha=gibbs.SIGMA_SHAPE, beta=gibbs.SIGMA_SCALE)
        pm.Normal(
            "standardised_response",
            mu=_linear_predictor(data, penalty),
            sigma=variance**0.5,
            observed=data.response,
        )
    return model


def _linear_predictor(data: Regression, squared_penalty: Any) -> Any:
    intercept = pm.Normal("intercept", sigma=gibbs.INTERCEPT_SD)
    beta = pm.Laplace("beta", mu=0, b=squared_penalty**-0.5, dims="term")
    return intercept + pm.math.dot(data.rows[:, 1:], beta)


class GibbsStep(BlockedStep):
    """Updates a whole `quantile_model`, or with `tau=None` a `lasso_model`, in `pm.sample`.

    The model must have no transforms, which only a sampler that follows gradients needs.
    Each draw is `sweeps` sweeps of the kernel, since recording a draw costs more than a sweep.
    """

    name = "blocked_gibbs"

    def __init__(
        self, *, data: Regression, tau: float | None, sweeps: int, model: pm.Model | None = None
    ) -> None:
        self.vars = pm.modelcontext(model).value_vars
        self.data, self.tau, self.sweeps = data, tau, sweeps
        self.rng = np.random.default_rng()  # pm.sample replaces it with each chain's own.

    def step(self, point: Point) -> tuple[Point, list[dict[str, Any]]]:
        """The next draw."""
        beta = np.append(point["intercept"], point["beta"])
        penalty = point["squared_penalty"].copy()
        if self.tau is None:
            variance, penalty, _ = gibbs.sweep_lasso(
                self.rng, self.data, beta, float(penalty), self.sweeps
            )
            drawn = {"variance": variance}
        else:
            sigma, spread, _ = gibbs.sweep_quantile(
                self.rng, self.data, self.tau, beta, penalty, self.sweeps
            )
            drawn = {"sigma": sigma, "spread": spread}
        drawn |= {"squared_penalty": penalty, "intercept": beta[0], "beta": beta[1:]}
        return {name: np.asarray(drawn[name]) for name in point}, [{}]
