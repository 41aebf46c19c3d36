"""The chance that a jump shot goes in, from where its flight was headed.

It has less noise than the outcome, so it can teach a model and judge a shooter from fewer shots.
It comes after the release, and is never a model's input.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from nba_shots_dag.shots.arcs import ARC_COLUMNS

LEAST_FLIGHTS = 50
# Beyond the outer knots the chance is level: a miss by a yard is as good as one by two.
_MISS_KNOTS_FT = (0, 0.25, 0.5, 0.75, 1.1, 2.0)
_DEPTH_KNOTS_FT = (-1.5, -0.6, -0.2, 0.2, 0.6, 1.0, 2.0)
_OFF_LINE_KNOTS_FT = (0, 0.2, 0.4, 0.7, 1.5)
_ANGLE_KNOTS_DEG = (35, 45, 55)


@dataclass(frozen=True)
class FlightModel:
    """Log odds in straight pieces, mostly of how far the ball was to miss the best spot by.

    Its depth, line and angle add to that, since the rim does not forgive every way alike.
    """

    weights: np.ndarray | None
    """None if there were too few flights to learn from."""
    intercept: float = 0.0
    best_depth_ft: float = 0.0
    """The median make's, which is a little past the centre."""

    def p_make(self, shots: pd.DataFrame) -> np.ndarray:
        """NaN for a shot that has no flight."""
        chance, fitted = np.full(len(shots), np.nan), has_flight(shots)
        if self.weights is not None:
            features = _features(shots[fitted], self.best_depth_ft)
            chance[fitted] = expit(features @ self.weights + self.intercept)
        return chance


def has_flight(shots: pd.DataFrame) -> np.ndarray:
    return shots[ARC_COLUMNS].notna().all(axis=1).to_numpy()


def fit_flight(shots: pd.DataFrame) -> FlightModel:
    """Learn from `made` and the `ARC_COLUMNS`. Give it no game that it will be used to judge."""
    from sklearn.linear_model import LogisticRegression

    flown = shots[has_flight(shots)]
    if len(flown) < LEAST_FLIGHTS or flown["made"].nunique() < 2:
        return FlightModel(None)
    made = flown["made"].to_numpy(bool)
    best_depth_ft = float(flown["depth_ft"][made].median())
    fit = LogisticRegression(C=3.0, solver="newton-cholesky")
    fit.fit(_features(flown, best_depth_ft), made)
    return FlightModel(fit.coef_[0], float(fit.intercept_[0]), best_depth_ft)


def _features(shots: pd.DataFrame, best_depth_ft: float) -> np.ndarray:
    angle_deg, depth_ft, off_line_ft = shots[ARC_COLUMNS].to_numpy(float).T
    return np.c_[
        _hats(np.hypot(depth_ft - best_depth_ft, off_line_ft), _MISS_KNOTS_FT),
        _hats(depth_ft, _DEPTH_KNOTS_FT),
        _hats(np.abs(off_line_ft), _OFF_LINE_KNOTS_FT),
        _hats(angle_deg, _ANGLE_KNOTS_DEG),
    ]


def _hats(values: np.ndarray, knots: tuple[float, ...]) -> np.ndarray:
    """[values, knots]: each value shared out between the two knots around it."""
    return np.stack([np.interp(values, knots, peak) for peak in np.eye(len(knots))], axis=1)
