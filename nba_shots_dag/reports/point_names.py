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
_CLEARANCE_PT = 4


def name_points(ax: Axes, points: np.ndarray, names: pd.Series, most: int = 30) -> None:
    """Name up to `most` points, first come first served, wherever a name hides nothing
    and lies nearer to its own point than to any other.

    Call it last: it goes by where everything lies at that moment.
    """
    ax.figure.figure.draw_without_rendering()
    dots = ax.transData.transform(points)
    taken: list[Bbox] = []
    clearance = _CLEARANCE_PT * ax.figure.dpi / 72
    for own, (point, name) in enumerate(zip(points[: 3 * most], names, strict=False)):
        if len(taken) == most:
            break
        label = ax.annotate(name, point, (0, 0), textcoords="offset points", size=7.5)
        label.set_in_layout(False)
        for offset, across, upright in _PLACES:
            label.set(position=offset, ha=across, va=upright)
            box = label.get_window_extent().padded(2)
            inside = ax.bbox.count_contains(box.corners()) == 4
            # A dot is wider than its centre, and a name is read as that of the nearest one.
            away = np.hypot(*np.maximum(np.maximum(box.min - dots, dots - box.max), 0).T)
            others = np.delete(away, own)
            is_clear = (others > away[own] + clearance).all()
            if inside and is_clear and not box.count_overlaps(taken):
                taken.append(box)
                break
        else:
            label.remove()
