"""The table of what each shot was worth."""

from nba_shots_dag.basketball.zones import ZONES
from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import SEASON_COLUMNS, SHOT_KEY
from nba_shots_dag.warehouse.tables.shots import SHOTS

_AS_IN_SHOTS = (
    *SHOT_KEY, "period", "possession_id", "shooter_id", "team_id", "opponent_id", "passer_id",
    "defender_id", "points", "made",
)  # fmt: skip
_CHANCE, _POINTS = (0, 1), (0, 4)

SHOT_VALUES = Table(
    "shot_values",
    "One row per logged attempt, and per fouled miss under its foul's event, tracked or not. "
    "Points include free throws, and no prediction was fitted on its own game.",
    SHOT_KEY,
    (
        *(column for name in _AS_IN_SHOTS for column in SHOTS.columns if column.name == name),
        *SEASON_COLUMNS,
        Column(
            "zone",
            "TEXT",
            "By the tracked spot, or else the scorer's. NULL with neither.",
            values=ZONES,
        ),
        Column(
            "tracked",
            "BOOLEAN",
            "Whether the network saw the play. If not, it is valued by its zone, its points and "
            "whether it was a fouled miss.",
        ),
        Column(
            "fouled",
            "BOOLEAN",
            "Whether it drew a shooting foul. NULL without play-by-play, and then the shot's "
            "points, scored and expected, have no free throws.",
        ),
        Column("fouled_miss", "BOOLEAN", "Whether it is a row of fouled_misses, not of shots."),
        Column("points_scored", "INTEGER", "From the basket and its free throws.", _POINTS),
        Column(
            "p_make",
            "DOUBLE",
            "A typical shooter's chance of making it, unless it is a fouled miss.",
            _CHANCE,
        ),
        Column("p_foul", "DOUBLE", "The chance of a shooting foul. NULL if not tracked.", _CHANCE),
        Column(
            "p_offensive_rebound",
            "DOUBLE",
            "The chance that an attacker gets it, if a player rebounds it. NULL if not tracked.",
            _CHANCE,
        ),
        Column("expected_points", "DOUBLE", "What a typical shooter scores from it.", _POINTS),
        Column(
            "whistle_points",
            "DOUBLE",
            "The same, once it is known whether it was a fouled miss. Its mean credits a player "
            "with the free throws that he really drew.",
            _POINTS,
        ),
        Column(
            "shooter_p_make",
            "DOUBLE",
            "p_make with this shooter's skill, as his earlier games show it.",
            _CHANCE,
        ),
        Column(
            "shooter_expected_points",
            "DOUBLE",
            "expected_points with his skill at making shots and free throws, and drawing fouls.",
            _POINTS,
        ),
        Column(
            "seconds_to_shoot",
            "DOUBLE",
            "On the shot clock, or the game clock if less. From the play-by-play if not tracked.",
            (0, 45),
        ),
        Column(
            "waiting_points",
            "DOUBLE",
            "What teams score when they don't shoot with that much time left. As in "
            "expected_points, second chances are left out.",
            _POINTS,
        ),
        Column(
            "flight_p_make",
            "DOUBLE",
            "The chance of going in, from where the ball was headed. NULL without a fitted flight.",
            _CHANCE,
        ),
    ),
)
