"""Games, play-by-play and the shot chart from the public mirror of the 2015-16 tracking."""

import re
from contextlib import suppress

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.github import Order, Repository
from nba_shots_dag.sources.sportvu.reader import peek_game_id

REPOSITORY = "sealneaward/nba-movement-data"
TRACKED_SEASON = "2015-16"
SHOT_CHART = "shots/shots.csv"
_WANTED = re.compile(r"data/(\w[\w.-]*\.7z|events/[0-9]{10}\.csv|shots/shots\.csv)")
_EMPTY_7Z_BYTES = 32


def fetch_games(order: Order) -> None:
    """Fetch the shot chart, and the games with their play-by-play."""
    mirror = Repository(order, REPOSITORY, "master", "the mirror")
    mirror.list_files(_WANTED)
    if not mirror.entries:
        return

    def fetch_game(archive: str) -> bool:
        if mirror.entries[archive].size == _EMPTY_7Z_BYTES:
            order.tally.warnings.append(
                f"{archive} is empty in the mirror itself, and is left out."
            )
            return True
        arrived = mirror.fetch_file(archive)
        with suppress(InputError):  # The pipeline reports an archive that shows no game.
            mirror.fetch_file(f"events/{peek_game_id(order.data / archive)}.csv")
        return arrived

    mirror.fetch_file(SHOT_CHART)
    archives = (name for name in mirror.entries if name.endswith(".7z"))
    mirror.fetch_games(sorted(archives, key=_date), fetch_game)


def _date(archive: str) -> tuple[str, str]:
    """Names begin month.day.year. The few that don't come last."""
    dated = re.match(r"[0-9]{2}\.[0-9]{2}\.([0-9]{4})", archive)
    return (dated[1] if dated else "undated"), archive
