"""Cross-validation by player, with predicted quantiles that hold what they say and never cross."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.shooters import gibbs
from nba_shots_dag.shooters.design import Scaling
from nba_shots_dag.shooters.quantiles import MEDIAN, as_rows
from nba_shots_dag.shooters.settings import ShooterSettings

# Only the posterior mean of a prediction is needed here, and that settles far sooner than the
# tails of each coefficient do.
WARM_UP_SWEEPS, OUTER_SWEEPS, INNER_SWEEPS = 200, 3_000, 600


@dataclass(frozen=True)
class CrossValidation:
    """Held-out `predictions` (row label, fold, model, tau, predicted, actual).

    `offsets` are the conformal shifts, by τ, for the models that were fitted on all the rows.
    """

    predictions: pd.DataFrame
    offsets: pd.Series


@dataclass(frozen=True)
class _Split:
    predictors: pd.DataFrame
    response: pd.Series
    folds: np.ndarray
    seed: int


def cross_validate(
    predictors: pd.DataFrame, rating: pd.Series, settings: ShooterSettings, map_jobs: MapJobs = map
) -> CrossValidation:
    """Predict each player's quantiles, and always his median, from models that never saw him.

    The conformal shift of a fold comes from a cross-validation inside the other folds, so a
    player's rating plays no part in his own prediction.
    """
    taus = sorted({*settings.quantiles, MEDIAN})
    predictors, rating = predictors.sort_index(), rating.sort_index()
    folds = np.random.default_rng(settings.seed).permutation(len(rating)) % settings.folds
    split = _Split(predictors, rating, folds, settings.seed)
    jobs = [("unpenalised", taus), *(("balqr", [tau]) for tau in taus), ("blasso", [])]
    unpenalised, *per_tau, lasso = map_jobs(partial(_run_job, split), jobs)
    balqr = np.stack(per_tau, axis=-1)
    unadjusted = balqr[np.arange(len(folds)), folds]
    quantiles = {
        "balqr": _conformal(balqr, split, taus),
        "balqr_unadjusted": unadjusted,
        "blasso": _conformal(np.stack([lasso] * len(taus), axis=-1), split, taus),
        "unpenalised": unpenalised,
        "league": _conformal(np.zeros_like(balqr), split, taus),
    }
    return CrossValidation(
        predictions=pd.concat(
            [
                as_rows(model, values, taus, rating).assign(fold=np.repeat(folds, len(taus)))
                for model, values in quantiles.items()
            ],
            ignore_index=True,
        ),
        offsets=pd.Series(_offsets(rating.to_numpy()[:, None] - unadjusted, taus), taus),
    )


def _conformal(left_out: np.ndarray, split: _Split, taus: list[float]) -> np.ndarray:
    """Shift each fold's quantiles by what the other folds' held-out residuals call for."""
    adjusted = np.empty((len(split.folds), len(taus)))
    for fold in np.unique(split.folds):
        inside = split.folds == fold
        residuals = split.response.to_numpy()[~inside, None] - left_out[~inside, fold]
        adjusted[inside] = left_out[inside, fold] + _offsets(residuals, taus)
    return adjusted


def _offsets(residuals: np.ndarray, taus: list[float]) -> np.ndarray:
    # Rank τ(n + 1) is the one that a new residual falls below with probability τ.
    return np.diagonal(np.quantile(residuals, taus, axis=0, method="weibull"))


def _run_job(split: _Split, job: tuple[str, list[float]]) -> np.ndarray:
    model, taus = job
    if model == "unpenalised":
        return _unpenalised(split, taus)
    return _leave_two_folds_out(split, taus[0] if model == "balqr" else None)


def _leave_two_folds_out(split: _Split, tau: float | None) -> np.ndarray:
    """[row, k]: the prediction of a model that saw neither the row's fold nor fold k.

    Leaving out j within k is leaving out k within j, which halves a nested cross-validation.
    """
    folds = np.unique(split.folds)
    predicted = np.empty((len(split.folds), len(folds)))
    for first, second in [*zip(folds, folds, strict=True), *combinations(folds, 2)]:
        in_first, in_second = split.folds == first, split.folds == second
        sweeps = OUTER_SWEEPS if first == second else INNER_SWEEPS
        rng = np.random.default_rng([split.seed, first, second])
        values = _posterior_mean_prediction(split, ~in_first & ~in_second, tau, sweeps, rng)
        predicted[in_first, second] = values[in_first]
        predicted[in_second, first] = values[in_second]
    return predicted


def _posterior_mean_prediction(
    split: _Split, training: np.ndarray, tau: float | None, sweeps: int, rng: np.random.Generator
) -> np.ndarray:
    predictors, response = split.predictors[training], split.response[training]
    scaling = Scaling.of(predictors, response)
    data = gibbs.lay_out(scaling.predictors(predictors), scaling.response(response))
    beta, penalties, penalty = np.zeros(predictors.shape[1] + 1), np.ones(predictors.shape[1]), 1.0
    for count in (WARM_UP_SWEEPS, sweeps):
        if tau is None:
            _, penalty, mean = gibbs.sweep_lasso(rng, data, beta, penalty, count)
        else:
            _, _, mean = gibbs.sweep_quantile(rng, data, tau, beta, penalties, count)
    return scaling.predict(split.predictors, scaling.in_response_units(mean))


def _unpenalised(split: _Split, taus: list[float]) -> np.ndarray:
    """Koenker and Bassett's regression, by the dual of its linear programme."""
    scaling = Scaling.of(split.predictors, split.response)
    rows = np.column_stack([np.ones(len(split.folds)), scaling.predictors(split.predictors)])
    response = split.response.to_numpy()
    predicted = np.empty((len(rows), len(taus)))
    for fold in np.unique(split.folds):
        inside = split.folds == fold
        for place, tau in enumerate(taus):
            solution = linprog(
                -response[~inside],
                A_eq=rows[~inside].T,
                b_eq=np.zeros(rows.shape[1]),
                bounds=(tau - 1, tau),
            )
            predicted[inside, place] = rows[inside] @ -solution.eqlin.marginals
    return predicted
