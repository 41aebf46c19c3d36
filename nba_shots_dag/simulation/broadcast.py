"""Exact tracking, made as rough as SkillCorner says that tracking from a broadcast is.

It states only the sizes. The rest is our assumption:

- Errors drift, as a smoothed track's do. They are Gaussian, independent between players, and alike
  over about a second. A player's error grows smoothly as he leaves the picture.
- The camera follows the ball along the court, so those farthest from it are the extrapolated ones,
  give or take a drift that stands for zooming and for players who hide each other.
- The ball is worse than a player who is seen, in height too.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from nba_shots_dag.basketball.tracking import Tracking

_DRIFT_S, _FADE_S, _PAN_S = 0.5, 0.2, 0.5
_MEAN_OF_RAYLEIGH = (np.pi / 2) ** 0.5


@dataclass(frozen=True)
class Noise:
    """Errors are mean distances. SkillCorner's are 90% bounds, so this is harsher."""

    seen_ft: float = 0.9
    extrapolated_ft: float = 5.0
    extrapolated_share: float = 0.2
    ball_ft: float = 1.2
    hiding_ft: float = 5.0
    """The spread of the drift in who is seen. A huge one extrapolates anybody, anywhere."""


def as_broadcast(tracking: Tracking, noise: Noise, seed: int = 0) -> Tracking:
    """The same frames with errors, and with `extrapolated` set."""
    rng = np.random.default_rng(seed)
    step_s = float(np.median(np.diff(tracking.unix_ms))) / 1000

    def smooth(values: np.ndarray, seconds: float) -> np.ndarray:
        return np.asarray(gaussian_filter1d(values, seconds / step_s, axis=0))

    def drift(shape: tuple[int, ...]) -> np.ndarray:
        values = smooth(rng.standard_normal(shape), _DRIFT_S)
        return np.asarray(values / values.std())

    x_ft = tracking.positions[..., 0]
    with_ball = np.flatnonzero(np.isfinite(tracking.ball[:, 0]))
    ball_x_ft = np.interp(np.arange(len(tracking)), with_ball, tracking.ball[with_ball, 0])
    off_centre_ft = np.abs(x_ft - smooth(ball_x_ft, _PAN_S)[:, None])
    off_centre_ft += noise.hiding_ft * drift(x_ft.shape)
    unseen = off_centre_ft > np.nanquantile(off_centre_ft, 1 - noise.extrapolated_share)

    more = smooth(unseen.astype(float), _FADE_S) * unseen
    more *= (noise.extrapolated_ft - noise.seen_ft) / (more[unseen].mean() if unseen.any() else 1)
    errors_ft = (noise.seen_ft + more)[..., None] * drift(tracking.positions.shape)
    return replace(
        tracking,
        positions=tracking.positions + errors_ft / _MEAN_OF_RAYLEIGH,
        ball=tracking.ball + noise.ball_ft * drift(tracking.ball.shape) / _MEAN_OF_RAYLEIGH,
        extrapolated=np.c_[unseen, np.zeros(len(tracking), bool)],
    )
