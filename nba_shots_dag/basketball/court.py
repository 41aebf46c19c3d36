"""A court's dimensions in feet, and the half-court frame that every shot is turned into.

That frame has its origin at the attacked basket's centre, with +x towards mid-court.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

FEET_PER_METRE = 1 / 0.3048
# These are the same in every rule book.
RIM_HEIGHT_FT = 10.0
RIM_RADIUS_FT = 0.75
BACKBOARD_WIDTH_FT = 6.0


@dataclass(frozen=True)
class Court:
    """Full-court points have their origin in a corner, with x along the length."""

    length_ft: float
    width_ft: float
    basket_from_baseline_ft: float
    backboard_from_baseline_ft: float
    restricted_area_radius_ft: float
    lane_width_ft: float
    free_throw_line_from_baseline_ft: float
    free_throw_circle_radius_ft: float
    three_point_radius_ft: float
    corner_three_ft: float

    @property
    def centre(self) -> np.ndarray:
        return np.array([self.length_ft, self.width_ft]) / 2

    @property
    def baskets(self) -> np.ndarray:
        """[2, 2]: the centres of basket 0, near the origin, and of basket 1."""
        near, middle = self.basket_from_baseline_ft, self.width_ft / 2
        return np.array([[near, middle], [self.length_ft - near, middle]])

    @property
    def baseline_x_ft(self) -> float:
        """In the half-court frame, as are the next three."""
        return -self.basket_from_baseline_ft

    @property
    def mid_court_x_ft(self) -> float:
        return self.baseline_x_ft + self.length_ft / 2

    @property
    def sideline_y_ft(self) -> float:
        return self.width_ft / 2

    @property
    def corner_depth_ft(self) -> float:
        """The x at which the straight line of the corner three meets the arc."""
        return (self.three_point_radius_ft**2 - self.corner_three_ft**2) ** 0.5

    def behind_line_ft(self, x_ft: ArrayLike, y_ft: ArrayLike) -> np.ndarray:
        """How far half-court points lie behind the three-point line; negative inside it."""
        behind_arc_ft = np.hypot(x_ft, y_ft) - self.three_point_radius_ft
        return np.asarray(np.maximum(np.abs(y_ft) - self.corner_three_ft, behind_arc_ft))

    def is_out_of_bounds(self, xy: np.ndarray, by_ft: float) -> np.ndarray:
        """Whether full-court points [..., 2] lie more than `by_ft` outside the lines."""
        return np.asarray((np.abs(xy - self.centre) > self.centre + by_ft).any(axis=-1))

    def to_half_court(self, xy: np.ndarray, basket: int | np.ndarray) -> np.ndarray:
        """Full-court points [..., 2] as seen by the team attacking `basket` (0 or 1).

        An array of baskets runs along the leading axes of `xy`. The far basket's scenes are turned
        by 180 degrees: unlike a fold, that keeps left and right.
        """
        basket = np.asarray(basket, dtype=np.intp)
        basket = basket.reshape(basket.shape + (1,) * (np.ndim(xy) - 1 - basket.ndim))
        return (xy - self.baskets[basket]) * (1 - 2 * basket[..., np.newaxis])
