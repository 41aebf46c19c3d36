"""Cross-validation by player, with predicted quantiles that hold what they say and never cross."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.shooters import gibbs
from nba_shots_dag.shooters.design import Scaling
from nba_shots_dag.shooters.quantiles import MEDIAN, as_rows
from nba_shots_dag.shooters.settings import ShooterSettings

# Only the posterior mean of a prediction is needed here, and that settles far sooner than the
# tails of each coefficient do. The inner fits give only the residuals behind one shift.
WARM_UP_DRAWS, OUTER_DRAWS, INNER_DRAWS = 10, 150, 25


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
    taus: list[float]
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
    split = _Split(predictors, rating, folds, taus, settings.seed)
    balqr, lasso = np.split(_leave_two_folds_out(split, map_jobs), [-1], axis=-1)
    unpenalised = np.empty((len(folds), len(taus)))
    for fold, values in enumerate(map_jobs(partial(_unpenalised, split), range(settings.folds))):
        unpenalised[folds == fold] = values
    unadjusted = balqr[np.arange(len(folds)), folds]
    quantiles = {
        "balqr": _conformal(balqr, split),
        "balqr_unadjusted": unadjusted,
        "blasso": _conformal(np.repeat(lasso, len(taus), axis=-1), split),
        "unpenalised": unpenalised,
        "league": _conformal(np.zeros_like(balqr), split),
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


def _conformal(left_out: np.ndarray, split: _Split) -> np.ndarray:
    """Shift each fold's quantiles by what the other folds' held-out residuals call for."""
    adjusted = np.empty((len(split.folds), len(split.taus)))
    for fold in np.unique(split.folds):
        inside = split.folds == fold
        residuals = split.response.to_numpy()[~inside, None] - left_out[~inside, fold]
        adjusted[inside] = left_out[inside, fold] + _offsets(residuals, split.taus)
    return adjusted


def _offsets(residuals: np.ndarray, taus: list[float]) -> np.ndarray:
    # Rank τ(n + 1) is the one that a new residual falls below with probability τ.
    return np.diagonal(np.quantile(residuals, taus, axis=0, method="weibull"))


def _leave_two_folds_out(split: _Split, map_jobs: MapJobs) -> np.ndarray:
    """[row, k, model]: the prediction of a model that saw neither the row's fold nor fold k.

    Leaving out j within k is leaving out k within j, which halves a nested cross-validation.
    """
    folds = np.unique(split.folds)
    pairs = list(combinations_with_replacement(folds, 2))
    predicted = np.empty((len(split.folds), len(folds), len(split.taus) + 1))
    fitted = map_jobs(partial(_predict_without, split), pairs)
    for (first, second), values in zip(pairs, fitted, strict=True):
        in_first, in_second = split.folds == first, split.folds == second
        predicted[in_first, second] = values[in_first]
        predicted[in_second, first] = values[in_second]
    return predicted


def _predict_without(split: _Split, pair: tuple[int, int]) -> np.ndarray:
    """[row, model]: each quantile's posterior mean prediction, and last the lasso's."""
    training = ~np.isin(split.folds, pair)
    predictors, response = split.predictors[training], split.response[training]
    scaling = Scaling.of(predictors, response)
    data = gibbs.lay_out(scaling.predictors(predictors), scaling.response(response))
    draws = OUTER_DRAWS if pair[0] == pair[1] else INNER_DRAWS
    means = [
        _posterior_mean(np.random.default_rng([split.seed, *pair]), data, tau, draws)
        for tau in (*split.taus, None)
    ]
    return scaling.predict(split.predictors, scaling.in_response_units(np.array(means)).T)


def _posterior_mean(
    rng: np.random.Generator, data: gibbs.Regression, tau: float | None, draws: int
) -> np.ndarray:
    width = data.rows.shape[1]
    beta, penalties, penalty = np.zeros(width), np.ones(width - 1), 1.0
    for count in (WARM_UP_DRAWS, draws):
        sweeps = count * gibbs.sweeps_per_draw(tau)
        if tau is None:
            _, penalty, mean = gibbs.sweep_lasso(rng, data, beta, penalty, sweeps)
        else:
            _, _, mean = gibbs.sweep_quantile(rng, data, tau, beta, penalties, sweeps)
    return mean


def _unpenalised(split: _Split, fold: int) -> np.ndarray:
    """[the fold's row, τ]: Koenker and Bassett's regression, by its linear programme's dual."""
    scaling = Scaling.of(split.predictors, split.response)
    rows = np.column_stack([np.ones(len(split.folds)), scaling.predictors(split.predictors)])
    inside = split.folds == fold
    solve = partial(
        linprog, -split.response[~inside], A_eq=rows[~inside].T, b_eq=np.zeros(rows.shape[1])
    )
    betas = [-solve(bounds=(tau - 1, tau)).eqlin.marginals for tau in split.taus]
    return rows[inside] @ np.transpose(betas)
