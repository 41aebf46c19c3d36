"""Possessions straight from a play-by-play file, with no home and no tracking."""

import warnings
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.errors import InputError
from nba_shots_dag.possessions.reconcile import reconcile_log
from nba_shots_dag.sources.nba.label_tables import LabelTable
from nba_shots_dag.sources.nba.play_by_play import parse_play_by_play
from nba_shots_dag.sources.provider import Kind


def read_possessions(path: str | Path) -> pd.DataFrame:
    """The rows of `possessions` for every game in an NBA play-by-play file, v2 or v3.

    A game whose points do not add up, or whose line-ups are not whole, gives a warning.
    `attrs["doubts"]` holds each game's reasons.
    """
    path = Path(path)
    table = LabelTable(path)
    if table.kind is not Kind.PLAY_BY_PLAY:
        raise InputError(path, f"it is a {table.kind}", "Give a play-by-play, v2 or v3")
    games, doubts = [], {}
    for game_id in table.game_ids:
        logged = parse_play_by_play(path, table.rows(game_id), game_id)
        game = reconcile_log(game_id, logged.log, NBA)
        games.append(game.rows)
        doubts[game_id] = game.doubts
        if game.doubts:
            warnings.warn(f"{path}: in game {game_id}, {'; '.join(game.doubts)}", stacklevel=2)
    possessions = pd.concat([rows for rows in games if len(rows)] or games, ignore_index=True)
    possessions.attrs["doubts"] = doubts
    return possessions
