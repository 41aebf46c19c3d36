"""The player tables of a season, and the columns that are read from each."""

import math
from dataclasses import dataclass

DEFENDER_RANGES = ("0-2", "2-4", "4-6", "6-plus")


@dataclass(frozen=True)
class Figure:
    """A numeric column and its physical bounds.

    `usual` bounds the mean of a league's regular players, per game for a total. It leaves room
    around every season from 2013-14 to 2023-24.

    A season total also has `per_game_ceiling`, which no regular player's figure passes when a
    table was asked for per game, per 48 minutes or per 100 possessions instead.
    """

    usual: tuple[float, float] = (0, math.inf)
    lowest: float = 0
    highest: float = 100_000
    per_game_ceiling: float | None = None


GAMES = Figure(highest=100)
AGE = Figure(lowest=15, highest=60)
# The mean distance is only as good as the rebounds behind it, which its table need not give.
REBOUNDS = Figure((3, 6.5), per_game_ceiling=40)


def _total(usual: tuple[float, float], per_game_ceiling: float) -> Figure:
    return Figure(usual, per_game_ceiling=per_game_ceiling)


FIGURES: dict[str, dict[str, Figure]] = {
    "base": {"W": GAMES},
    "advanced": {
        "USG_PCT": Figure((0.15, 0.23), highest=1),
        "PACE": Figure((85, 120)),
        "PIE": Figure((0.07, 0.13), -12, 12),
    },
    "defense": {
        "STL": _total((0.55, 1.2), 8),
        "BLK": _total((0.25, 0.7), 10),
        "DREB": _total((2.2, 5), 30),
        "DEF_RIM_FG_PCT": Figure((0.4, 0.75), highest=1),
    },
    "rebounding": {"AVG_REB_DIST": Figure((5, 10), highest=94)},
    "possessions": {
        "POINTS": _total((7, 16), 60),
        "TOUCHES": _total((30, 60), 200),
        "AVG_DRIB_PER_TOUCH": Figure((1.2, 2.7), highest=50),
    },
    "drives": {"DRIVES": _total((2, 8), 45)},
    "passing": {
        "AST": _total((1.5, 3.6), 25),
        "SECONDARY_AST": _total((0.15, 0.7), 5),
        "POTENTIAL_AST": _total((3.2, 7), 45),
        "AST_PTS_CREATED": _total((3.8, 10), 60),
    },
    "speed_distance": {
        "DIST_MILES": _total((1.2, 2.4), 5),
        "AVG_SPEED_OFF": Figure((4.2, 5.2), highest=20),
        "AVG_SPEED_DEF": Figure((3.3, 4.2), highest=20),
    },
    "elbow_touch": {
        "ELBOW_TOUCHES": _total((0.5, 3), 40),
        "ELBOW_TOUCH_PTS": _total((0.3, 1.3), 30),
    },
    "post_touch": {
        "POST_TOUCHES": _total((0.15, 3), 40),
        "POST_TOUCH_PTS": _total((0.08, 1.5), 30),
    },
    "paint_touch": {"PAINT_TOUCHES": _total((1, 4), 40), "PAINT_TOUCH_PTS": _total((0.9, 3.2), 30)},
    **{
        f"shots_defender_{span}": {
            "FG3M": Figure(per_game_ceiling=8),
            "FG3A": Figure(per_game_ceiling=20),
        }
        for span in DEFENDER_RANGES
    },
}
OPTIONAL_COLUMNS = ["PLAYER_NAME", "REB", "AGE"]
TABLE_COLUMNS: dict[str, tuple[str, ...]] = {
    **{name: ("PLAYER_ID", "GP", *figures) for name, figures in FIGURES.items()},
    "base": ("PLAYER_ID", "PLAYER_NAME", "TEAM_ID", "TEAM_ABBREVIATION", "GP", "W"),
    "player_index": ("PERSON_ID", "POSITION"),
}
