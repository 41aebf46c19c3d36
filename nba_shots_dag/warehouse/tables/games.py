"""The tables of games, and of who played in them."""

from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import PLAYER_ID, PLAYER_NAME, SEASON_COLUMNS, TEAM_ID

GAMES = Table(
    "games",
    "One row per game file, whether it was used or not.",
    ("game_id", "source_file"),
    (
        Column("game_id", "TEXT", "The id inside the file. NULL if even that cannot be read."),
        Column("source_file", "TEXT", "The file's name in the data folder."),
        Column("status", "TEXT", "Whether the file was used.", values=("ok", "rejected")),
        Column("reason", "TEXT", "Why the file was rejected, and what to do about it."),
        Column("game_date", "DATE", "The day of the game."),
        Column("home_team_id", "BIGINT", "The home team."),
        Column("away_team_id", "BIGINT", "The visiting team."),
        Column("frames", "INTEGER", "Distinct tracking frames in the file.", (1, 10**7)),
        *SEASON_COLUMNS,
        Column("home_points", "INTEGER", "The final score. NULL without play-by-play.", (0, 400)),
        Column("away_points", "INTEGER", "The final score. NULL without play-by-play.", (0, 400)),
        Column("tracked_share", "DOUBLE", "The share of playing time that has frames.", (0, 1)),
        Column("doubts", "TEXT[]", "What is doubtful about a game that is still used."),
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

UNUSED_FILES = Table(
    "unused_files",
    "One row per file of the last data folder that is no game and was not used.",
    ("source_file",),
    (
        Column("source_file", "TEXT", "The file's name in the data folder."),
        Column("reason", "TEXT", "Why it was not used, and what to do about it."),
    ),
)
