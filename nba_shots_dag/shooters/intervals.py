"""Standard errors that stay honest when the likelihood is only a working one."""

import numpy as np

ROWS_AT_ONCE = 1_000
MAX_DRAWS = 4_000
MAX_LEVERAGE = 0.9


def corrected_errors(
    rows: np.ndarray,
    response: np.ndarray,
    beta: np.ndarray,
    noise: np.ndarray,
    tau: float | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Each coefficient's standard error, and how far the prior has shrunk it.

    `beta` [draws, columns] and `noise` [draws] are posterior draws: σ of the quantile model, or
    the lasso's variance when `tau` is None. With posterior covariance S, Yang, Wang and He (2016)
    give the variance τ(1-τ)/σ² · S X'X S, in which τ(1-τ)/σ² is the variance of a row's score in a
    large sample. With 300 rows and 54 predictors that is far too much in the tails, so:

    - The score's variance is measured: the mean square of the rows' posterior mean scores,
      over (1 - mean leverage)², which undoes the fit's pull towards its own rows.
    - The prior's shrinkage is a bias that no variance holds. It is estimated as the step that a
      coefficient would take if its own penalty were lifted, and its interval reaches that much
      further from zero.

    Both changes vanish as the sample grows.
    """
    covariance = np.cov(beta, rowvar=False)
    stride = -(-len(beta) // MAX_DRAWS)
    scores, leverages = _row_influence(rows, response, beta[::stride], noise[::stride], tau)
    score_variance = np.mean(scores**2) / (1 - min(leverages.mean(), MAX_LEVERAGE)) ** 2
    variance = score_variance * ((covariance @ rows.T) ** 2).sum(axis=1)
    return np.sqrt(variance), np.diagonal(covariance) * (rows.T @ scores)


def _row_influence(
    rows: np.ndarray,
    response: np.ndarray,
    beta: np.ndarray,
    noise: np.ndarray,
    tau: float | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's posterior mean score, and its leverage: how far its fit follows its response."""
    scores, leverages = np.empty(len(rows)), np.empty(len(rows))
    for start in range(0, len(rows), ROWS_AT_ONCE):
        part = slice(start, start + ROWS_AT_ONCE)
        residuals = response[part] - beta @ rows[part].T
        score = (residuals if tau is None else tau - (residuals < 0)) / noise[:, None]
        scores[part] = score.mean(axis=0)
        leverages[part] = ((residuals - residuals.mean(axis=0)) * score).mean(axis=0)
    return scores, leverages
