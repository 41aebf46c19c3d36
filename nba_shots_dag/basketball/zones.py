"""The zones of the NBA's shot charts."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from nba_shots_dag.basketball.court import Court

if TYPE_CHECKING:
    import pandas as pd

ZONES = ("restricted area", "paint", "mid-range", "corner three", "above the break", "heave")
HEAVE_FT = 32.0


def zones_of(x_ft: pd.Series, y_ft: pd.Series, points: pd.Series, court: Court) -> pd.Series:
    """Missing where the spot is. The scorer's `points` say which side of the line it is on."""
    import pandas as pd

    distance_ft, is_two = np.hypot(x_ft, y_ft), points.to_numpy(int) == 2
    line_x_ft = court.baseline_x_ft + court.free_throw_line_from_baseline_ft
    inside = [
        is_two & (distance_ft < court.restricted_area_radius_ft),
        is_two & (x_ft < line_x_ft) & (y_ft.abs() < court.lane_width_ft / 2),
        is_two,
        x_ft < court.corner_depth_ft,
        distance_ft <= HEAVE_FT,
    ]
    zones = pd.Series(np.select(inside, ZONES[:-1], ZONES[-1]), x_ft.index, "str")
    return zones.where(distance_ft.notna())
