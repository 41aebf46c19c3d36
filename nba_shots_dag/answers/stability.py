"""How often a shooter's neighbours would stay his neighbours had other games been tracked."""

import numpy as np
import pandas as pd

RESAMPLES = 100
# Resampling one or two games shows next to none of a player's variation.
FEWEST_GAMES = 3


def neighbour_stability(
    appearances: pd.DataFrame, vectors: np.ndarray, player_id: int, count: int
) -> pd.Series:
    """For each other player, the share of resamples that put him among the `count` nearest.

    `appearances` has a row of `player_id, game_id, shots` for each row of `vectors`. Games are
    reweighted whole, for everyone who played in them (Rubin's Bayesian bootstrap), so that no
    resample leaves a player without shots. That covers the luck of which games were tracked, but
    not how another training run would differ. The share is NaN where either man has too few games.
    """
    game_of, games = pd.factorize(appearances["game_id"], sort=True)
    game_weights = np.random.default_rng(0).exponential(size=(len(games), RESAMPLES))
    shots = appearances[["shots"]].to_numpy(np.float32)
    weights = game_weights.astype(np.float32)[game_of] * shots
    rows_of = appearances.groupby("player_id").indices

    def resampled(rows: np.ndarray) -> np.ndarray:
        drawn, seen = (each[rows] / each[rows].sum(axis=0) for each in (weights, shots))
        # This bootstrap finds only (n - 1) / (n + 1) of the variance of a mean over n games.
        widening = ((len(rows) + 1) / max(len(rows) - 1, 1)) ** 0.5
        return (seen + widening * (drawn - seen)).T @ vectors[rows]

    own_rows = rows_of.pop(player_id)
    own = resampled(own_rows)
    gaps = (resampled(rows) - own for rows in rows_of.values())
    remoteness = np.array([np.einsum("rd,rd->r", gap, gap) for gap in gaps])
    among_nearest = remoteness.argsort(axis=0).argsort(axis=0) < count
    known = [min(len(rows), len(own_rows)) >= FEWEST_GAMES for rows in rows_of.values()]
    return pd.Series(among_nearest.mean(axis=1), list(rows_of)).where(known)
