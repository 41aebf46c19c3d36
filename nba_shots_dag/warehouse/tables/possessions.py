"""The tables that come from the play-by-play: events and possessions."""

from nba_shots_dag.basketball.events import DETAILS, KINDS
from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import EVENT_ID, GAME_ID, PERIOD

POSSESSION_ID = Column("possession_id", "INTEGER", "The possession, counted from 1 in each game.")
_CLOCK = (0, 1200)
_CHANGES = ("made_shot", "free_throw", "rebound", "steal", "turnover", "jump_ball", "unknown")

EVENTS = Table(
    "events",
    "One row per event that the scorer logged, in the games that have play-by-play.",
    ("game_id", "sequence"),
    (
        GAME_ID,
        Column("sequence", "INTEGER", "The order of play, from 1. Event ids are not in order."),
        EVENT_ID,
        POSSESSION_ID,
        PERIOD,
        Column("logged_clock", "DOUBLE", "Seconds left in the period, as logged.", _CLOCK),
        Column("kind", "TEXT", "What happened.", values=KINDS),
        Column(
            "detail",
            "TEXT",
            "The kind of foul, or of the foul behind a technical, flagrant or clear-path free "
            "throw; assisted or blocked for a shot; stolen for a turnover; dead_ball for a team "
            "rebound that nobody could play.",
            values=DETAILS,
        ),
        Column("team_id", "BIGINT", "The team that did it."),
        Column("at_home", "BOOLEAN", "Whether that is the home team."),
        Column("player_id", "BIGINT", "Who did it, or went off. NULL for a whole team."),
        Column("player_name", "TEXT", "His name, as the scorer's record has it."),
        Column("other_team_id", "BIGINT", "The team of other_player_id."),
        Column(
            "other_player_id",
            "BIGINT",
            "Who assisted, blocked, stole, was fouled, came on, or also jumped.",
        ),
        Column("tipped_to_team_id", "BIGINT", "The team that won a jump ball."),
        Column("tipped_to_id", "BIGINT", "The player who got the tip."),
        Column("made", "BOOLEAN", "Whether a shot or free throw went in."),
        Column("points", "INTEGER", "What a shot or free throw is worth if made.", (1, 3)),
        Column("free_throws_left", "INTEGER", "How many of this trip are still to come.", (0, 2)),
        Column("home_score", "INTEGER", "The home team's score, where the scorer logged it."),
        Column("away_score", "INTEGER", "The visitors' score, where the scorer logged it."),
        Column("action_type", "TEXT", "The scorer's kind of shot. No model sees it."),
        Column("description", "TEXT", "The scorer's words. No model sees them."),
    ),
)

POSSESSIONS = Table(
    "possessions",
    "One row per possession, tracked or not, in the games that have play-by-play. "
    "An offensive rebound continues a possession.",
    ("game_id", "possession_id"),
    (
        GAME_ID,
        POSSESSION_ID,
        PERIOD,
        Column("team_id", "BIGINT", "The team with the ball."),
        Column("opponent_id", "BIGINT", "The defending team."),
        Column("start_clock", "DOUBLE", "Seconds left in the period at its start.", _CLOCK),
        Column("end_clock", "DOUBLE", "Seconds left in the period at its end.", _CLOCK),
        Column("points", "INTEGER", "The points of the team with the ball, free throws included."),
        Column("opponent_points", "INTEGER", "The defence's technical free throws."),
        Column(
            "started_by",
            "TEXT",
            "How the possession before it ended.",
            values=(*_CHANGES, "period_start"),
        ),
        Column(
            "ended_by",
            "TEXT",
            "rebound is the defence's; turnover is one that was not a steal.",
            values=(*_CHANGES, "period_end"),
        ),
        Column(
            "transition",
            "BOOLEAN",
            "Whether play ran on from the last possession to a shot, shooting foul or turnover "
            "within 7 seconds.",
        ),
        Column("margin", "INTEGER", "The lead of the team with the ball at the start."),
        Column("attackers", "BIGINT[]", "Its five players at the last shot, turnover or foul."),
        Column("defenders", "BIGINT[]", "The other five. See games.doubts if either is not five."),
        Column("tracked_share", "DOUBLE", "The share of its seconds that have frames.", (0, 1)),
        Column(
            "line_ups_agree",
            "BOOLEAN",
            "Whether the tracking shows those ten in its last 3 seconds. NULL if untracked.",
        ),
        Column(
            "counted",
            "BOOLEAN",
            "False if it began in a period's last 2 seconds and had no basket or free throw. "
            "Leave those out of figures per possession.",
        ),
    ),
)
