"""Names on a scatter plot."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

# Above, to the right, to the left and below: an offset in points, and how the text hangs from it.
_PLACES = (
    ((0, 5), "center", "bottom"),
    ((6, 0), "left", "center"),
    ((-6, 0), "right", "center"),
    ((0, -6), "center", "top"),
)


def name_points(ax: Axes, points: np.ndarray, names: pd.Series, most: int = 30) -> None:
    """Name up to `most` points, first come first served, wherever a name hides nothing.

    Call it last: it goes by where everything lies at that moment.
    """
    ax.figure.figure.draw_without_rendering()
    dots = ax.transData.transform(points)
    taken: list[Bbox] = []
    for point, name in zip(points[: 3 * most], names, strict=False):
        if len(taken) == most:
            break
        label = ax.annotate(name, point, (0, 0), textcoords="offset points", size=7.5)
        label.set_in_layout(False)
        for offset, across, upright in _PLACES:
            label.set(position=offset, ha=across, va=upright)
            box = label.get_window_extent().padded(2)
            inside = ax.bbox.count_contains(box.corners()) == 4
            if inside and not box.count_overlaps(taken) and not box.count_contains(dots):
                taken.append(box)
                break
        else:
            label.remove()
