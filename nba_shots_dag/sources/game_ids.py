"""What the NBA packs into a game id. Outside its readers, an id is opaque text."""

_PLAYOFFS = "4"


def season_of(game_id: str) -> tuple[str, bool]:
    """The season, such as 2015-16, and whether the game is in its play-offs."""
    year = int(game_id[3:5])
    first = year + (1900 if year >= 46 else 2000)  # The league began in 1946.
    return f"{first}-{(first + 1) % 100:02d}", game_id[2] == _PLAYOFFS
