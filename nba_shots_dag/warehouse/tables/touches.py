"""The table of touches, and what the touches add to each shot."""

from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import GAME_ID, PERIOD, PLAYER_ID, TEAM_ID
from nba_shots_dag.warehouse.tables.possessions import POSSESSION_ID

# No touch outlasts a period, and the longest in any rule book is a college half.
_SECONDS, _DRIBBLES = (0, 1200), (0, 6000)

TOUCHES = Table(
    "touches",
    "One row per spell in which a player has the ball in tracked play, throw-ins included. "
    "A pass is a row with a from_player_id.",
    ("game_id", "touch_id"),
    (
        GAME_ID,
        Column("touch_id", "INTEGER", "The touch, counted from 1 in each game."),
        POSSESSION_ID,
        PLAYER_ID,
        TEAM_ID,
        PERIOD,
        Column("start_clock", "DOUBLE", "Seconds left in the period at the catch.", _SECONDS),
        Column("end_clock", "DOUBLE", "Seconds left in the period as the ball goes.", _SECONDS),
        Column("start_unix_ms", "BIGINT", "He has the ball in the frames from this time stamp."),
        Column("end_unix_ms", "BIGINT", "He has it up to and including this time stamp."),
        Column("seconds", "DOUBLE", "How long he had it, as far as it is tracked.", _SECONDS),
        Column("dribbles", "INTEGER", "NULL if tracked at under 5 frames a second.", _DRIBBLES),
        Column("x_ft", "DOUBLE", "His spot at the catch, from his target basket to mid-court."),
        Column("y_ft", "DOUBLE", "His spot at the catch, across the court from that basket."),
        Column("from_player_id", "BIGINT", "The team-mate who passed or handed it to him, if any."),
        Column("pass_ft", "DOUBLE", "From where the passer let go to where he caught it."),
        Column(
            "after_break",
            "BOOLEAN",
            "Whether play stopped, or the tracking broke off, since the touch before began.",
        ),
        Column(
            "ended_by",
            "TEXT",
            "lost: an opponent had it next. stoppage: the clock stopped first, as for a foul. "
            "untracked: the tracking broke off first.",
            values=("pass", "shot", "lost", "stoppage", "untracked"),
        ),
    ),
)

SHOT_TOUCH_COLUMNS = (
    POSSESSION_ID,
    Column("passer_id", "BIGINT", "Who passed to the shooter. NULL if nobody is seen to."),
    Column("assister_id", "BIGINT", "Whom the scorer gave the assist. No model sees it."),
    Column("dribbles", "INTEGER", "Since the catch. NULL if that is not tracked.", _DRIBBLES),
    Column(
        "touch_seconds",
        "DOUBLE",
        "From the catch to the release. NULL if the catch is not tracked.",
        _SECONDS,
    ),
)
