"""Where players shoot from, as weights on shared patterns: the NMF of Miller et al. (2014)."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter

PATTERNS = 10
_CELL_FT, _SMOOTHING_FT = 2.0, 2.0
_X_EDGES_FT = np.arange(-5.0, 32, _CELL_FT)
_Y_EDGES_FT = np.arange(-25.0, 26, _CELL_FT)
_WEIGHT_STEPS = 60


@dataclass(frozen=True)
class LocationPatterns:
    """Surfaces over the court, each summing to one, of which every shot chart is a mixture."""

    surfaces: np.ndarray  # [patterns, cells]

    @classmethod
    def fit(cls, shots: pd.DataFrame) -> Self:
        """Factorise the shot charts of the players in rows of `shooter_id, x_ft, y_ft`."""
        from sklearn.decomposition import NMF
        from sklearn.exceptions import ConvergenceWarning

        charts = _shot_charts(shots).to_numpy()
        factorisation = NMF(
            min(PATTERNS, len(charts)),
            init="nndsvda",
            solver="mu",
            beta_loss="kullback-leibler",
            random_state=0,
        )
        with warnings.catch_warnings():
            # The patterns settle long before the loss does.
            warnings.simplefilter("ignore", ConvergenceWarning)
            surfaces = factorisation.fit(charts * charts.shape[1]).components_ + 1e-12
        return cls(surfaces / surfaces.sum(axis=1, keepdims=True))

    def weights(self, shots: pd.DataFrame) -> pd.DataFrame:
        """Each shooter's share of shots in each pattern, indexed by `shooter_id`."""
        charts = _shot_charts(shots)
        shares = np.full((len(charts), len(self.surfaces)), 1 / len(self.surfaces))
        for _ in range(_WEIGHT_STEPS):
            shares *= (charts.to_numpy() / (shares @ self.surfaces)) @ self.surfaces.T
        return pd.DataFrame(shares, index=charts.index)


def location_weights(shots: pd.DataFrame) -> pd.DataFrame:
    """Fit the patterns to these shots, and give their shooters' weights."""
    return LocationPatterns.fit(shots).weights(shots)


def _shot_charts(shots: pd.DataFrame) -> pd.DataFrame:
    """A smoothed map per shooter that sums to one, so that how much he shoots does not count."""
    shooter_of, shooters = pd.factorize(shots["shooter_id"], sort=True)
    # The grid is laid from the basket, on any court. Shots beyond it count in its outermost cells.
    column = np.digitize(shots["x_ft"], _X_EDGES_FT[1:-1])
    row = np.digitize(shots["y_ft"], _Y_EDGES_FT[1:-1])
    counts = np.zeros((len(shooters), len(_X_EDGES_FT) - 1, len(_Y_EDGES_FT) - 1))
    np.add.at(counts, (shooter_of, column, row), 1)
    smooth = gaussian_filter(counts, _SMOOTHING_FT / _CELL_FT, axes=(1, 2))
    charts = smooth.reshape(len(shooters), -1)
    return pd.DataFrame(
        charts / charts.sum(axis=1, keepdims=True), index=pd.Index(shooters, name="shooter_id")
    )
