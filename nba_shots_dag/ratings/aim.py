"""A jump shooter's aim, in points."""

import numpy as np
import pandas as pd


def aim_points(shots: pd.DataFrame) -> pd.Series:
    """What each flight gained by being straighter, and truer in length, than usual for such a shot.

    The flights' chances set the price of an inch. They are not averaged themselves, because to
    them a near miss and an air ball are both hopeless, and the two say much about a shooter.
    Flights repeat better than outcomes, but have not been shown to foretell outcomes better.
    """
    depth_ft, distance_ft = shots["depth_ft"], shots["shot_distance_ft"]
    misses_ft = np.abs([shots["off_line_ft"], depth_ft - depth_ft.median()]).T
    situation = np.column_stack(
        [np.ones(len(shots)), shots["p_make"], shots["points"], distance_ft, distance_ft**2]
    )
    unusual_ft = misses_ft - _fitted(misses_ft, situation)
    gained = (shots["flight_p_make"] - shots["p_make"]) * shots["points"]
    return pd.Series(_fitted(gained.to_numpy(), unusual_ft), shots.index)


def _fitted(values: np.ndarray, by: np.ndarray) -> np.ndarray:
    return by @ np.linalg.lstsq(by, values, rcond=None)[0]
