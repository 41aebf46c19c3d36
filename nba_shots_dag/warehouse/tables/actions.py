"""The tables of who guarded whom, and of what the attack ran."""

from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import GAME_ID, PERIOD

KINDS = ("ball_screen", "hand_off", "drive", "post_up", "isolation")
COVERAGES = ("over", "under", "switch", "trap")

_POSSESSION_ID = Column("possession_id", "INTEGER", "NULL in a game without play-by-play.")
_TEAMS = (
    Column("team_id", "BIGINT", "The attacking team."),
    Column("opponent_id", "BIGINT", "The defending team."),
)
_SECONDS = (0, 3600)

MATCHUPS = Table(
    "matchups",
    "One row per possession, defender and the attacker he guarded, while the attack had a live "
    "ball in the front court. A game without play-by-play has one row per pair.",
    ("game_id", "possession_id", "defender_id", "attacker_id"),
    (
        GAME_ID,
        _POSSESSION_ID,
        Column("defender_id", "BIGINT", "The defender. He has one man at a time."),
        Column("attacker_id", "BIGINT", "His man."),
        *_TEAMS,
        Column("seconds", "DOUBLE", "How long he guarded him, in tracked play.", _SECONDS),
        Column("on_ball_seconds", "DOUBLE", "The part in which his man had the ball.", _SECONDS),
        Column("distance_ft", "DOUBLE", "The mean distance between the two.", (0, 150)),
    ),
)

ACTIONS = Table(
    "actions",
    "One row per ball screen, hand-off, drive, post-up or isolation in tracked play.",
    ("game_id", "action_id"),
    (
        GAME_ID,
        Column("action_id", "INTEGER", "Counted from 1 in each game, in the order of play."),
        _POSSESSION_ID,
        Column("touch_id", "INTEGER", "The player's touch. `touches` says how it ended."),
        PERIOD,
        Column(
            "clock",
            "DOUBLE",
            "Seconds left in the period as the handler passes the screen, takes the hand-off, or "
            "begins the drive, post-up or isolation.",
            (0, 1200),
        ),
        Column("unix_ms", "BIGINT", "Time stamp of that frame."),
        Column("kind", "TEXT", "One touch can hold several kinds.", values=KINDS),
        *_TEAMS,
        Column("player_id", "BIGINT", "The ball handler. In a hand-off, he who takes the ball."),
        Column("partner_id", "BIGINT", "The screener, or the giver of a hand-off. Otherwise NULL."),
        Column("defender_id", "BIGINT", "The player's defender as the action began."),
        Column("partner_defender_id", "BIGINT", "The partner's defender as the action began."),
        Column("coverage", "TEXT", "How a ball screen was guarded.", values=COVERAGES),
        Column("x_ft", "DOUBLE", "The player, from the basket towards mid-court.", (-60, 110)),
        Column("y_ft", "DOUBLE", "The player, across the court from the basket.", (-60, 60)),
        Column(
            "points",
            "INTEGER",
            "What the team scored from here to the possession's end, free throws included. "
            "Actions of one possession share these points. NULL without play-by-play.",
            (0, 30),
        ),
    ),
)
