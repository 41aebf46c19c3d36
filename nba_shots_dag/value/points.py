"""A shot's chances for a typical shooter, and the points that follow from chances."""

import numpy as np
import pandas as pd

from nba_shots_dag.value.rates import held_out_rate

# What a home with next to no other games falls back on. Each counts as a few attempts.
_USUAL_MAKES, _USUAL_AND_ONES, _USUAL_FREE_THROWS = 0.45, 0.05, 0.75
_FEW = 2
# Tracking misses some kinds of shot more than others, so untracked ones get a rate of their own.
_LIKE_THE_TRACKED = 100


def typical_chances(shots: pd.DataFrame) -> pd.DataFrame:
    """The network's chances, completed from other folds' outcomes by value and zone.

    Nothing else that the scorer says is used: his kind of shot, and even the exact spot under the
    basket, tell a dunk from a missed lay-up.

    p_make          goes in, unless it is a fouled miss
    p_and_one       is fouled, if it goes in
    p_fouled_miss   where the network has no view, whether it was one
    p_free_throw    a free throw goes in
    """
    folds, is_logged = shots["fold"], ~shots["fouled_miss"]

    def by_spot(outcomes: pd.Series, usual: float) -> np.ndarray:
        def rate(columns: list[str], prior: float | np.ndarray, weight: float) -> np.ndarray:
            groups = shots.groupby(columns, dropna=False).ngroup()
            return held_out_rate(outcomes, folds, groups, prior, weight)

        charted = rate(["points", "chart_zone"], rate(["points"], usual, _FEW), _FEW)
        return rate(["points", "chart_zone", "tracked"], charted, _LIKE_THE_TRACKED)

    p_make = shots["p_make"].where(
        shots["tracked"], by_spot(shots["made"].where(is_logged), _USUAL_MAKES)
    )
    seen_make = (1 - shots["p_fouled_miss"]) * p_make
    seen_and_one = ((shots["p_foul"] - shots["p_fouled_miss"]) / seen_make).clip(0, 1)
    and_ones = by_spot(shots["fouled"].where(shots["made"]), _USUAL_AND_ONES)
    throws = shots["points"].where(shots["fouled_miss"], shots["fouled"].astype(float))
    # Both are means over the same rows, so their ratio is the share of free throws made.
    made, taken = (
        held_out_rate(amounts.where(throws > 0), folds, 0, usual, _FEW)
        for amounts, usual in ((shots["free_throws_made"], _USUAL_FREE_THROWS), (throws, 1))
    )
    chances = pd.DataFrame(
        {
            "p_make": p_make,
            "p_and_one": seen_and_one.where(seen_and_one.notna(), and_ones),
            "p_fouled_miss": shots["p_fouled_miss"].fillna(shots["fouled_miss"].astype(float)),
            "p_free_throw": made / taken,
        }
    )
    # Without play-by-play no foul is logged, and points scored have no free throws to match.
    chances.loc[shots["fouled"].isna(), ["p_and_one", "p_fouled_miss"]] = 0.0
    return chances


def expected_points(points: pd.Series, chances: pd.DataFrame) -> pd.Series:
    """From the basket and the free throws. A fouled miss earns as many throws as it was worth."""
    free_throw = chances["p_free_throw"]
    logged = chances["p_make"] * (points + chances["p_and_one"] * free_throw)
    return logged + chances["p_fouled_miss"] * (points * free_throw - logged)
