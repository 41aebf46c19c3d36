"""Storing each shooter's games and shot locations, which `similar-players` compares."""

from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.model.shot_locations import location_weights
from nba_shots_dag.warehouse.tables.profiles import SHOOTER_GAME_EMBEDDINGS, SHOOTER_LOCATIONS


def store_profiles(folder: Path, shots: pd.DataFrame, shooter_vectors: np.ndarray) -> None:
    """`shots` are the found shots, and `shooter_vectors` has a row for each."""
    by_game = pd.DataFrame(shooter_vectors, shots.index).groupby(
        [shots["shooter_id"].rename("player_id"), shots["game_id"]]
    )
    games = by_game.size().reset_index(name="shots")
    SHOOTER_GAME_EMBEDDINGS.write(folder, games.assign(embedding=list(by_game.mean().to_numpy())))
    weights = location_weights(shots)
    SHOOTER_LOCATIONS.write(
        folder, pd.DataFrame({"player_id": weights.index, "weights": list(weights.to_numpy())})
    )
