"""The court's dimensions in feet, and the half-court frame that every shot is turned into.

That frame has its origin at the attacked basket's centre, with +x towards mid-court.
"""

import numpy as np

COURT_LENGTH_FT = 94.0
COURT_WIDTH_FT = 50.0
BASKET_FROM_BASELINE_FT = 5.25
BACKBOARD_FROM_BASELINE_FT = 4.0
BACKBOARD_WIDTH_FT = 6.0
RIM_HEIGHT_FT = 10.0
RIM_RADIUS_FT = 0.75
RESTRICTED_AREA_RADIUS_FT = 4.0
LANE_WIDTH_FT = 16.0
FREE_THROW_LINE_FROM_BASELINE_FT = 19.0
FREE_THROW_CIRCLE_RADIUS_FT = 6.0
THREE_POINT_RADIUS_FT = 23.75
CORNER_THREE_FT = 22.0

BASKETS = np.array(
    [
        [BASKET_FROM_BASELINE_FT, COURT_WIDTH_FT / 2],
        [COURT_LENGTH_FT - BASKET_FROM_BASELINE_FT, COURT_WIDTH_FT / 2],
    ]
)


def to_half_court(xy: np.ndarray, basket: int | np.ndarray) -> np.ndarray:
    """Full-court points [..., 2] as seen by the team attacking `basket` (0 or 1).

    An array of baskets runs along the leading axes of `xy`. The far basket's scenes are turned by
    180 degrees: unlike a fold, that keeps left and right.
    """
    basket = np.asarray(basket, dtype=np.intp)
    basket = basket.reshape(basket.shape + (1,) * (np.ndim(xy) - 1 - basket.ndim))
    return (xy - BASKETS[basket]) * (1 - 2 * basket[..., np.newaxis])
