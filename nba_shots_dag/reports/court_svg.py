"""The half court as SVG path data, in feet, for pages that draw on it without Matplotlib."""

import numpy as np

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.reports.court import court_lines


def line_path(points_ft: np.ndarray) -> str:
    return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points_ft)


def court_path() -> dict[str, str]:
    """The outlines of the `floor` and the `paint`, and all the `lines`."""
    floor, paint, *_ = lines = [line_path(line) for line in court_lines(NBA.court)]
    return {"floor": floor, "paint": paint, "lines": "".join(lines)}
