"""How well a flight explains an attempt."""

import numpy as np
import pandas as pd

PERFECT_SCORE = 10.0


def doubts(p: pd.DataFrame) -> pd.DataFrame:
    c = {k: p[k].to_numpy() for k in p}
    touch, lift = c["touch"], ~c["touch"]
    r = lambda v, a, b, m: np.interp(v, [a, b], [0, m]) if a < b else np.interp(v, [b, a], [m, 0])
    aim = np.where(c["cut_short"], 0.4, 1) * r(c["miss_ft"], 1.5, 5, 3.5)
    off = r(c["miss_ft"], 2, 5, 1) * ~c["cut_short"]
    return pd.DataFrame(
        dict(
            lag=np.interp(c["lag_s"], [-5, -1, 0, 1, 3, 4.5, 6, 12], [9, 4, 1.5, 0, 0, 1, 3.5, 8]),
            reach=r(c["shooter_ft"], 2, 3.5, 1.5) + r(c["shooter_ft"], 3.5, 6, 9),
            other=r(c["shooter_ft"] - c["other_ft"], 0, 3, 2),
            low=r(c["top_ft"], 10, 6, 4),
            small=lift * r(c["rise_ft"], 2.5, 0.3, 1.5),
            aim=aim,
            unguarded=off * r(c["defender_ft"], 4, 8, 3),
            far=off * r(c["rim_ft"], 8, 25, 2)
            + r(c["rim_ft"], 30, 45, 2) * r(c["top_ft"], 14, 10, 3),
            touch=touch
            * (
                2.5
                + r(c["height_ft"], 11, 13, 6)
                + r(c["rim_ft"], 1.5, 0.75, 2)
                + 20 * (c["rim_ft"] < 0.75)
                + r(c["rim_ft"], 5, 9, 5)
            ),
            own=touch
            * 20
            * (
                (c["sent_it_up"] & (~c["follows_own_attempt"] | (c["overhead_s"] < 0.7)))
                | (c["origin"] < 0)
            ),
            stopped=r(c["clock_stopped_s"], 1, 4, 8),
            end=6 * (c["end_basket"] != c["basket"]),
        ),
        index=p.index,
    )
