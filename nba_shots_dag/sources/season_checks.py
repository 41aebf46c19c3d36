"""Mix-ups that leave every cell of a season's tables valid and every result wrong."""

from itertools import combinations
from pathlib import Path

import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.season_columns import DEFENDER_RANGES, FIGURES

# Totals and averages can't be told apart in a season's first days.
MIN_GAMES_TO_JUDGE = 5
GAMES_TOLERANCE = 10
FREQUENT_SHOOTER_ATTEMPTS = 100
DOWNLOAD_WHOLE = "Download the whole table again, for the same regular season as the base table"


def check_season(tables: dict[str, pd.DataFrame], paths: dict[str, Path]) -> None:
    """Refuse a table that is cut short, per game, of another season, or a copy of its neighbour."""
    games = tables["base"].GP
    regulars = games[games >= games.max() / 2]
    for name, table in tables.items():
        listed = table.reindex(regulars.index)
        if not name.startswith("shots_defender"):
            _refuse_mostly_missing(paths[name], listed.drop(columns="PLAYER_NAME", errors="ignore"))
        if name in FIGURES and games.max() >= MIN_GAMES_TO_JUDGE:
            _refuse_other_season(paths[name], listed.GP, regulars)
            _refuse_averages(paths[name], name, listed)
    _check_defender_tables(tables, paths)


def _refuse_mostly_missing(path: Path, regulars: pd.DataFrame) -> None:
    for column, missing in regulars.isna().sum().items():
        if missing > len(regulars) / 2:
            cause = f"it gives no {column} for {missing} of the {len(regulars)} regular players"
            raise InputError(path, cause, DOWNLOAD_WHOLE)


def _refuse_other_season(path: Path, games: pd.Series, base_games: pd.Series) -> None:
    differs = (games - base_games).abs().dropna() > GAMES_TOLERANCE
    if differs.mean() > 0.25:
        cause = (
            f"its games played (GP) are far from the base table's for {differs.sum()} players, so"
            " one of the two is of another season or of a part of it"
        )
        raise InputError(path, cause, DOWNLOAD_WHOLE)


def _refuse_averages(path: Path, name: str, regulars: pd.DataFrame) -> None:
    for column, figure in FIGURES[name].items():
        values, ceiling = regulars[column].dropna(), figure.per_game_ceiling
        if ceiling and values.max() <= ceiling and (values % 1 != 0).any():
            cause = (
                f"{column} holds per-game figures where season totals belong (the largest among"
                f" regular players is {values.max():g})"
            )
            raise InputError(path, cause, "Download the table again with PerMode=Totals")


def _check_defender_tables(tables: dict[str, pd.DataFrame], paths: dict[str, Path]) -> None:
    names = [f"shots_defender_{span}" for span in DEFENDER_RANGES]
    attempts = pd.DataFrame({name: tables[name].FG3A for name in names})
    for name in names:
        made = tables[name].FG3M
        for player_id, value in made[made % 1 != 0].items():
            cause = f"player {player_id} has {value:g} made threes (FG3M), which is no season total"
            raise InputError(paths[name], cause, "Download the table again with PerMode=Totals")
    for first, second in combinations(names, 2):
        if attempts[first].equals(attempts[second]):
            cause = f"it holds the same attempts as {paths[first].name}"
            raise InputError(paths[second], cause, "Download each with its own CloseDefDistRange")
    # Absence from these tables means no attempt, so a table that was cut short would lower
    # ratings unseen. Only at 0-2 ft do many frequent shooters really have none.
    frequent = attempts[attempts.sum(axis=1) >= FREQUENT_SHOOTER_ATTEMPTS]
    for name in names[1:]:
        absent = frequent[name].isna()
        if absent.mean() > 0.1:
            cause = f"it lacks {absent.sum()} of the {len(frequent)} frequent 3-point shooters"
            raise InputError(paths[name], cause, DOWNLOAD_WHOLE)
