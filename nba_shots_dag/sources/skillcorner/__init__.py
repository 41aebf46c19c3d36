"""SkillCorner's tracking from broadcast video, laid out as in its open basketball data."""

import re
from pathlib import Path

from nba_shots_dag.sources.provider import EVERY_GAME, NOT_NEEDED, Part, Provider
from nba_shots_dag.sources.skillcorner.events import read_log
from nba_shots_dag.sources.skillcorner.fetch import fetch_games
from nba_shots_dag.sources.skillcorner.frames import read_tracking
from nba_shots_dag.sources.skillcorner.game import ALIASES, ALIASES_FILE, ROLES

_GAME_FILE = re.compile(rf"([0-9]+)_({'|'.join(ROLES)})\.jsonl?(\.gz)?")
_REST_OF_A_CLONE = re.compile(r"LICENSE|.+\.md|matches\.json|\w+aggregates_[0-9]+\.csv")


def _recognise(path: Path) -> Part | None:
    """By name, since a clone's tracking file may be a mere pointer to it."""
    if named := _GAME_FILE.fullmatch(path.name):
        return Part(ROLES[named[2]], game=named[1], game_id=named[1])
    if path.name == ALIASES_FILE:
        return Part(ALIASES, EVERY_GAME)
    return NOT_NEEDED if _REST_OF_A_CLONE.fullmatch(path.name) else None


PROVIDER = Provider("skillcorner", _recognise, read_tracking, read_log, fetch_games)
