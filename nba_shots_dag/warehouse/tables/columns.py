"""The columns that many tables share."""

from nba_shots_dag.warehouse.schema import Column

GAME_ID = Column("game_id", "TEXT", "The game, as its provider names it.")
EVENT_ID = Column("event_id", "INTEGER", "The event's number in the play-by-play.")
PLAYER_ID = Column("player_id", "BIGINT", "The player, as his provider numbers him.")
PLAYER_NAME = Column("player_name", "TEXT", "The player's name.")
TEAM_ID = Column("team_id", "BIGINT", "The team, as its provider numbers it.")
SHOT_KEY = ("game_id", "event_id")
PERIOD = Column("period", "INTEGER", "Counted from 1, and on through overtimes.", (1, 20))
SEASON_COLUMNS = (
    Column("competition", "TEXT", "Such as NBA."),
    Column("season", "TEXT", "Such as 2015-16."),
    Column("playoffs", "BOOLEAN", "Whether these are the season's play-offs."),
)
