"""Possessions straight from a play-by-play file, with no home and no tracking."""

import warnings
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.errors import InputError
from nba_shots_dag.possessions.reconcile import reconcile_log
from nba_shots_dag.sources.columns import as_game_ids
from nba_shots_dag.sources.play_by_play import (
    OPTIONAL_COLUMNS,
    REQUIRED_COLUMNS,
    parse_play_by_play,
)
from nba_shots_dag.sources.tables import read_table


def read_possessions(path: str | Path) -> pd.DataFrame:
    """The rows of `possessions` for every game in an NBA play-by-play file, v2 or v3.

    A game whose points do not add up, or whose line-ups are not whole, gives a warning.
    `attrs["doubts"]` holds each game's reasons.
    """
    path = Path(path)
    table = read_table(path, REQUIRED_COLUMNS, OPTIONAL_COLUMNS)
    if table.empty:
        raise InputError(path, "it has a header but no events", "Download the game again")
    games, doubts = [], {}
    for game_id, rows in table.groupby(as_game_ids(path, table["GAME_ID"])):
        play_by_play = parse_play_by_play(path, rows, str(game_id))
        game = reconcile_log(play_by_play.game_id, play_by_play.log, NBA)
        games.append(game.rows)
        doubts[game_id] = game.doubts
        if game.doubts:
            warnings.warn(f"{path}: in game {game_id}, {'; '.join(game.doubts)}", stacklevel=2)
    possessions = pd.concat([rows for rows in games if len(rows)] or games, ignore_index=True)
    possessions.attrs["doubts"] = doubts
    return possessions
