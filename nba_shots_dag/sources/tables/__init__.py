"""The open table format, which any vendor's data can be put in. docs/own-tracking.md defines it.

A game is a folder with a `game.toml`, and its tables beside that in Parquet or CSV.
"""

import re
from contextlib import suppress
from pathlib import Path

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.archive import is_beside
from nba_shots_dag.sources.provider import Part, Provider
from nba_shots_dag.sources.tables.log import read_log
from nba_shots_dag.sources.tables.statement import GAME_FILE, read_statement
from nba_shots_dag.sources.tables.tracking import read_tracking

_TABLE_NAME = re.compile(r"(frames|shots|events|roster)\.(parquet|csv|tsv|csv\.gz)")


def _recognise(path: Path) -> Part | None:
    if path.name == GAME_FILE:
        with suppress(InputError):  # Reading the game tells the reason.
            return Part(GAME_FILE, game_id=read_statement(path).id)
        return Part(GAME_FILE)
    table = _TABLE_NAME.fullmatch(path.name.lower())
    # The NBA's tables are called shots and events too.
    is_ours = table and (table[1] == "frames" or is_beside(path, GAME_FILE))
    return Part(table[1]) if table and is_ours else None


PROVIDER = Provider("tables", _recognise, read_tracking, read_log, lead_file=GAME_FILE)
