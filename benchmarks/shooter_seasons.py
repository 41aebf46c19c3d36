"""A real season as the DataFrame that the shooters' benchmarks fit."""

from pathlib import Path

import pandas as pd

from nba_shots_dag.shooters.metrics import season_statistics
from nba_shots_dag.shooters.rating import RATING, predictors, qualifying_players, rate_players
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.sources.nba.seasons import read_season


def season_frame(data: Path, season: str) -> pd.DataFrame:
    """The 54 predictors and the rating of the qualifying players."""
    rated = rate_players(season_statistics(read_season(data, season)), ShooterSettings())
    players = qualifying_players(rated).set_index("player_id")
    return predictors(players).assign(**{RATING: players[RATING]})
