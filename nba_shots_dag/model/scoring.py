"""Scoring split into shot selection, the looks taken, and shot making, what came of them.

Both are in points per 100 shots above the season's average. Free throws are no part of either, so
the shooting fouls stand beside them.
"""

import pandas as pd

from nba_shots_dag.basketball.season import per_season
from nba_shots_dag.model.comparison import RECOMMENDED, SHOT_KEY, of_model, with_outcomes
from nba_shots_dag.ratings.shrinkage import opposed_means, shrunk_means

# For each side, the columns that name the team and its opponent in shots, and the team in fouls.
_SIDES = {
    "attack": ("team_id", "opponent_id", "drawn_by_team_id"),
    "defence": ("opponent_id", "team_id", "fouler_team_id"),
}


def quality_tables(
    shots: pd.DataFrame,
    predictions: pd.DataFrame,
    shooting_fouls: pd.DataFrame,
) -> dict[str, pd.DataFrame]:
    """The rows of the warehouse's tables that follow from a model's predictions, by table name."""
    quality = with_outcomes(of_model(predictions), shots)
    return {
        "predictions": predictions[predictions["model"] != RECOMMENDED],
        "shot_quality": quality.assign(expected_points=quality["p_make"] * quality["points"]),
        "player_scoring": player_scoring(shots, predictions, shooting_fouls),
        "team_scoring": team_scoring(shots, predictions, shooting_fouls),
    }


def player_scoring(
    shots: pd.DataFrame, predictions: pd.DataFrame, shooting_fouls: pd.DataFrame
) -> pd.DataFrame:
    """One row per season and player with a scored shot. `shots` holds every logged attempt."""
    return per_season(_attempts(shots, predictions), lambda own: _players(own, shooting_fouls))


def team_scoring(
    shots: pd.DataFrame, predictions: pd.DataFrame, shooting_fouls: pd.DataFrame
) -> pd.DataFrame:
    """One row per season, team and side: what its `attack` scores, and its `defence` concedes.

    Selection and making allow for the opponents faced.
    """
    return per_season(_attempts(shots, predictions), lambda own: _teams(own, shooting_fouls))


def _players(attempts: pd.DataFrame, shooting_fouls: pd.DataFrame) -> pd.DataFrame:
    players = _split(attempts, "shooter_id")
    drawn = _fouls(attempts, "shooter_id", shooting_fouls, "drawn_by_id")
    players["shooting_fouls_drawn"] = drawn["shooting_fouls"]
    players["fouls_drawn_per_100"] = drawn["fouls_per_100"]
    conceded = _fouls(attempts, "shooter_id", shooting_fouls, "fouler_id")
    players["shooting_fouls_conceded"] = conceded["shooting_fouls"]
    players.insert(0, "player_name", attempts.groupby("shooter_id")["shooter_name"].last())
    return players.reset_index(names="player_id")


def _teams(attempts: pd.DataFrame, shooting_fouls: pd.DataFrame) -> pd.DataFrame:
    sides = {
        side: _split(attempts, team, other).join(_fouls(attempts, team, shooting_fouls, in_foul))
        for side, (team, other, in_foul) in _SIDES.items()
    }
    return pd.concat(sides).reset_index(names=["side", "team_id"]).astype({"team_id": int})


def _attempts(shots: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """The attempts of the games that were scored; `p_make` is NaN for those with no score."""
    quality = of_model(predictions)[[*SHOT_KEY, "p_make"]]
    return shots[shots["game_id"].isin(quality["game_id"])].merge(quality, on=SHOT_KEY, how="left")


def _split(attempts: pd.DataFrame, who: str, opponent: str | None = None) -> pd.DataFrame:
    shots = attempts.dropna(subset="p_make")
    p, worth = shots["p_make"].astype(float), shots["points"].astype(float)
    scored, expected = worth * shots["made"].astype(float), worth * p
    groups, games = shots[who], shots["game_id"]
    table = pd.DataFrame(
        {
            "games": games.groupby(groups).nunique(),
            "shots": groups.groupby(groups).size(),
            "points_per_shot": scored.groupby(groups).mean(),
            "expected_points_per_shot": expected.groupby(groups).mean(),
        }
    )
    table.insert(1, "attempts", attempts.groupby(who).size())
    parts = {
        "selection": (expected, None),
        "making": (scored - expected, worth**2 * p * (1 - p)),
    }
    for name, (values, variances) in parts.items():
        part = (
            opposed_means(values, groups, shots[opponent], games, variances)
            if opponent
            else shrunk_means(values, groups, games, variances)
        )
        table[[name, f"{name}_lower", f"{name}_upper"]] = 100 * part
    return table


def _fouls(
    attempts: pd.DataFrame, who: str, shooting_fouls: pd.DataFrame, who_in_foul: str
) -> pd.DataFrame:
    """Counts and rates over the games with play-by-play, so that unknown never reads as none."""
    fouls = shooting_fouls.reindex(columns=["game_id", who_in_foul])
    fouls = fouls[fouls["game_id"].isin(attempts["game_id"])]
    logged = attempts[attempts["game_id"].isin(fouls["game_id"])].groupby(who).size()
    count = fouls.groupby(who_in_foul).size().reindex(logged.index, fill_value=0)
    rate = 100 * count / logged
    return pd.DataFrame({"shooting_fouls": count.astype("Int64"), "fouls_per_100": rate})
