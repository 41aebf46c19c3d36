"""A shot's graph as the few facts that a coach would name. They explain ratings, and make none."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES, ShotGraphs
from nba_shots_dag.shots.windows import BALL, DEFENDERS, SHOOTER

EARLIER_S = 0.7
# His way to the basket is judged this far ahead of him, or half way there if that is less.
AHEAD_FT = 3.0
_FLOOR, _FLOOR_VELOCITY = slice(0, 2), slice(3, 5)


def shot_facts(graphs: ShotGraphs, height_in: Mapping[int, float]) -> pd.DataFrame:
    """One row per shot, at the release unless its name says otherwise.

    The `defender` is the closest, and the `helper` the second closest. `in_front` is a cosine:
    1 straight between the shooter and the basket, and -1 straight behind him. An unknown height
    is NaN.
    """
    now, earlier = graphs.nodes[:, -1], graphs.nodes[:, earlier_frame(graphs)]
    shooter = dict(zip(NODE_FEATURES, now[:, SHOOTER].T, strict=True))
    ball = dict(zip(NODE_FEATURES, now[:, BALL].T, strict=True))
    spot, velocity = now[:, SHOOTER, _FLOOR], now[:, SHOOTER, _FLOOR_VELOCITY]
    shot_ft, to_basket = _length(spot), _direction(-spot)
    to_defenders = now[:, DEFENDERS, _FLOOR] - spot[:, None]
    room_ft, in_front = (
        _length(to_defenders),
        np.vecdot(_direction(to_defenders), to_basket[:, None]),
    )
    ahead = to_basket * np.minimum(shot_ft / 2, AHEAD_FT)[:, None]
    forward_ft_s = np.vecdot(velocity, to_basket)
    heights = pd.Series(height_in, dtype=float)
    facts = {
        "shot_ft": shot_ft,
        "is_three": graphs.shots["points"] == 3,
        "off_centre_deg": np.degrees(np.arctan2(np.abs(spot[:, 1]), spot[:, 0])),
        "defender_ft": room_ft[:, 0],
        "defender_in_front": in_front[:, 0],
        "earlier_room_ft": _length(
            earlier[:, DEFENDERS, _FLOOR] - earlier[:, [SHOOTER], _FLOOR]
        ).min(1),
        "helper_ft": room_ft[:, 1],
        "helper_in_front": in_front[:, 1],
        "help_from_his_way_ft": _length(to_defenders[:, 1:] - ahead[:, None]).min(axis=1),
        "forward_ft_s": forward_ft_s,
        "sideways_ft_s": _length(velocity - forward_ft_s[:, None] * to_basket),
        "ball_height_ft": ball["z_ft"],
        "ball_rise_ft_s": ball["vz_ft_s"],
        "ball_ahead_ft": shot_ft - _length(now[:, BALL, _FLOOR]),
        **{name: shooter[name] for name in ("touch_s", "dribbles", "pass_ft", "possession_s")},
        "seconds_to_shoot": shooter["shot_clock_s"],
        **{name: shooter[name] for name in ("is_guard", "is_forward", "is_center")},
        "height_in": heights.reindex(graphs.player_ids[:, SHOOTER]).to_numpy(),
        "defender_height_in": heights.reindex(graphs.player_ids[:, DEFENDERS.start]).to_numpy(),
    }
    return pd.DataFrame(facts, dtype=float)


def earlier_frame(graphs: ShotGraphs) -> int:
    return int(np.abs(np.subtract(graphs.offsets_s[:-1], EARLIER_S)).argmin())


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.linalg.norm(vectors, axis=-1)


def _direction(vectors: np.ndarray) -> np.ndarray:
    return vectors / _length(vectors)[..., None].clip(1e-6)
