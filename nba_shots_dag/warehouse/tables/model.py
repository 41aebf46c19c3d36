"""The tables that the champion shot model fills."""

from nba_shots_dag.basketball.competition import SEASON_KEY
from nba_shots_dag.sources.nba.heights import HEIGHT_IN
from nba_shots_dag.warehouse.schema import VECTOR, Column, Table
from nba_shots_dag.warehouse.tables.columns import (
    EVENT_ID,
    GAME_ID,
    PLAYER_ID,
    PLAYER_NAME,
    SEASON_COLUMNS,
    SHOT_KEY,
    TEAM_ID,
)

_P_MAKE = Column("p_make", "DOUBLE", "The chance that the shot goes in.", (0, 1))
_FOLD = Column("fold", "INTEGER", "The fold that left the game out. NULL if it came later.", (0, 4))
SIDES = ("attack", "defence")
AT_LEAST_ONE = (1, float("inf"))

PREDICTIONS = Table(
    "predictions",
    "One row per sound shot and model, from a model that did not train on that game.",
    (*SHOT_KEY, "model"),
    (
        GAME_ID,
        EVENT_ID,
        Column(
            "model", "TEXT", "constant, logistic, shot_log, boosting, gnn_brier or gnn_log_loss."
        ),
        _FOLD,
        _P_MAKE,
    ),
)

SHOT_QUALITY = Table(
    "shot_quality",
    "One row per sound shot, from the recommended model, which did not train on that game.",
    SHOT_KEY,
    (
        GAME_ID,
        EVENT_ID,
        _P_MAKE,
        Column(
            "expected_points",
            "DOUBLE",
            "p_make times the shot's value, without free throws.",
            (0, 3),
        ),
    ),
)

SHOT_CHANCES = Table(
    "shot_chances",
    "One row per sound shot or fouled miss, from the recommended model, which did not train on "
    "that game. Chances that it has not learned, as without play-by-play, are NULL.",
    SHOT_KEY,
    (
        GAME_ID,
        EVENT_ID,
        _FOLD,
        Column("p_make", "DOUBLE", "That it goes in, if it is not a fouled miss.", (0, 1)),
        Column("p_fouled_miss", "DOUBLE", "That he is fouled and misses.", (0, 1)),
        Column("p_foul", "DOUBLE", "That he is fouled, whether it goes in or not.", (0, 1)),
        Column(
            "p_offensive_rebound",
            "DOUBLE",
            "That an attacker gets the rebound, if it misses and a player gets it.",
            (0, 1),
        ),
    ),
)

_REASONS = {
    "contest": "The closest defender: how near, on which side, and the room a moment earlier.",
    "help": "The other defenders: how near the next one is, and whether one is in the way.",
    "movement": "The shooter's speed towards the basket and sideways.",
    "gather": "Where the ball is just before the release, and how fast it rises.",
    "touch": "The seconds and dribbles since the catch, and the length of the pass.",
    "clock": "The seconds left to shoot.",
    "pace": "How far into the attack the shot comes.",
    "size": "The shooter's listed position and height, and the closest defender's height.",
    "rest": "What the model sees beyond these reasons.",
}

SHOT_REASONS = Table(
    "shot_reasons",
    "One row per sound shot. The columns from usual_p_make to rest add up to its p_make in "
    "shot_quality. They describe the model's rating, and are not causes.",
    SHOT_KEY,
    (
        GAME_ID,
        EVENT_ID,
        Column("usual_p_make", "DOUBLE", "The mean rating from that spot in its league.", (0, 1)),
        *(Column(name, "DOUBLE", comment, (-1, 1)) for name, comment in _REASONS.items()),
        Column("usual_defender_ft", "DOUBLE", "The mean closest_defender_ft from there.", (0, 120)),
    ),
)

PLAYER_HEIGHTS = Table(
    "player_heights",
    "One row per player whose height a season's player_index has listed.",
    ("player_id",),
    (PLAYER_ID, Column("height_in", "DOUBLE", "In inches, as last listed.", HEIGHT_IN)),
)

SITUATION_EMBEDDINGS = Table(
    "situation_embeddings",
    "One row per sound shot. Near vectors are similar plays.",
    SHOT_KEY,
    (GAME_ID, EVENT_ID, Column("embedding", VECTOR, "The whole scene; its mirror image's too.")),
)

SHOOTER_EMBEDDINGS = Table(
    "shooter_embeddings",
    "One row per player and season with a sound shot. Near vectors are similar shooters.",
    ("player_id", *SEASON_KEY),
    (
        PLAYER_ID,
        PLAYER_NAME,
        Column("shots", "INTEGER", "The shots behind the embedding.", AT_LEAST_ONE),
        Column("games", "INTEGER", "The games that they come from.", AT_LEAST_ONE),
        Column("embedding", VECTOR, "The mean over his shots of the shooter's embedding."),
        *SEASON_COLUMNS,
    ),
)

TEAM_EMBEDDINGS = Table(
    "team_embeddings",
    "One row per team, side and season.",
    ("team_id", "side", *SEASON_KEY),
    (
        TEAM_ID,
        Column("side", "TEXT", "attack or defence.", values=SIDES),
        Column("shots", "INTEGER", "The shots taken or conceded.", AT_LEAST_ONE),
        Column("games", "INTEGER", "The games that they come from.", AT_LEAST_ONE),
        Column("embedding", VECTOR, "The mean over those shots of the side's embedding."),
        *SEASON_COLUMNS,
    ),
)

MODEL_CHECKS = Table(
    "model_checks",
    "One row per check of the model behind shot_quality.",
    ("name",),
    (
        Column("name", "TEXT", "The check."),
        Column("passed", "BOOLEAN", "Whether the model passed it."),
        Column("detail", "TEXT", "A sentence with the figures."),
    ),
)

PROVENANCE = Table(
    "provenance",
    "One row, which says where this warehouse came from.",
    ("fingerprint",),
    (
        Column("fingerprint", "TEXT", "Changes whenever a table does."),
        Column("simulated", "BOOLEAN", "Whether the games and seasons are simulated."),
        Column("quality_model_id", "TEXT", "The folder under models/ behind the predictions."),
        Column("embedding_model_id", "TEXT", "The folder under models/ behind the embeddings."),
    ),
)
