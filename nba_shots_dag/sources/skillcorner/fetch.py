"""SkillCorner's ten open games, put where a clone of its repository has them."""

import re
from pathlib import PurePosixPath

from nba_shots_dag.sources.files.github import Order, Repository
from nba_shots_dag.sources.skillcorner.game import ALIASES_FILE, ROLES

REPOSITORY = "SkillCorner/opendata-basketball"
# The commit whose docs and events the reader was written from.
COMMIT = "4bbed2e35e8fdd2cf083e8c8b280b3e5381a2c66"
CREDIT = "The games are SkillCorner's open data (MIT licence). Credit SkillCorner if you use them."
_BESIDE_THE_GAMES = ("LICENSE", f"data/{ALIASES_FILE}")
_GAME_FILES = rf"data/matches/[0-9]+/[0-9]+_(?:{'|'.join(ROLES)})\.json(?:l\.gz)?"
_WANTED = re.compile(f"({'|'.join([_GAME_FILES, *map(re.escape, _BESIDE_THE_GAMES)])})")


def fetch_games(order: Order) -> None:
    """Games come by their ids, which only roughly follow their dates."""
    repository = Repository(order, REPOSITORY, COMMIT, "SkillCorner's repository")
    repository.list_files(_WANTED)
    if not repository.entries:
        return

    def fetch_game(folder: str) -> bool:
        names = sorted(name for name in repository.entries if name.startswith(f"{folder}/"))
        return all(repository.fetch_file(name, in_lfs=name.endswith(".gz")) for name in names)

    for name in _BESIDE_THE_GAMES:
        repository.fetch_file(name)
    in_games = repository.entries.keys() - _BESIDE_THE_GAMES
    repository.fetch_games(
        sorted({str(PurePosixPath(name).parent) for name in in_games}), fetch_game
    )
    order.tally.credits.append(CREDIT)
