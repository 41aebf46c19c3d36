"""A half court, drawn in the half-court frame so that `x_ft, y_ft` plot as they are."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.court import BACKBOARD_WIDTH_FT, RIM_RADIUS_FT, Court

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FLOOR, _PAINT, _LINES = "#fbf7f0", "#f3ebdc", "#a39a8a"


def court_lines(court: Court) -> list[NDArray[np.float64]]:
    """The markings, each as the `[points, 2]` of a line."""
    baseline_x, circle_ft = court.baseline_x_ft, court.free_throw_circle_radius_ft
    free_throw_x = baseline_x + court.free_throw_line_from_baseline_ft
    board_x, board_y = baseline_x + court.backboard_from_baseline_ft, BACKBOARD_WIDTH_FT / 2
    corner_angle = np.degrees(np.arcsin(court.corner_three_ft / court.three_point_radius_ft))
    return [
        _box(baseline_x, court.mid_court_x_ft, court.sideline_y_ft),
        _box(baseline_x, free_throw_x, court.lane_width_ft / 2),
        _arc(free_throw_x, circle_ft, -180, 180),
        _arc(court.mid_court_x_ft, circle_ft, 90, 270),
        _arc(0, RIM_RADIUS_FT, -180, 180),
        np.array([[board_x, -board_y], [board_x, board_y]]),
        _run_back(_arc(0, court.restricted_area_radius_ft, -90, 90), board_x),
        _run_back(_arc(0, court.three_point_radius_ft, -corner_angle, corner_angle), baseline_x),
    ]


def draw_half_court(ax: "Axes", depth_ft: float | None = None, court: Court = NBA.court) -> None:
    """Draw the court on `ax` with the basket on the left, out to `depth_ft` or to mid-court."""
    # Pages that draw `court_lines` as SVG must not wait for Matplotlib.
    from matplotlib.collections import LineCollection

    floor, paint, *_ = lines = court_lines(court)
    ax.fill(*floor.T, color=_FLOOR, zorder=0)
    ax.fill(*paint.T, color=_PAINT, zorder=0)
    ax.add_collection(LineCollection(lines, colors=_LINES, linewidths=0.9, zorder=0.5))
    ax.set_xlim(court.baseline_x_ft - 1, (depth_ft or court.mid_court_x_ft) + 1)
    # SportVU's y runs down the picture; drawn upwards, left and right wings would trade places.
    ax.set_ylim(court.sideline_y_ft + 1, -court.sideline_y_ft - 1)
    ax.set_aspect("equal")
    ax.set_axis_off()


def _box(near_x_ft: float, far_x_ft: float, half_width_ft: float) -> NDArray[np.float64]:
    x = [near_x_ft, far_x_ft, far_x_ft, near_x_ft, near_x_ft]
    return np.column_stack([x, half_width_ft * np.array([-1.0, -1, 1, 1, -1])])


def _arc(centre_x_ft: float, radius_ft: float, start: float, end: float) -> NDArray[np.float64]:
    angles = np.radians(np.linspace(start, end, 49))
    return np.column_stack([centre_x_ft + radius_ft * np.cos(angles), radius_ft * np.sin(angles)])


def _run_back(arc: NDArray[np.float64], x_ft: float) -> NDArray[np.float64]:
    return np.vstack([[x_ft, arc[0, 1]], arc, [x_ft, arc[-1, 1]]])
