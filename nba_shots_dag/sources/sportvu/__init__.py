"""STATS SportVU's tracking of the NBA: one JSON file a game, packed or not."""

import re
from contextlib import suppress
from pathlib import Path

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.read_table import start_of
from nba_shots_dag.sources.provider import GameFiles, Part, Provider
from nba_shots_dag.sources.sportvu.mirror import fetch_games
from nba_shots_dag.sources.sportvu.reader import peek_game_id, read_game

__all__ = ["PROVIDER", "read_game"]

_GAME_KEYS = re.compile(r'"moments"\s*:|^\s*\{\s*"game(id|date)"\s*:\s*[^\s[{]')


def _recognise(path: Path) -> Part | None:
    is_game = path.suffix.lower() == ".7z"
    with suppress(InputError):  # What can't be opened may be any kind of file.
        is_game = is_game or bool(_GAME_KEYS.search(start_of(path)))
    return Part("tracking", path.name, peek_game_id(path)) if is_game else None


def _read_tracking(files: GameFiles) -> Tracking:
    return read_game(files.paths["tracking"])


PROVIDER = Provider("sportvu", _recognise, _read_tracking, read_log=None, fetch=fetch_games)
