"""Joining a user's own table of player ratings, such as RAPTOR or RAPM, to a list of players."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from nba_shots_dag.answers.names import folded
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.columns import WHOLE, as_ids, as_numbers
from nba_shots_dag.sources.files.read_table import read_table

_NAME_HEADINGS = ("PLAYER_NAME", "PLAYER", "NAME", "FULL_NAME")
_ID_HEADINGS = ("NBA_ID", "NBA_PLAYER_ID", "PLAYER_ID", "PERSON_ID")
_SEASON_HEADINGS = ("SEASON", "YEAR")
_SUFFIX = r" (jr|sr|ii|iii|iv)$"
_LOOKS_LIKE_A_NUMBER = r"[-+−(]?[0-9.,' ]*[0-9][.,]?(?:[eE][-+]?[0-9]+)?[)%]?"


def join_ratings(
    players: pd.DataFrame, path: Path, season: str, season_in_file: str | None
) -> tuple[pd.DataFrame, list[str], list[str]]:
    """`players` with the file's columns, those columns' names, and the players that it lacks.

    Rows match by the NBA's player id, or else by name. Of a file with several seasons, the rows
    of `season` are used, or those labelled `season_in_file`.
    """
    table = read_table(path, optional=[*_NAME_HEADINGS, *_ID_HEADINGS, *_SEASON_HEADINGS])
    names, ids, seasons = (
        _take_column(table, headings)
        for headings in (_NAME_HEADINGS, _ID_HEADINGS, _SEASON_HEADINGS)
    )
    # RAPTOR's player_id is Basketball-Reference's, such as curryst01.
    ids = ids.where(ids.str.fullmatch(WHOLE).fillna(False))
    if table.empty or (names.isna() & ids.isna()).all():
        raise InputError(
            path,
            "it has no rows with both a player and a rating",
            "Give it a header with player_name or the NBA's player_id, and a column per rating",
        )
    in_season = _in_season(path, seasons, season, season_in_file)
    keys = pd.DataFrame(
        {"name": names.fillna("").map(folded), "id": as_ids(path, ids, optional=True)}
    )[in_season]
    ratings = pd.DataFrame({_heading(name, players): _values(path, table[name]) for name in table})
    if seasons.notna().any():
        # Shown, so that a file of some other season cannot pass for this one.
        ratings["ratings_season"] = seasons
    lines = [
        _line_of(path, keys, ratings, player_id, name)
        for player_id, name in zip(players["player_id"], players["player_name"], strict=True)
    ]
    joined = players.join(ratings.reindex(lines).set_axis(players.index))
    unrated = [name for name, line in zip(players["player_name"], lines, strict=True) if not line]
    return joined, list(ratings.columns), unrated


def _take_column(table: pd.DataFrame, headings: Sequence[str]) -> pd.Series:
    """Remove and return the first column with one of these headings; all missing if none has."""
    for heading in headings:
        if heading in table.columns:
            return table.pop(heading)
    return pd.Series(index=table.index, dtype="string")


def _in_season(path: Path, seasons: pd.Series, season: str, chosen: str | None) -> pd.Series:
    labels = sorted(seasons.dropna().unique())
    if chosen is None and len(labels) <= 1:
        return pd.Series(True, seasons.index)
    # A bare 2016 is 2015-16 to some publishers and 2016-17 to others, so it is never guessed.
    if (chosen or season) not in labels:
        raise InputError(
            path,
            f"none of its seasons ({', '.join(labels[-12:]) or 'it names none'}) "
            f"is written {chosen or season}",
            f"Say which of them is {season} with --ratings-season",
        )
    return seasons.eq(chosen or season).fillna(False)


def _heading(name: str, players: pd.DataFrame) -> str:
    return f"rating_{name.lower()}" if name.lower() in players.columns else name.lower()


def _values(path: Path, cells: pd.Series) -> pd.Series:
    """Numbers if most cells look like them, so that a mistyped one is refused; otherwise text."""
    like_numbers = cells.dropna().str.fullmatch(_LOOKS_LIKE_A_NUMBER)
    if like_numbers.sum() <= len(like_numbers) / 2:
        return cells
    return as_numbers(path, cells, optional=True)


def _line_of(
    path: Path, keys: pd.DataFrame, ratings: pd.DataFrame, player_id: int, name: str
) -> int | None:
    """A player's line. An id beside another man's surname is some other site's id."""
    full = folded(name)
    plain = re.sub(_SUFFIX, "", full)
    surname = plain.rpartition(" ")[2]
    could_be = keys["name"].str.contains(surname, regex=False) | keys["name"].eq("")
    matches = (
        keys["id"].eq(player_id).fillna(False) & could_be,
        keys["name"] == full,
        keys["name"].str.replace(_SUFFIX, "", regex=True) == plain,
    )
    best = next((match for match in matches if match.any()), matches[-1])
    lines = ratings.loc[keys.index[best]].drop_duplicates().index
    if len(lines) > 1:
        raise InputError(
            path,
            f"{name} has different ratings on {lines.name}s {lines[0]} and {lines[1]}",
            "Keep one row per player and season, or part namesakes with a player_id column",
        )
    return lines[0] if len(lines) else None
