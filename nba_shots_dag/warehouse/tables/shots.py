"""The tables of games and their shots."""

from nba_shots_dag.warehouse.schema import Column, Table

GAME_ID = Column("game_id", "TEXT", "The NBA's ten-character game id.")
EVENT_ID = Column("event_id", "INTEGER", "The event's number in the play-by-play.")
PLAYER_ID = Column("player_id", "BIGINT", "The NBA's player id.")
PLAYER_NAME = Column("player_name", "TEXT", "The player's name.")
TEAM_ID = Column("team_id", "BIGINT", "The NBA's team id.")
SHOT_KEY = ("game_id", "event_id")
_PERIOD = Column("period", "INTEGER", "1 to 4, then overtimes from 5.")
_LOGGED_CLOCK = Column(
    "logged_clock", "DOUBLE", "Seconds left in the period, as the scorer logged."
)

GAMES = Table(
    "games",
    "One row per game file, whether it was used or not.",
    ("game_id", "source_file"),
    (
        Column("game_id", "TEXT", "The id inside the file. NULL if even that cannot be read."),
        Column("source_file", "TEXT", "The file's name in the data folder."),
        Column("status", "TEXT", "ok or rejected."),
        Column("reason", "TEXT", "Why the file was rejected, and what to do about it."),
        Column("game_date", "DATE", "The day of the game."),
        Column("home_team_id", "BIGINT", "The home team."),
        Column("away_team_id", "BIGINT", "The visiting team."),
        Column("frames", "INTEGER", "Distinct tracking frames in the file."),
    ),
)

SHOTS = Table(
    "shots",
    "One row per logged field-goal attempt, whether its release was found or not.",
    SHOT_KEY,
    (
        GAME_ID,
        EVENT_ID,
        _PERIOD,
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
    ),
)

SHOOTING_FOULS = Table(
    "shooting_fouls",
    "One row per shooting foul, in the games that have play-by-play.",
    SHOT_KEY,
    (
        GAME_ID,
        EVENT_ID,
        _PERIOD,
        _LOGGED_CLOCK,
        Column("fouler_id", "BIGINT", "The player who fouled."),
        Column("fouler_team_id", "BIGINT", "His team."),
        Column("drawn_by_id", "BIGINT", "The player who was fouled."),
        Column("drawn_by_team_id", "BIGINT", "His team."),
    ),
)

PLAYERS = Table(
    "players",
    "One row per player on a tracked game's roster, as of his latest game.",
    ("player_id",),
    (
        PLAYER_ID,
        PLAYER_NAME,
        Column("team_id", "BIGINT", "His team in that game."),
        Column("position", "TEXT", "His listed position, such as G-F."),
    ),
)

TEAMS = Table(
    "teams",
    "One row per team with a tracked game, as of its latest game.",
    ("team_id",),
    (
        TEAM_ID,
        Column("name", "TEXT", "Such as Toronto Raptors."),
        Column("abbreviation", "TEXT", "Such as TOR."),
    ),
)

TABLES = (GAMES, SHOTS, SHOOTING_FOULS, PLAYERS, TEAMS)
