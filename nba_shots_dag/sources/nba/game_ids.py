"""What the NBA packs into a game id. Outside its readers, an id is opaque text."""

from datetime import date

_PLAYOFFS = "4"


def season_of(game_id: str) -> tuple[str, bool]:
    """The season, such as 2015-16, and whether the game is in its play-offs."""
    year = int(game_id[3:5])
    first = year + (1900 if year >= 46 else 2000)  # The league began in 1946.
    return season_from(first), game_id[2] == _PLAYOFFS


def season_from(year: int) -> str:
    """The name of the season that begins in `year`."""
    return f"{year}-{(year + 1) % 100:02d}"


def last_day_of_season(game_id: str) -> date:
    """A day after the game's season and before the next. That of 2019-20 ended on 11 October."""
    return date(int(season_of(game_id)[0][:4]) + 1, 10, 14)
