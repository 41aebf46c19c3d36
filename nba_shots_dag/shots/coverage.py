"""What the tracking shows of the seconds in which each attempt must have been released."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking

# An attempt is covered if there is a frame at each of these times before its logged clock.
_LAGS_S = np.arange(0.5, 5, 0.5)
_WITHIN_S = 0.125


def coverage(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    """Whether each attempt is `covered`, and those frames all have its `shooter` and the `ball`."""
    shown = np.zeros((len(attempts), 3), bool)
    for period, rows in attempts.groupby("period").indices.items():
        frames = np.flatnonzero((tracking.period == period) & ~np.isnan(tracking.game_clock))
        if not len(frames):
            continue
        frames = frames[np.argsort(tracking.game_clock[frames], kind="stable")]
        clock = tracking.game_clock[frames]
        wanted = attempts["logged_clock"].to_numpy(float)[rows, None] + _LAGS_S
        nearest = frames[np.searchsorted((clock[1:] + clock[:-1]) / 2, wanted)]
        shooter_id = attempts["shooter_id"].to_numpy(int)[rows, None, None]
        shown[rows] = np.stack(
            [
                np.abs(tracking.game_clock[nearest] - wanted) <= _WITHIN_S,
                (tracking.player_ids[nearest] == shooter_id).any(axis=-1),
                ~np.isnan(tracking.ball[nearest, 2]),
            ],
            axis=1,
        ).all(axis=-1)
    return pd.DataFrame(shown, attempts.index, ["covered", "shooter", "ball"])
