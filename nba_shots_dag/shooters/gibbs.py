"""Blocked Gibbs kernels for the two regressions, compiled by numba.

A Laplace density is a scale mixture of normals, and the asymmetric one is that times a linear
tilt (Kozumi and Kobayashi 2011). Given the mixing precisions, all coefficients are one normal
draw. The precisions are drawn afresh in every sweep, so a chain's state is just the model's own
parameters. Column 0 of the design is the intercept, and the response is standardised.

The linear algebra is written out: at 55 columns a BLAS call costs more than it saves, and would
start threads inside worker processes.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

INTERCEPT_SD = 10.0
SIGMA_SHAPE, SIGMA_SCALE = 1.0, 0.01
PENALTY_SHAPE = 1.0
SPREAD_SHAPE, SPREAD_RATE = 1.0, 1.0
LASSO_SHAPE, LASSO_RATE = 1.0, 0.001
# Adler's (1981) over-relaxation: stepping to the far side of the conditional mean leaves the
# posterior unchanged and nearly doubles the distance that a sweep covers.
OVERRELAXATION = -0.9
SPARSE_SHARE = 0.15

# Regrouping sums lets them vectorise; NaN and infinity keep their meaning.
compiled = njit(cache=True, fastmath={"reassoc", "contract", "nsz", "arcp"}, error_model="numpy")


class Regression(NamedTuple):
    """A response and its design, with the rarely non-zero columns (the teams) listed apart."""

    response: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    dense: np.ndarray
    sparse_entries: np.ndarray


def lay_out(predictors: np.ndarray, response: np.ndarray) -> Regression:
    """Put an intercept before `predictors` and arrange them as the kernels read them."""
    rows = np.ascontiguousarray(np.column_stack([np.ones(len(response)), predictors]))
    is_sparse = (rows != 0).mean(axis=0) < SPARSE_SHARE
    return Regression(
        response=np.array(response, dtype=np.float64),
        rows=rows,
        columns=rows.T.copy(),
        dense=np.flatnonzero(~is_sparse),
        sparse_entries=np.ascontiguousarray(np.argwhere((rows != 0) & is_sparse)),
    )


def sweeps_per_draw(tau: float | None) -> int:
    """Sweeps that give about half an independent draw of the slowest coefficient.

    Few players lie beyond a high or low quantile, so its chain moves more slowly than the median's.
    """
    return 3 if tau is None else round(6 + 30 * (tau - 0.5) ** 2)


@compiled
def _dot(left: np.ndarray, right: np.ndarray, length: int) -> float:
    total = 0.0
    for i in range(length):
        total += left[i] * right[i]
    return total


@compiled
def _laplace_precision(rng: np.random.Generator, value: float, rate: float) -> float:
    """Draw the precision of the normal behind a Laplace `value`, which is inverse Gaussian.

    This is Michael, Schucany and Haas's (1976) method, on the variance so that 0 is a safe value.
    """
    centre = abs(value) / rate
    spread = 0.5 * (rng.standard_normal() / rate) ** 2
    variance = centre + spread + np.sqrt(spread * (spread + 2 * centre))
    if rng.random() * (variance + centre) <= variance:
        return 1 / variance
    return variance / centre**2


@compiled
def _residuals(data: Regression, beta: np.ndarray) -> np.ndarray:
    residuals = data.response.copy()
    for j in range(len(beta)):
        column, coefficient = data.columns[j], beta[j]
        for i in range(len(residuals)):
            residuals[i] -= coefficient * column[i]
    return residuals


@compiled
def _weighted_gram(data: Regression, weights: np.ndarray) -> np.ndarray:
    """X'WX."""
    rows, entries = data.rows, data.sparse_entries
    width = rows.shape[1]
    gram = np.zeros((width, width))
    for entry in range(len(entries)):
        i, j = entries[entry, 0], entries[entry, 1]
        scale = weights[i] * rows[i, j]
        for k in range(width):
            gram[j, k] += scale * rows[i, k]
    for j in data.dense:
        for k in range(width):
            gram[j, k] = gram[k, j]
    _fill_dense_block(gram, data.columns, data.dense, weights)
    return gram


@compiled
def _fill_dense_block(
    gram: np.ndarray, columns: np.ndarray, dense: np.ndarray, weights: np.ndarray
) -> None:
    """Two columns by two at a time, so that each number loaded is used twice."""
    last = len(dense) - 1
    for across in range(0, len(dense), 2):
        a, b = dense[across], dense[min(across + 1, last)]
        for down in range(0, across + 1, 2):
            c, d = dense[down], dense[min(down + 1, last)]
            ac = ad = bc = bd = 0.0
            for i in range(len(weights)):
                weighted_a, weighted_b = weights[i] * columns[a, i], weights[i] * columns[b, i]
                ac += weighted_a * columns[c, i]
                ad += weighted_a * columns[d, i]
                bc += weighted_b * columns[c, i]
                bd += weighted_b * columns[d, i]
            gram[a, c] = gram[c, a] = ac
            gram[a, d] = gram[d, a] = ad
            gram[b, c] = gram[c, b] = bc
            gram[b, d] = gram[d, b] = bd


