"""Whether the releases are complete and right, judged by labels that the finder never saw."""

import numpy as np
import pandas as pd

from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.kinds import DUNKS, TIPS, attempt_kinds
from nba_shots_dag.shots.releases import OK

# What each share is of, and its floor: well under what sound tracking gives, so that falling
# short means a fault in the files, such as labels from another game.
SHARES = {
    "found": ("covered attempts have a release", 0.95),
    "makes_found": ("covered makes have a release", 0.95),
    "misses_found": ("covered misses have a release", 0.95),
    "dunks_found": ("covered dunks have a release", 0.85),
    "tips_found": ("covered tips and putbacks have a release", 0.7),
    "blocks_found": ("covered blocked shots have a release", 0.8),
    "near_the_chart": ("releases lie within 10 ft of the shot chart's spot", 0.92),
    "sound": ("releases are free of doubts", 0.92),
    "own_frame": ("releases have a frame that no other shot has", 1.0),
}
_Z_99 = 2.326


def release_checks(shots: pd.DataFrame) -> pd.DataFrame:
    """A row for each of `SHARES`: `meaning`, `shots`, `share`, `floor`, `passed` and `detail`."""
    rows = {}
    for name, holds in _conditions(shots).items():
        meaning, floor = SHARES[name]
        count, share = len(holds), holds.mean()
        detail = f"{holds.sum():,} of {count:,} {meaning}; at least {floor:.0%} should."
        rows[name] = (meaning, count, share, floor, reaches_floor(share, floor, count), detail)
    columns = ["meaning", "shots", "share", "floor", "passed", "detail"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def reaches_floor(share: float, floor: float, cases: int) -> bool:
    """False only if chance cannot explain the shortfall. A share of no cases is NaN, and passes."""
    return not share < floor - _Z_99 * np.sqrt(floor * (1 - floor) / max(cases, 1))


def _conditions(shots: pd.DataFrame) -> dict[str, pd.Series]:
    covered, released = shots[shots["covered"]], shots[shots["status"] == OK]
    found, kind = covered["status"] == OK, attempt_kinds(covered)
    from_chart_ft = np.hypot(
        released["x_ft"] - released["chart_x_ft"], released["y_ft"] - released["chart_y_ft"]
    )
    return {
        "found": found,
        "makes_found": found[covered["made"]],
        "misses_found": found[~covered["made"]],
        "dunks_found": found[kind == DUNKS],
        "tips_found": found[kind == TIPS],
        "blocks_found": found[covered["blocked"].astype("boolean").fillna(False)],
        "near_the_chart": from_chart_ft[released["chart_x_ft"].notna()] <= 10,
        "sound": is_sound(released),
        "own_frame": ~released.duplicated(["game_id", "release_unix_ms"], keep=False),
    }
