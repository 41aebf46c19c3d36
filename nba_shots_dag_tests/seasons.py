"""Simulated seasons for tests, and ways to edit their tables."""

import pandas as pd

from nba_shots_dag.shooters.metrics import season_statistics
from nba_shots_dag.shooters.rating import RATING, predictors, qualifying_players, rate_players
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.sources.nba.seasons import read_season, season_folder

SEASON = "2015-16"
QUICK = ShooterSettings(quantiles=(0.5,), folds=3, target_ess=100, max_r_hat=1.05)


def table_path(data, name, season=SEASON):
    return season_folder(data, season) / f"{name}.csv"


def edit_table(data, name, change, season=SEASON):
    path = table_path(data, name, season)
    change(pd.read_csv(path)).to_csv(path, index=False)


def statistics(data, season=SEASON):
    return season_statistics(read_season(data, season))


def qualifiers(data, season=SEASON):
    return qualifying_players(rate_players(statistics(data, season), ShooterSettings()))


def model_frame(data):
    players = qualifiers(data).set_index("player_id")
    return predictors(players).assign(**{RATING: players[RATING]})
