"""Each qualifying player's rating in the next season, forecast from earlier seasons only."""

import numpy as np
import pandas as pd

from nba_shots_dag.shooters.rating import RATING

FULL_SEASON_GAMES = 82
PRIME_AGE = 27
RIDGE_PENALTY = 10
RANGE = (0.1, 0.9)
LISTED = 15


def following(season: str) -> str:
    """2016-17 for 2015-16."""
    year = int(season[:4]) + 1
    return f"{year}-{(year + 1) % 100:02}"


def forecast_ratings(rated: pd.DataFrame) -> pd.DataFrame:
    """A row per qualifying player and season, for each season with a pair in a row to learn from.

    `rated` is `rate_players` of any number of seasons. A season's forecasts use what was known when
    it ended, so those that have a `next_rating` are a fair test.
    """
    players = _careers(rated)
    forecasts = []
    for season, now in players.groupby("season"):
        past = players[(players.season < season) & players.next_rating.notna()]
        if len(past):
            forecasts.append(_forecast(past, now))
    return pd.concat(forecasts, ignore_index=True) if forecasts else pd.DataFrame()


def _careers(rated: pd.DataFrame) -> pd.DataFrame:
    """The qualifying players, each with his season before and his season after."""
    # A traded player can play more games than any team.
    schedule = rated.groupby("season").games.transform("max").clip(upper=FULL_SEASON_GAMES)
    rated = rated.assign(
        full_season_rating=rated[RATING] * FULL_SEASON_GAMES / schedule,
        next_season=rated.season.map(following),
    )
    players = rated[rated.qualifies].reset_index(drop=True)
    played = rated.dropna(subset="games")
    before = played.set_index(["next_season", "player_id"])[[RATING, "games"]]
    before = before.reindex(pd.MultiIndex.from_frame(players[["season", "player_id"]]))
    after = rated.set_index(["season", "player_id"]).full_season_rating
    after = after.reindex(pd.MultiIndex.from_frame(players[["next_season", "player_id"]]))
    # Leaving out those who were hurt or cut would flatter every forecast, so they rate zero.
    next_rating = pd.Series(after.fillna(0).to_numpy())
    return players.assign(
        earlier_rating=before[RATING].fillna(0).to_numpy(),
        earlier_games=before.games.fillna(0).to_numpy(float),
        next_rating=next_rating.where(players.next_season.isin(rated.season)),
    )


def _inputs(players: pd.DataFrame) -> pd.DataFrame:
    per_game = players[RATING] / players.games
    past_prime = (players.age - PRIME_AGE).fillna(0)
    two_seasons = players[RATING] + players.earlier_rating
    inputs = {
        "rating": players.full_season_rating,
        "per_game": per_game,
        "per_game_in_two_seasons": two_seasons / (players.games + players.earlier_games),
        "threes_per_game": players.threes_per_game,
        "points_per_game": players.points_per_game,
        "years_past_prime": past_prime,
        # Age and a winning team change a rating in proportion to how much a player shoots.
        "years_by_rating": past_prime * per_game,
        "years_by_points": past_prime * players.points_per_game,
        "winning_by_rating": players.wins / players.games * per_game,
    }
    return pd.DataFrame(inputs).astype(float)


def _forecast(past: pd.DataFrame, now: pd.DataFrame) -> pd.DataFrame:
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(
        SimpleImputer(keep_empty_features=True), StandardScaler(), Ridge(RIDGE_PENALTY)
    ).fit(_inputs(past), past.next_rating)
    fitted, forecast = (model.predict(_inputs(rows)).clip(min=0) for rows in (past, now))
    # As with any count, misses grow with the root of what is expected. The floor is for
    # players who are expected to make none.
    floor = past.full_season_rating.mean() / 10
    misses = np.quantile((past.next_rating - fitted) / np.sqrt(fitted + floor), RANGE)
    lower, upper = (forecast + np.outer(misses, np.sqrt(forecast + floor))).clip(min=0)
    rise = forecast - now.full_season_rating
    # Without this bar the list fills with scorers who would still hardly shoot threes.
    candidates = rise[(rise > 0) & (forecast >= np.median(forecast))]
    return now.assign(
        forecast=forecast,
        lower=lower,
        upper=upper,
        rise=rise,
        listed=now.index.isin(candidates.nlargest(LISTED).index),
    )
