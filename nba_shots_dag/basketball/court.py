"""A court's dimensions in feet, and the half-court frame that every shot is turned into.

That frame has its origin at the attacked basket's centre, with +x towards mid-court.
"""

from dataclasses import dataclass

import numpy as np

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

    def to_half_court(self, xy: np.ndarray, basket: int | np.ndarray) -> np.ndarray:
        """Full-court points [..., 2] as seen by the team attacking `basket` (0 or 1).

        An array of baskets runs along the leading axes of `xy`. The far basket's scenes are turned
        by 180 degrees: unlike a fold, that keeps left and right.
        """
        basket = np.asarray(basket, dtype=np.intp)
        basket = basket.reshape(basket.shape + (1,) * (np.ndim(xy) - 1 - basket.ndim))
        return (xy - self.baskets[basket]) * (1 - 2 * basket[..., np.newaxis])
