"""Who has the ball in every frame."""

import numpy as np

from nba_shots_dag.basketball.tracking import Tracking

NOBODY = 0
_LONGEST_STEP_S = 0.5


def ball_handlers(tracking: Tracking) -> np.ndarray:
    """[frames]: the id of the player who holds or dribbles the ball, or `NOBODY`."""
    from nba_shots_dag.possessions.viterbi import cheapest_path

    step_s = np.diff(tracking.unix_ms, prepend=tracking.unix_ms[:1] - 1000) / 1000
    ids = np.c_[tracking.player_ids, np.full(len(tracking), NOBODY)]
    afresh = (step_s > _LONGEST_STEP_S) | (ids != np.roll(ids, 1, axis=0)).any(axis=1)
    offset = tracking.ball[:, None, :2] - tracking.positions
    distance_ft = np.hypot(offset[..., 0], offset[..., 1])
    drift = offset - np.roll(offset, 1, axis=0)
    speed = np.hypot(drift[..., 0], drift[..., 1]) / step_s[:, None] * ~afresh[:, None]
    costs = (
        np.maximum(distance_ft - 1, 0) * 0.45
        + np.clip(np.nan_to_num(speed) - 8, 0, 20) * 0.1
        + np.maximum(tracking.ball[:, 2:] - 9, 0)
    )
    costs = np.c_[np.nan_to_num(costs, nan=9.0), np.ones(len(tracking))]
    switch_costs = 0.12 * (1 - np.eye(11))
    switch_costs[:10, :10] *= 2
    switch_costs[:5, 5:10] = switch_costs[5:10, :5] = 0.4
    path = cheapest_path(costs * np.where(afresh, 0.04, step_s)[:, None], switch_costs, afresh)
    return ids[np.arange(len(tracking)), path]
