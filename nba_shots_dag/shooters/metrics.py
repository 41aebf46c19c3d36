"""Each player's season in the paper's terms: sixteen tracking metrics and the controls."""

import pandas as pd

from nba_shots_dag.sources.nba.season_columns import DEFENDER_RANGES
from nba_shots_dag.sources.nba.seasons import SeasonTables

METRICS = {
    "steals": "Steals per game",
    "blocks": "Blocks per game",
    "defensive_rebounds": "Defensive rebounds per game",
    "defensive_fg_pct": "Share of shots made at the rim against him",
    "rebound_distance": "Mean distance of his rebounds from the basket, in feet",
    "drives": "Drives per game",
    "post_touches": "Post touches per game",
    "elbow_touches": "Elbow touches per game",
    "dribbles_per_touch": "Dribbles per touch",
    "points_per_outside_touch": "Points per touch, leaving out the paint, the post and the elbow",
    "secondary_assists": "Secondary assists per game",
    "assist_efficiency": "Assists per potential assist",
    "assist_points_per_assist": "Points created per assist",
    "distance_travelled": "Miles run per game",
    "offensive_speed": "Mean speed in attack, in miles an hour",
    "defensive_speed": "Mean speed in defence, in miles an hour",
}
CONTROLS = {
    "games": "Games played",
    "wins": "Games won when he played",
    "usage": "Share of his team's plays that he used while on the floor",
    "pace": "Possessions per 48 minutes while he was on the floor",
    "pie_difference": "His impact estimate (PIE) less his team-mates' mean, weighted by games",
}
MADE_THREES = {span: f"threes_{span.replace('-', '_')}_ft" for span in DEFENDER_RANGES}


def season_statistics(tables: SeasonTables) -> pd.DataFrame:
    """One row per player whom any table lists, qualifying or not; NaN where a figure is unknown."""
    base, advanced = tables["base"], tables["advanced"]
    made, attempted = _threes(tables, "FG3M"), _threes(tables, "FG3A")
    columns = {
        "player_name": tables.player_names,
        "team_id": base.TEAM_ID.astype("Int64"),
        "team": base.TEAM_ABBREVIATION,
        "position": tables["player_index"].POSITION,
        "age": base.get("AGE", float("nan")),
        "games": base.GP,
        "wins": base.W,
        "usage": advanced.USG_PCT,
        "pace": advanced.PACE,
        "pie_difference": _pie_difference(advanced.PIE, base),
        "points_per_game": _per_game(tables["possessions"], "POINTS"),
        "threes_per_game": _ratio(made.sum(axis=1), base.GP),
        "three_attempts_per_game": _ratio(attempted.sum(axis=1), base.GP),
        "made_threes": made.sum(axis=1),
        **{name: made[span] for span, name in MADE_THREES.items()},
        **_tracking_metrics(tables),
    }
    players = pd.DataFrame(columns, index=tables.player_names.index).reset_index()
    players.insert(0, "season", tables.season)
    return players


def _tracking_metrics(tables: SeasonTables) -> dict[str, pd.Series]:
    defense, passing, speed = tables["defense"], tables["passing"], tables["speed_distance"]
    return {
        "steals": _per_game(defense, "STL"),
        "blocks": _per_game(defense, "BLK"),
        "defensive_rebounds": _per_game(defense, "DREB"),
        "defensive_fg_pct": defense.DEF_RIM_FG_PCT,
        "rebound_distance": tables["rebounding"].AVG_REB_DIST,
        "drives": _per_game(tables["drives"], "DRIVES"),
        "post_touches": _per_game(tables["post_touch"], "POST_TOUCHES"),
        "elbow_touches": _per_game(tables["elbow_touch"], "ELBOW_TOUCHES"),
        "dribbles_per_touch": tables["possessions"].AVG_DRIB_PER_TOUCH,
        "points_per_outside_touch": _points_per_outside_touch(tables),
        "secondary_assists": _per_game(passing, "SECONDARY_AST"),
        "assist_efficiency": _ratio(passing.AST, passing.POTENTIAL_AST),
        "assist_points_per_assist": _ratio(passing.AST_PTS_CREATED, passing.AST),
        "distance_travelled": _per_game(speed, "DIST_MILES"),
        "offensive_speed": speed.AVG_SPEED_OFF,
        "defensive_speed": speed.AVG_SPEED_DEF,
    }


def _points_per_outside_touch(tables: SeasonTables) -> pd.Series:
    points = _per_game(tables["possessions"], "POINTS")
    touches = _per_game(tables["possessions"], "TOUCHES")
    for area in ("PAINT", "POST", "ELBOW"):
        inside = tables[f"{area.lower()}_touch"]
        points = points - _per_game(inside, f"{area}_TOUCH_PTS")
        touches = touches - _per_game(inside, f"{area}_TOUCHES")
    return _ratio(points, touches)


def _pie_difference(pie: pd.Series, base: pd.DataFrame) -> pd.Series:
    # Team-mates count by their games: one who played a minute can have a PIE of -4, which in a
    # plain mean would shift his whole team by seven standard deviations.
    own = pd.DataFrame({"points": pie * base.GP, "games": base.GP}).dropna()
    others = own.groupby(base.TEAM_ID).transform("sum") - own
    return pie - _ratio(others.points, others.games)


def _threes(tables: SeasonTables, column: str) -> pd.DataFrame:
    # A defender table lists only those who shot at that distance, so absence means none.
    by_range = {span: tables[f"shots_defender_{span}"][column] for span in DEFENDER_RANGES}
    return pd.DataFrame(by_range, index=tables.player_names.index).fillna(0)


def _per_game(table: pd.DataFrame, column: str) -> pd.Series:
    # The cameras missed some games, so each table has its own count of them.
    return _ratio(table[column], table.GP)


def _ratio(numerator: pd.Series, denominator: pd.Series) -> pd.Series:
    return numerator / denominator.where(denominator > 0)
