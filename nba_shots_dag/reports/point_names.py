"""Names on a scatter plot."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox


def name_points(ax: Axes, points: np.ndarray, names: pd.Series, most: int = 30) -> None:
    """Write names above points, first come first served, leaving out those that would overlap."""
    ax.autoscale_view()
    taken: list[Bbox] = []
    for point, name in zip(points[: 3 * most], names, strict=False):
        label = ax.annotate(
            name, point, (0, 4), textcoords="offset points", ha="center", size=7.5, in_layout=False
        )
        box = label.get_window_extent().padded(1)
        if len(taken) == most or box.count_overlaps(taken):
            label.remove()
        else:
            taken.append(box)
