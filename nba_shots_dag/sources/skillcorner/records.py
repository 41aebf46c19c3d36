"""The fields of SkillCorner's files that we read, under its own names. Others are passed over.

Locations of events are in feet from centre court, with the attacked basket at negative x.
`wall_clock` is in milliseconds since the video began.

`contestLevel` is left out because one of its values is "blocked".
"""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

Id = Annotated[int, Meta(gt=0, lt=2**31)]
Period = Annotated[int, Meta(ge=1, le=14)]
Clock = Annotated[float, Meta(ge=0, le=1200)]
Milliseconds = Annotated[int, Meta(ge=0, lt=10**8)]
Feet = Annotated[float, Meta(ge=-150, le=150)]
Spot = tuple[Feet, Feet]


class Record(Struct, rename="camel", gc=False):
    pass


class Player(Record):
    player_id: Id
    first_name: str
    last_name: str


class Side(Record):
    team_id: Id
    team_name: Annotated[str, Meta(pattern=r"\w")]
    players: list[Player]


class GameData(Record):
    game_id: int
    date: Annotated[datetime, Meta(tz=True)]
    competition_name: str
    season_name: Annotated[str, Meta(pattern=r"^[0-9]{4}(-[0-9]{4})?$")]
    home_team: Side
    away_team: Side


class Position(Record):
    player_id: Id
    xyz: tuple[Feet, Feet, Feet]
    is_detected: Annotated[float, Meta(ge=0, le=1, multiple_of=1)]


class Ball(Record):
    xyz: tuple[float, float, float] | None = None


class Frame(Record):
    wall_clock: Milliseconds
    period: Period
    game_clock: Annotated[float, Meta(ge=-60, le=1260)]
    game_clock_stopped: bool
    shot_clock: Annotated[float, Meta(ge=-60, le=1260)] | None
    home_players: Annotated[list[Position], Meta(max_length=5)]
    away_players: Annotated[list[Position], Meta(max_length=5)]
    ball: Ball


class Possession(Record):
    id: str
    game_id: int
    period: Period
    start_wall_clock: Milliseconds
    end_game_clock: Clock
    off_team_id: Id
    outcome: str | list[str]
    home_start_score: int
    away_start_score: int
    pts_scored: int
    left_hoop: bool


class Instant(Record):
    """What happens at one moment of a possession."""

    possession_id: str
    wall_clock: Milliseconds
    game_clock: Clock


class Span(Record):
    """What lasts a while, timed like an `Instant` by its start."""

    possession_id: str
    wall_clock: Milliseconds = field(name="startWallClock")
    game_clock: Clock = field(name="startGameClock")


class Chance(Record):
    """A stretch of a possession with the same ten players."""

    possession_id: str
    wall_clock: Milliseconds = field(name="startWallClock")
    game_clock: Clock | None = field(name="startGameClock")
    off_player_ids: list[Id]
    def_player_ids: list[Id]


class Shot(Span):
    """It starts at the release. A miss on which the shooter is fouled is one too."""

    id: str
    end_game_clock: Clock
    shooter_id: Id
    off_team_id: Id
    three: bool
    outcome: bool
    fouled: bool
    assisted: bool
    blocked: bool
    passer_id: Id | None
    blocker_id: Id | None
    touch_id: str | None
    location: Spot | None
    distance: float | None
    complex_shot_type: str | None
    shot_quality: Annotated[float, Meta(ge=0, le=100)] | None


class FreeThrow(Instant):
    shooter_id: Id
    off_team_id: Id
    outcome: bool
    foul_id: str | None


class Foul(Instant):
    id: str
    fouler_id: int | None
    fouled_id: int | None
    fouler_team_id: Id
    foul_type: str
    shooting: bool
    is_technical: bool
    shot_id: str | None


class Rebound(Instant):
    team_id: Id
    rebounder_id: Id | None


class Turnover(Instant):
    team_id: Id
    turned_over_id: Id | None
    stealer_id: Id | None


class Timeout(Instant):
    team_id: Id | None


class Touch(Span):
    end_wall_clock: Milliseconds
    end_game_clock: Clock
    player_id: Id
    location: Spot | None
    end_loc: Spot | None
    num_dribbles: Annotated[int, Meta(ge=0)] | None
    led_to_shot: bool
    outcomes: list[str]


class Pick(Instant):
    player_id: Id = field(name="ballhandlerId")
    partner_id: Id = field(name="screenerId")
    defender_id: Id | None = field(name="ballhandlerDefId")
    partner_defender_id: Id | None = field(name="screenerDefId")
    bhr_def_type: str | None


class HandOff(Instant):
    player_id: Id = field(name="receiverId")
    partner_id: Id = field(name="setterId")
    defender_id: Id | None = field(name="receiverDefId")
    partner_defender_id: Id | None = field(name="setterDefId")


class OneOnOne(Span):
    player_id: Id = field(name="ballhandlerId")
    defender_id: Id | None = field(name="ballhandlerDefId")


class DynamicEvents(Struct):
    possessions: Annotated[list[Possession], Meta(min_length=1)]
    chances: list[Chance]
    shots: list[Shot]
    free_throws: list[FreeThrow]
    fouls: list[Foul]
    rebounds: list[Rebound]
    turnovers: list[Turnover]
    timeouts: list[Timeout]
    touches: list[Touch] = []
    picks: list[Pick] = []
    handoffs: list[HandOff] = []
    drives: list[OneOnOne] = []
    posts: list[OneOnOne] = []
    isolations: list[OneOnOne] = []
