"""Whether expected points add up to the points that were scored."""

import numpy as np
import pandas as pd

TOLERANCE = 0.01
# With fewer shots, luck alone can part the two by more than that.
MANY_SHOTS = 10_000
CHECKS = {
    "points_add_up": f"Expected points are within {TOLERANCE:.0%} of points scored, free throws "
    f"included; under {MANY_SHOTS:,} shots, within chance.",
    "zones_add_up": f"In each zone they are within chance, or {TOLERANCE:.0%}.",
}
_Z_99 = 2.576
# Nearly every heave misses, so the outcomes of a few say little of how much they can vary.
_LEAST_VARIANCE = 0.1


def gaps(values: pd.DataFrame, by: pd.Series) -> pd.DataFrame:
    """For each group: `shots`, points `expected` and `scored`, and the gap that `chance` allows."""
    expected, scored = values["expected_points"], values["points_scored"]
    variance = np.maximum(expected * (values["points"] - expected), _LEAST_VARIANCE)
    rows = pd.DataFrame({"shots": 1, "expected": expected, "scored": scored, "chance": variance})
    sums = rows.groupby(by).sum()
    return sums.assign(chance=_Z_99 * np.sqrt(sums["chance"]))


def value_faults(values: pd.DataFrame) -> dict[str, list[str]]:
    """For each of `CHECKS`, sentences that say how it failed. Each competition answers alone."""
    whose = " in " + values["competition"] if values["competition"].nunique() > 1 else ""
    overall = gaps(values, pd.Series("All shots", values.index) + whose)
    overall.loc[overall["shots"] >= MANY_SHOTS, "chance"] = 0.0
    zones = gaps(
        values, "Shots from the zone " + values["zone"].fillna("unknown").map(repr) + whose
    )
    return {"points_add_up": _faults(overall), "zones_add_up": _faults(zones)}


def _faults(groups: pd.DataFrame) -> list[str]:
    allowed = np.maximum(groups["chance"], TOLERANCE * groups["scored"])
    off = groups[(groups["expected"] - groups["scored"]).abs() > allowed]
    return [
        f"{group.Index} were expected to score {group.expected:,.0f} points, and scored "
        f"{group.scored:,.0f}."
        for group in off.itertuples()
    ]
