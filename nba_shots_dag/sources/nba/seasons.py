"""A season's player tables, from `seasons/<2015-16>/` in a data folder."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.columns import (
    as_ids,
    as_numbers,
    as_positions,
    as_whole_numbers,
    refuse_cells,
)
from nba_shots_dag.sources.files.read_table import read_table
from nba_shots_dag.sources.nba.season_checks import check_season, implausible_figures
from nba_shots_dag.sources.nba.season_columns import (
    AGE,
    FIGURES,
    GAMES,
    OPTIONAL_COLUMNS,
    REBOUNDS,
    TABLE_COLUMNS,
    Figure,
)

SEASON_NAME = re.compile(r"[0-9]{4}-[0-9]{2}")
TABLE_FILE = re.compile(r"(.*)\.(?:csv|tsv|txt|json)(?:\.gz)?")
MAX_PLAYERS = 5_000  # A season has about 550.


@dataclass(frozen=True)
class SeasonTables:
    """The tables of one season by name, each indexed by player id."""

    season: str
    tables: dict[str, pd.DataFrame]
    left_out: list[str] = field(default_factory=list)
    """For each column that was emptied because it can't be right, its file and the reason."""

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    @property
    def player_names(self) -> pd.Series:
        """Everyone who played, by id: the base table's players and any that only others list."""
        names = pd.concat([self[table].PLAYER_NAME for table in FIGURES])
        known = names.groupby(level=0).first()
        return known.fillna("Player " + known.index.to_series().astype(str))


def season_folder(data_folder: Path, season: str) -> Path:
    """Where a data folder keeps a season's tables."""
    return data_folder / "seasons" / season


def list_seasons(data_folder: Path) -> list[str]:
    """The seasons, oldest first, for which a data folder has any table."""
    return sorted(
        folder.name
        for folder in data_folder.glob("seasons/*")
        if SEASON_NAME.fullmatch(folder.name) and season_files(folder)
    )


def season_files(folder: Path) -> list[Path]:
    """The files in a season's folder that are read."""
    return sorted(filter(table_name, folder.glob("*")))


def table_name(path: Path) -> str | None:
    """Which of the sixteen tables a file is named after. Four of them differ in nothing else."""
    named = TABLE_FILE.fullmatch(path.name.lower())
    return named[1] if named and named[1] in TABLE_COLUMNS else None


def season_of_table(data_folder: Path, path: Path) -> str | None:
    """The season that a file is read for, if it is a player table in its proper place."""
    season = path.parent.name
    is_placed = SEASON_NAME.fullmatch(season) and path.parent == season_folder(data_folder, season)
    return season if is_placed and table_name(path) else None


def read_season(data_folder: Path, season: str) -> SeasonTables:
    """Read and check all sixteen tables, or raise an `InputError` that names the one at fault."""
    paths = _find_tables(season_folder(data_folder, season))
    tables = {name: _read_players(name, path) for name, path in paths.items()}
    check_season(tables, paths)
    left_out = []
    for (name, column), reason in implausible_figures(tables).items():
        tables[name][column] = float("nan")
        left_out.append(f"{column} of {paths[name].name} is left out: {reason}.")
    return SeasonTables(season, tables, left_out)


def _find_tables(folder: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in season_files(folder):
        other = paths.setdefault(str(table_name(path)), path)
        if other != path:
            raise InputError(path, f"{other.name} holds the same table", "Keep one of the two")
    if missing := [name for name in TABLE_COLUMNS if name not in paths]:
        raise InputError(
            folder,
            f"it has no table {', '.join(missing)}",
            f"Add each as a .csv or .json file, or run `nba-shots fetch --season {folder.name}`",
        )
    return {name: paths[name] for name in TABLE_COLUMNS}


def _read_players(name: str, path: Path) -> pd.DataFrame:
    cells = read_table(path, TABLE_COLUMNS[name], optional=OPTIONAL_COLUMNS)
    if name == "player_index":
        ids, players = as_ids(path, cells.PERSON_ID), as_positions(path, cells.POSITION).to_frame()
    elif len(cells) > MAX_PLAYERS:
        cause = f"it has {len(cells):,} rows, and the limit is {MAX_PLAYERS:,}"
        raise InputError(path, cause, "Give one row a player, with his totals for one season")
    else:
        ids, players = as_ids(path, cells.PLAYER_ID), _figures(name, path, cells)
    if players.empty:
        raise InputError(path, "it lists no player", "Download the table again")
    players = players.assign(player_id=ids).drop_duplicates()
    _refuse_repeated_players(path, players)
    return players.set_index("player_id").sort_index()


def _figures(name: str, path: Path, cells: pd.DataFrame) -> pd.DataFrame:
    # These decide who qualifies and his rating, so they are never imputed.
    is_essential = name.startswith("shots_defender")
    players = pd.DataFrame(
        {
            column: _bounded(path, cells[column], figure, optional=not is_essential)
            for column, figure in FIGURES[name].items()
        }
    )
    players["PLAYER_NAME"] = cells.get("PLAYER_NAME", pd.Series(dtype="string"))
    players["GP"] = _bounded(path, cells.GP, GAMES, optional=True)
    if is_essential:
        refuse_cells(path, cells.FG3M, players.FG3M > players.FG3A, "no more than FG3A")
    if name == "rebounding" and "REB" in cells:
        players["REB"] = _bounded(path, cells.REB, REBOUNDS, optional=True)
    if name == "base":
        teams = cells.TEAM_ABBREVIATION
        refuse_cells(path, teams, teams.isna(), "the team's abbreviation")
        players["GP"] = as_whole_numbers(path, cells.GP, 0, int(GAMES.highest))
        players["TEAM_ID"] = as_ids(path, cells.TEAM_ID)
        players["TEAM_ABBREVIATION"] = teams.str.upper()
        if "AGE" in cells:
            players["AGE"] = _bounded(path, cells.AGE, AGE, optional=True)
    return players


def _bounded(path: Path, column: pd.Series, figure: Figure, *, optional: bool) -> pd.Series:
    numbers = as_numbers(path, column, optional=optional)
    outside = (numbers < figure.lowest) | (numbers > figure.highest)
    refuse_cells(path, column, outside, f"a number from {figure.lowest:,} to {figure.highest:,}")
    # Among whole numbers, 2.401 is how much of Europe writes 2401.
    if figure.per_game_ceiling and column.str.fullmatch("[0-9]{3}").any():
        is_grouped = column.str.fullmatch(r"[1-9][0-9]?\.[0-9]{3}").fillna(False).astype(bool)
        refuse_cells(path, column, is_grouped, "a season total with no thousands separator")
    return numbers


def _refuse_repeated_players(path: Path, players: pd.DataFrame) -> None:
    repeated = players[players.player_id.duplicated(keep=False)]
    if repeated.empty:
        return
    rows = repeated[repeated.player_id == repeated.player_id.iloc[0]]
    names = rows.get("PLAYER_NAME", pd.Series()).dropna()
    who = " ".join([str(rows.player_id.iloc[0]), *(f"({name})" for name in names[:1])])
    raise InputError(
        path,
        f"player {who} is duplicated, with different figures on {rows.index.name}s "
        f"{rows.index[0]} and {rows.index[1]}",
        "Keep one row a player, with his totals over all his teams",
    )
