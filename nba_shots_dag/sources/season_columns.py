"""The player tables of a season, and the columns that are read from each."""

from dataclasses import dataclass

DEFENDER_RANGES = ("0-2", "2-4", "4-6", "6-plus")


@dataclass(frozen=True)
class Figure:
    """A numeric column and its physical bounds.

    A season total also has `per_game_ceiling`, which no regular player's figure passes when a
    table was asked for per game, per 48 minutes or per 100 possessions instead.
    """

    lowest: float = 0
    highest: float = 100_000
    per_game_ceiling: float | None = None


SHARE = Figure(highest=1)
GAMES = Figure(highest=100)
SPEED_MPH = Figure(highest=20)


def _total(per_game_ceiling: float) -> Figure:
    return Figure(per_game_ceiling=per_game_ceiling)


FIGURES: dict[str, dict[str, Figure]] = {
    "base": {"W": GAMES},
    "advanced": {"USG_PCT": SHARE, "PACE": Figure(), "PIE": Figure(-12, 12)},
    "defense": {"STL": _total(8), "BLK": _total(10), "DREB": _total(30), "DEF_RIM_FG_PCT": SHARE},
    "rebounding": {"AVG_REB_DIST": Figure(highest=94)},
    "possessions": {
        "POINTS": _total(60),
        "TOUCHES": _total(200),
        "AVG_DRIB_PER_TOUCH": Figure(highest=50),
    },
    "drives": {"DRIVES": _total(45)},
    "passing": {
        "AST": _total(25),
        "SECONDARY_AST": _total(5),
        "POTENTIAL_AST": _total(45),
        "AST_PTS_CREATED": _total(60),
    },
    "speed_distance": {
        "DIST_MILES": _total(5),
        "AVG_SPEED_OFF": SPEED_MPH,
        "AVG_SPEED_DEF": SPEED_MPH,
    },
    **{
        f"{area.lower()}_touch": {f"{area}_TOUCHES": _total(40), f"{area}_TOUCH_PTS": _total(30)}
        for area in ("ELBOW", "POST", "PAINT")
    },
    **{
        f"shots_defender_{span}": {"FG3M": _total(8), "FG3A": _total(20)}
        for span in DEFENDER_RANGES
    },
}
TABLE_COLUMNS: dict[str, tuple[str, ...]] = {
    **{name: ("PLAYER_ID", "GP", *figures) for name, figures in FIGURES.items()},
    "base": ("PLAYER_ID", "PLAYER_NAME", "TEAM_ID", "TEAM_ABBREVIATION", "GP", "W"),
    "player_index": ("PERSON_ID", "POSITION"),
}
