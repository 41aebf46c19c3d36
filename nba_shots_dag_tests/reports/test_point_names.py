import numpy as np
import pandas as pd

from nba_shots_dag.reports.point_names import name_points
from nba_shots_dag.reports.style import new_figure


def test_a_name_lies_nearer_to_its_own_dot_than_to_any_other():
    points = np.random.default_rng(0).normal(size=(80, 2))
    ax = new_figure(4).subplots()
    ax.scatter(*points.T)
    name_points(ax, points, pd.Series([f"Player {number}" for number in range(80)]))
    dots = ax.transData.transform(points)
    assert len(ax.texts) >= 15
    for label in ax.texts:
        box = label.get_window_extent().padded(2)
        away = np.linalg.norm(dots - dots.clip(box.min, box.max), axis=1)
        assert label.get_text() == f"Player {away.argmin()}"
