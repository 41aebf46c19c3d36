"""The half court as SVG path data, in feet, for pages that draw on it without Matplotlib."""

from typing import Any

import numpy as np

from nba_shots_dag.basketball.court import Court
from nba_shots_dag.reports.court import court_lines


def line_path(points_ft: np.ndarray) -> str:
    return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points_ft)


def court_drawing(court: Court, margin_ft: float, depth_ft: float | None = None) -> dict[str, Any]:
    """The outlines of the `floor` and the `paint`, all the `lines`, and the `view` box.

    The view reaches `depth_ft` from the basket, or mid-court, with a margin all round.
    """
    floor, paint, *_ = lines = [line_path(line) for line in court_lines(court)]
    left, right = court.baseline_x_ft - margin_ft, (depth_ft or court.mid_court_x_ft) + margin_ft
    half_height = court.sideline_y_ft + margin_ft
    return {
        "floor": floor,
        "paint": paint,
        "lines": "".join(lines),
        "view": [round(ft, 2) for ft in (left, -half_height, right - left, 2 * half_height)],
        "mid_court_x_ft": court.mid_court_x_ft,
        "sideline_y_ft": court.sideline_y_ft,
    }
