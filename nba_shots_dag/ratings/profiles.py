"""What a player's or a team's shots have in common: their mean embedding, and their spots."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.season import per_season
from nba_shots_dag.ratings.shot_locations import PATTERNS, location_weights


def mean_embeddings(
    shots: pd.DataFrame, vectors: np.ndarray, by: Mapping[str, str]
) -> pd.DataFrame:
    """`shots`, `games` and the mean `embedding` for each season and each value of some columns.

    `vectors` has a row for each of `shots`. `by` maps those columns to their names in the result.
    """

    def means(own: pd.DataFrame) -> pd.DataFrame:
        keys = [own[column].rename(name) for column, name in by.items()]
        counts = own["game_id"].groupby(keys).agg(shots="size", games="nunique")
        mean = pd.DataFrame(vectors[own.index], own.index).groupby(keys).mean()
        return counts.assign(embedding=list(mean.to_numpy(np.float32))).reset_index()

    return per_season(shots.reset_index(drop=True), means)


def shooter_locations(shots: pd.DataFrame) -> pd.DataFrame:
    """Each shooter's `weights` on the patterns of shot location in each season."""

    def weights(own: pd.DataFrame) -> pd.DataFrame:
        # A season of few shooters has fewer patterns, and the table's vectors share one width.
        shares = location_weights(own).reindex(columns=range(PATTERNS), fill_value=0.0)
        return pd.DataFrame({"player_id": shares.index, "weights": list(shares.to_numpy())})

    return per_season(shots, weights)
