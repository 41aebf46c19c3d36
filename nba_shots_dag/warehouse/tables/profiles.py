"""What comparing shooters needs and would take too long to work out for each question."""

from nba_shots_dag.basketball.competition import SEASON_KEY
from nba_shots_dag.warehouse.schema import VECTOR, Column, Table
from nba_shots_dag.warehouse.tables.columns import GAME_ID, PLAYER_ID, SEASON_COLUMNS
from nba_shots_dag.warehouse.tables.model import AT_LEAST_ONE

SHOOTER_GAME_EMBEDDINGS = Table(
    "shooter_game_embeddings",
    "One row per player and game in which he has a sound shot: the parts of shooter_embeddings.",
    ("player_id", "game_id"),
    (
        PLAYER_ID,
        GAME_ID,
        Column("shots", "INTEGER", "His sound shots in that game.", AT_LEAST_ONE),
        Column("embedding", VECTOR, "The mean over those shots of the shooter's embedding."),
    ),
)

SHOOTER_LOCATIONS = Table(
    "shooter_locations",
    "One row per player and season: where he shoots from, by NMF (Miller et al. 2014).",
    ("player_id", *SEASON_KEY),
    (
        PLAYER_ID,
        Column("weights", VECTOR, "His share of shots in each of the season's patterns."),
        *SEASON_COLUMNS,
    ),
)
