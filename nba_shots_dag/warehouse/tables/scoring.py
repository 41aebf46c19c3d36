"""Scoring split into shot selection and shot making."""

from nba_shots_dag.basketball.competition import SEASON_KEY
from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import PLAYER_ID, PLAYER_NAME, SEASON_COLUMNS, TEAM_ID
from nba_shots_dag.warehouse.tables.model import AT_LEAST_ONE, SIDES

_POINTS, _COUNT = (0, 3), (0, float("inf"))


def _shrunk(name: str, meaning: str) -> tuple[Column, ...]:
    comment = (
        f"{meaning}, per 100 shots, less the season's; shrunk towards zero when shots are few."
    )
    return (
        Column(name, "DOUBLE", comment, (-600, 600)),
        Column(f"{name}_lower", "DOUBLE", f"Lower end of the 95% interval of {name}."),
        Column(f"{name}_upper", "DOUBLE", f"Upper end of the 95% interval of {name}."),
    )


_SPLIT = (
    Column("games", "INTEGER", "Games with at least one of the scored shots.", AT_LEAST_ONE),
    Column(
        "attempts", "INTEGER", "Logged attempts in the games that the model scored.", AT_LEAST_ONE
    ),
    Column(
        "shots",
        "INTEGER",
        "Attempts found and free of doubts; the points below are of these.",
        AT_LEAST_ONE,
    ),
    Column(
        "points_per_shot",
        "DOUBLE",
        "Points scored per shot, without free throws; not shrunk.",
        _POINTS,
    ),
    Column(
        "expected_points_per_shot",
        "DOUBLE",
        "Points per shot that the shot model expects, without free throws; not shrunk.",
        _POINTS,
    ),
    *_shrunk("selection", "Shot selection: expected points"),
    *_shrunk("making", "Shot making: points scored above expected points"),
)
_NEEDS_PLAY_BY_PLAY = "Counts only games with play-by-play, and is NULL without any."

PLAYER_SCORING = Table(
    "player_scoring",
    "One row per player and season: how good his looks were, and what he made of them.",
    ("player_id", *SEASON_KEY),
    (
        PLAYER_ID,
        PLAYER_NAME,
        *_SPLIT,
        Column(
            "shooting_fouls_drawn",
            "INTEGER",
            f"Shooting fouls on him. {_NEEDS_PLAY_BY_PLAY}",
            _COUNT,
        ),
        Column(
            "fouls_drawn_per_100",
            "DOUBLE",
            f"Shooting fouls on him per 100 logged attempts. {_NEEDS_PLAY_BY_PLAY}",
            _COUNT,
        ),
        Column(
            "shooting_fouls_conceded",
            "INTEGER",
            f"Shooting fouls that he committed. {_NEEDS_PLAY_BY_PLAY}",
            _COUNT,
        ),
        *SEASON_COLUMNS,
    ),
)

TEAM_SCORING = Table(
    "team_scoring",
    "One row per team, side and season: the looks that it takes or concedes, and what came of "
    "them. Selection and making allow for the opponents faced.",
    ("team_id", "side", *SEASON_KEY),
    (
        TEAM_ID,
        Column(
            "side",
            "TEXT",
            "attack: its own shots; defence: its opponents', so lower is better.",
            values=SIDES,
        ),
        *_SPLIT,
        Column(
            "shooting_fouls",
            "INTEGER",
            f"Shooting fouls drawn in attack, or conceded in defence. {_NEEDS_PLAY_BY_PLAY}",
            _COUNT,
        ),
        Column(
            "fouls_per_100",
            "DOUBLE",
            f"Those fouls per 100 logged attempts. {_NEEDS_PLAY_BY_PLAY}",
            _COUNT,
        ),
        *SEASON_COLUMNS,
    ),
)
