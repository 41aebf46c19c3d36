"""An NBA half court, drawn in the half-court frame so that `x_ft, y_ft` plot as they are."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from nba_shots_dag.shots import court

BASELINE_X_FT = -court.BASKET_FROM_BASELINE_FT
MID_COURT_X_FT = BASELINE_X_FT + court.COURT_LENGTH_FT / 2
SIDELINE_Y_FT = court.COURT_WIDTH_FT / 2
_FLOOR, _PAINT, _LINES = "#fbf7f0", "#f3ebdc", "#a39a8a"


def court_lines() -> list[NDArray[np.float64]]:
    """The markings, each as the `[points, 2]` of a line."""
    free_throw_x = BASELINE_X_FT + court.FREE_THROW_LINE_FROM_BASELINE_FT
    board_x, board_y = (
        BASELINE_X_FT + court.BACKBOARD_FROM_BASELINE_FT,
        court.BACKBOARD_WIDTH_FT / 2,
    )
    corner_angle = np.degrees(np.arcsin(court.CORNER_THREE_FT / court.THREE_POINT_RADIUS_FT))
    return [
        _box(MID_COURT_X_FT, SIDELINE_Y_FT),
        _box(free_throw_x, court.LANE_WIDTH_FT / 2),
        _arc(free_throw_x, court.FREE_THROW_CIRCLE_RADIUS_FT, -180, 180),
        _arc(MID_COURT_X_FT, court.FREE_THROW_CIRCLE_RADIUS_FT, 90, 270),
        _arc(0, court.RIM_RADIUS_FT, -180, 180),
        np.array([[board_x, -board_y], [board_x, board_y]]),
        _run_back(_arc(0, court.RESTRICTED_AREA_RADIUS_FT, -90, 90), board_x),
        _run_back(_arc(0, court.THREE_POINT_RADIUS_FT, -corner_angle, corner_angle), BASELINE_X_FT),
    ]


def draw_half_court(ax: Axes, depth_ft: float = MID_COURT_X_FT) -> None:
    """Draw the court on `ax` with the basket on the left, out to `depth_ft` from the basket."""
    floor, paint, *_ = lines = court_lines()
    ax.fill(*floor.T, color=_FLOOR, zorder=0)
    ax.fill(*paint.T, color=_PAINT, zorder=0)
    ax.add_collection(LineCollection(lines, colors=_LINES, linewidths=0.9, zorder=0.5))
    ax.set_xlim(BASELINE_X_FT - 1, depth_ft + 1)
    # SportVU's y runs down the picture; drawn upwards, left and right wings would trade places.
    ax.set_ylim(SIDELINE_Y_FT + 1, -SIDELINE_Y_FT - 1)
    ax.set_aspect("equal")
    ax.set_axis_off()


def _box(far_x_ft: float, half_width_ft: float) -> NDArray[np.float64]:
    x = [BASELINE_X_FT, far_x_ft, far_x_ft, BASELINE_X_FT, BASELINE_X_FT]
    return np.column_stack([x, half_width_ft * np.array([-1.0, -1, 1, 1, -1])])


def _arc(centre_x_ft: float, radius_ft: float, start: float, end: float) -> NDArray[np.float64]:
    angles = np.radians(np.linspace(start, end, 49))
    return np.column_stack([centre_x_ft + radius_ft * np.cos(angles), radius_ft * np.sin(angles)])


def _run_back(arc: NDArray[np.float64], x_ft: float) -> NDArray[np.float64]:
    return np.vstack([[x_ft, arc[0, 1]], arc, [x_ft, arc[-1, 1]]])
