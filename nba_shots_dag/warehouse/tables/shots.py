"""The tables of shots."""

from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import (
    EVENT_ID,
    GAME_ID,
    PERIOD,
    SEASON_COLUMNS,
    SHOT_KEY,
)

_LOGGED_CLOCK = Column(
    "logged_clock", "DOUBLE", "Seconds left in the period, as the scorer logged."
)

SHOTS = Table(
    "shots",
    "One row per logged field-goal attempt, whether its release was found or not.",
    SHOT_KEY,
    (
        GAME_ID,
        EVENT_ID,
        PERIOD,
        Column("shooter_id", "BIGINT", "The shooter's player id."),
        Column("shooter_name", "TEXT", "The shooter, as the scorer's record names him."),
        Column("team_id", "BIGINT", "The shooter's team."),
        Column("opponent_id", "BIGINT", "The defending team."),
        Column("made", "BOOLEAN", "Whether the shot went in."),
        Column("points", "INTEGER", "What the shot is worth if made: 2 or 3."),
        Column("status", "TEXT", "ok if the release was found, otherwise the reason."),
        Column("covered", "BOOLEAN", "Whether tracking covers the seconds before the logged time."),
        _LOGGED_CLOCK,
        Column("release_clock", "DOUBLE", "Seconds left in the period at the release."),
        Column("release_unix_ms", "BIGINT", "Time stamp of the release frame."),
        Column("release_certainty", "DOUBLE", "How sure the release frame is; higher is surer."),
        Column("basket", "INTEGER", "The basket attacked: 0 at x = 5.25 ft, 1 at x = 88.75 ft."),
        Column("x_ft", "DOUBLE", "The shooter at the release, from the basket towards mid-court."),
        Column("y_ft", "DOUBLE", "The shooter at the release, across the court from the basket."),
        Column("shot_distance_ft", "DOUBLE", "From the shooter to the basket at the release."),
        Column("closest_defender_ft", "DOUBLE", "From the shooter to the nearest opponent."),
        Column("shot_clock", "DOUBLE", "Seconds on the shot clock. NULL while it is off."),
        Column("action_type", "TEXT", "The scorer's kind of shot. No model sees it."),
        Column("description", "TEXT", "The scorer's words. No model sees them."),
        Column("assisted", "BOOLEAN", "Whether it was assisted. NULL without play-by-play."),
        Column("blocked", "BOOLEAN", "Whether it was blocked. NULL without play-by-play."),
        Column("chart_x_ft", "DOUBLE", "The shot chart's spot, entered by eye, on x_ft's axis."),
        Column("chart_y_ft", "DOUBLE", "The shot chart's spot, entered by eye, on y_ft's axis."),
        *SEASON_COLUMNS,
        Column("doubts", "TEXT[]", "Why the shot is kept from models and ratings. Mostly empty."),
    ),
)

SHOOTING_FOULS = Table(
    "shooting_fouls",
    "One row per shooting foul, in the games that have play-by-play.",
    SHOT_KEY,
    (
        GAME_ID,
        EVENT_ID,
        PERIOD,
        _LOGGED_CLOCK,
        Column("fouler_id", "BIGINT", "The player who fouled."),
        Column("fouler_team_id", "BIGINT", "His team."),
        Column("drawn_by_id", "BIGINT", "The player who was fouled."),
        Column("drawn_by_team_id", "BIGINT", "His team."),
    ),
)

TABLES = (SHOTS, SHOOTING_FOULS)