@compiled
def _factorise(matrix: np.ndarray) -> None:
    """Overwrite the lower triangle of `matrix` with its Cholesky factor."""
    for j in range(len(matrix)):
        pivot_row = matrix[j]
        pivot_row[j] = np.sqrt(pivot_row[j] - _dot(pivot_row, pivot_row, j))
        inverse = 1 / pivot_row[j]
        for i in range(j + 1, len(matrix)):
            matrix[i, j] = (matrix[i, j] - _dot(matrix[i], pivot_row, j)) * inverse


@compiled
def _move_coefficients(
    rng: np.random.Generator,
    data: Regression,
    beta: np.ndarray,
    weights: np.ndarray,
    pulls: np.ndarray,
    prior_precisions: np.ndarray,
    overrelaxation: float,
) -> None:
    """Redraw `beta` from its normal conditional; `pulls` is each row's gradient at `beta`."""
    width = len(beta)
    factor = _weighted_gram(data, weights)
    for j in range(width):
        factor[j, j] += prior_precisions[j]
    _factorise(factor)
    move = np.empty(width)
    for j in range(width):
        gradient = _dot(data.columns[j], pulls, len(pulls)) - prior_precisions[j] * beta[j]
        move[j] = (gradient - _dot(factor[j], move, j)) / factor[j, j]
    noise_scale = np.sqrt(1 - overrelaxation**2)
    for j in range(width):
        move[j] = (1 - overrelaxation) * move[j] + noise_scale * rng.standard_normal()
    for j in range(width - 1, -1, -1):
        row = factor[j]
        step = move[j] / row[j]
        beta[j] += step
        for k in range(j):
            move[k] -= row[k] * step


@compiled
def sweep_quantile(
    rng: np.random.Generator,
    data: Regression,
    tau: float,
    beta: np.ndarray,
    squared_penalties: np.ndarray,
    sweeps: int,
) -> tuple[float, float, np.ndarray]:
    """Advance the adaptive-lasso quantile regression in place.

    Returns the last σ, the last spread of the penalties, and the sweeps' mean of `beta`.
    """
    count, width = data.rows.shape
    weights, pulls = np.empty(count), np.empty(count)
    prior_precisions = np.full(width, INTERCEPT_SD**-2)
    mean_beta = np.zeros(width)
    sigma = spread = np.nan
    for _ in range(sweeps):
        residuals = _residuals(data, beta)
        loss = 0.0
        for residual in residuals:
            loss += max(tau * residual, (tau - 1) * residual)
        # With the weights integrated out σ is free to move; given them it would crawl.
        sigma = (SIGMA_SCALE + loss) / rng.standard_gamma(SIGMA_SHAPE + count)
        for i in range(count):
            weights[i] = _laplace_precision(rng, residuals[i], 0.5 / sigma)
            pulls[i] = weights[i] * residuals[i] + (tau - 0.5) / sigma
        spread_rate = SPREAD_RATE
        for squared_penalty in squared_penalties:
            spread_rate += squared_penalty
        spread = rng.standard_gamma(SPREAD_SHAPE + PENALTY_SHAPE * (width - 1)) / spread_rate
        for j in range(1, width):
            precision = _laplace_precision(rng, beta[j], np.sqrt(squared_penalties[j - 1]))
            prior_precisions[j] = precision
            squared_penalties[j - 1] = rng.standard_gamma(PENALTY_SHAPE + 1) / (
                spread + 0.5 / precision
            )
        _move_coefficients(rng, data, beta, weights, pulls, prior_precisions, OVERRELAXATION)
        for j in range(width):
            mean_beta[j] += beta[j] / sweeps
    return sigma, spread, mean_beta


@compiled
def sweep_lasso(
    rng: np.random.Generator,
    data: Regression,
    beta: np.ndarray,
    squared_penalty: float,
    sweeps: int,
) -> tuple[float, float, np.ndarray]:
    """Advance the Bayesian lasso's `beta` in place.

    Returns the last variance, the last squared penalty, and the sweeps' mean of `beta`.
    """
    count, width = data.rows.shape
    weights, pulls = np.empty(count), np.empty(count)
    prior_precisions = np.full(width, INTERCEPT_SD**-2)
    mean_beta = np.zeros(width)
    variance = np.nan
    for _ in range(sweeps):
        residuals = _residuals(data, beta)
        loss = 0.5 * _dot(residuals, residuals, count)
        variance = (SIGMA_SCALE + loss) / rng.standard_gamma(SIGMA_SHAPE + count / 2)
        for i in range(count):
            weights[i] = 1 / variance
            pulls[i] = residuals[i] / variance
        penalty_rate = LASSO_RATE
        for j in range(1, width):
            prior_precisions[j] = _laplace_precision(rng, beta[j], np.sqrt(squared_penalty))
            penalty_rate += 0.5 / prior_precisions[j]
        squared_penalty = rng.standard_gamma(LASSO_SHAPE + width - 1) / penalty_rate
        _move_coefficients(rng, data, beta, weights, pulls, prior_precisions, 0.0)
        for j in range(width):
            mean_beta[j] += beta[j] / sweeps
    return variance, squared_penalty, mean_beta
