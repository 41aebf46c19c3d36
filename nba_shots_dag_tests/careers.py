"""Made-up rated seasons, for tests of the forecast."""

import numpy as np
import pandas as pd

from nba_shots_dag.shooters.rating import RATING

PLAYERS = 300


def careers(seasons=4, luck=True):
    """The young improve and the old fade. Without `luck`, everyone repeats his season."""
    rng = np.random.default_rng(0)
    per_game, age = rng.gamma(3, 0.05, PLAYERS), rng.integers(20, 35, PLAYERS)
    tables = []
    for year in range(seasons):
        games = rng.integers(30, 83, PLAYERS) if luck else np.full(PLAYERS, 82)
        rating = rng.poisson(per_game * games * 6) / 6 if luck else per_game * games
        columns = {
            "season": f"20{10 + year}-{11 + year}",
            "player_id": np.arange(PLAYERS),
            "player_name": [f"<b>{number}</b>" for number in range(PLAYERS)],
            "team": "SIM",
            RATING: rating,
            "made_threes": 6 * rating,
            "games": games,
            "wins": games // 2,
            "age": age + year,
            "threes_per_game": 6 * rating / games,
            "points_per_game": 10.0,
            "qualifies": games >= 41,
        }
        tables.append(pd.DataFrame(columns))
        per_game = per_game * (1 + luck * 0.02 * (27 - age - year))
    return pd.concat(tables, ignore_index=True)
