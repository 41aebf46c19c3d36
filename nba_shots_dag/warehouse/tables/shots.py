"""The tables of shots."""

from nba_shots_dag.shots.arcs import ARC_COLUMNS, WIDEST_MISS_FT
from nba_shots_dag.shots.releases import STATUSES
from nba_shots_dag.shots.scenes import LONGEST_LEAD_UP_S
from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import (
    EVENT_ID,
    GAME_ID,
    PERIOD,
    SEASON_COLUMNS,
    SHOT_KEY,
)
from nba_shots_dag.warehouse.tables.touches import SHOT_TOUCH_COLUMNS

# Wide enough for any rule book: a college half, the longest shot clock, and a court's surrounds.
_PERIOD_S, _SHOT_CLOCK_S = (0, 1200), (0, 45)
_ALONG_FT, _ACROSS_FT, _APART_FT = (-10, 100), (-30, 30), (0, 120)
_MISS_FT = (-WIDEST_MISS_FT, WIDEST_MISS_FT)
_LOGGED_CLOCK = Column(
    "logged_clock", "DOUBLE", "Seconds left in the period, as the scorer logged.", _PERIOD_S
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
        Column("points", "INTEGER", "What the shot is worth if made: 2 or 3.", (2, 3)),
        Column(
            "status", "TEXT", "ok if the release was found, otherwise the reason.", values=STATUSES
        ),
        Column("covered", "BOOLEAN", "Whether tracking covers the seconds before the logged time."),
        _LOGGED_CLOCK,
        Column("release_clock", "DOUBLE", "Seconds left in the period at the release.", _PERIOD_S),
        Column("release_unix_ms", "BIGINT", "Time stamp of the release frame."),
        Column(
            "release_certainty",
            "DOUBLE",
            "How sure the release frame is; higher is surer. NULL if the provider gave it.",
            (0, 1),
        ),
        Column(
            "basket", "INTEGER", "The basket attacked: 0 near the origin, 1 at the far end.", (0, 1)
        ),
        Column(
            "x_ft",
            "DOUBLE",
            "The shooter at the release, from the basket towards mid-court.",
            _ALONG_FT,
        ),
        Column(
            "y_ft",
            "DOUBLE",
            "The shooter at the release, across the court from the basket.",
            _ACROSS_FT,
        ),
        Column(
            "shot_distance_ft",
            "DOUBLE",
            "From the shooter to the basket at the release.",
            _APART_FT,
        ),
        Column(
            "closest_defender_ft", "DOUBLE", "From the shooter to the nearest opponent.", _APART_FT
        ),
        Column(
            "shot_clock",
            "DOUBLE",
            "Seconds on the shot clock. NULL if it is off or unknown.",
            _SHOT_CLOCK_S,
        ),
        Column("action_type", "TEXT", "The scorer's kind of shot. No model sees it."),
        Column("description", "TEXT", "The scorer's words. No model sees them."),
        Column("assisted", "BOOLEAN", "Whether it was assisted. NULL without play-by-play."),
        Column("blocked", "BOOLEAN", "Whether it was blocked. NULL without play-by-play."),
        Column(
            "chart_x_ft",
            "DOUBLE",
            "The shot chart's spot, entered by eye, on x_ft's axis.",
            _ALONG_FT,
        ),
        Column(
            "chart_y_ft",
            "DOUBLE",
            "The shot chart's spot, entered by eye, on y_ft's axis.",
            _ACROSS_FT,
        ),
        *SHOT_TOUCH_COLUMNS,
        *SEASON_COLUMNS,
        Column("doubts", "TEXT[]", "Why the shot is kept from models and ratings. Mostly empty."),
        Column("mended", "TEXT[]", "What was worked out, where the tracking cannot be right."),
        Column("defender_id", "BIGINT", "The opponent nearest to the shooter at the release."),
        Column(
            "lead_up_s",
            "DOUBLE",
            f"Seconds of unbroken tracking before the release, up to {LONGEST_LEAD_UP_S:g}.",
            (0, LONGEST_LEAD_UP_S),
        ),
        Column("fouled", "BOOLEAN", "Whether it was an and-one. NULL without play-by-play."),
        Column(
            "free_throws_made",
            "INTEGER",
            "Of those that a shooting foul on it earned. NULL without play-by-play.",
            (0, 3),
        ),
        Column(
            "entry_angle_deg",
            "DOUBLE",
            "How steeply a jump shot was to come down through the rim's height; 90 is straight "
            "down. NULL without a fitted flight, as are the next two. No model sees them.",
            (0, 90),
        ),
        Column(
            "depth_ft",
            "DOUBLE",
            "How far past the rim's centre it was to come down. Negative is short.",
            _MISS_FT,
        ),
        Column(
            "off_line_ft",
            "DOUBLE",
            "How far to the shooter's right of the rim's centre. Negative is to his left.",
            _MISS_FT,
        ),
        Column(
            "rival_p_make",
            "DOUBLE",
            "The provider's own chance that it goes in, if it has one. No model sees it.",
            (0, 1),
        ),
    ),
)

_ONLY_OF_LOGGED_SHOTS = (
    "points", "action_type", "assisted", "assister_id", "blocked", "chart_x_ft",
    "chart_y_ft", "fouled", "rival_p_make", *ARC_COLUMNS,
)  # fmt: skip

FOULED_MISSES = Table(
    "fouled_misses",
    "One row per shot that drew a foul and missed, whether its release was found or not. The "
    "scorer logs no attempt for these, so each stands under its foul's event. Needs play-by-play.",
    SHOT_KEY,
    (
        *(column for column in SHOTS.columns if column.name not in _ONLY_OF_LOGGED_SHOTS),
        Column("points", "INTEGER", "The free throws that it earned: 2 or 3.", (2, 3)),
        Column("fouler_id", "BIGINT", "The player who fouled."),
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
