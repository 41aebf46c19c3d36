"""Mix-ups that leave every cell of a season's tables valid and every result wrong."""

from itertools import combinations
from pathlib import Path

import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.nba.season_columns import (
    DEFENDER_RANGES,
    FIGURES,
    OPTIONAL_COLUMNS,
    REBOUNDS,
    Figure,
)

# Totals and averages can't be told apart in a season's first days.
MIN_GAMES_TO_JUDGE = 5
GAMES_TOLERANCE = 10
MIN_GAMES_TO_JUDGE_ACCURACY = 20
USUAL_ACCURACY = (0.05, 0.6)
FREQUENT_SHOOTER_ATTEMPTS = 100
DOWNLOAD_WHOLE = "Download the whole table again, for the same regular season as the base table"


def check_season(tables: dict[str, pd.DataFrame], paths: dict[str, Path]) -> None:
    """Refuse a table that is cut short, per game, of another season, or a copy of its neighbour."""
    regulars = _games_of_regulars(tables)
    for name, table in tables.items():
        listed = table.reindex(regulars.index)
        if not name.startswith("shots_defender"):
            needed = listed.drop(columns=OPTIONAL_COLUMNS, errors="ignore")
            _refuse_mostly_missing(paths[name], needed)
        if name in FIGURES and regulars.max() >= MIN_GAMES_TO_JUDGE:
            _refuse_other_season(paths[name], listed.GP, regulars)
            _refuse_averages(paths[name], name, listed)
    _check_defender_tables(tables, paths, regulars.max())


def implausible_figures(tables: dict[str, pd.DataFrame]) -> dict[tuple[str, str], str]:
    """By table and column, why a figure can't be that of a league's season."""
    regulars, reasons = _games_of_regulars(tables), {}
    if regulars.max() < MIN_GAMES_TO_JUDGE:
        return {}
    for name, figures in FIGURES.items():
        if name.startswith("shots_defender"):
            continue
        listed = tables[name].reindex(regulars.index)
        for column, figure in figures.items():
            if reason := _implausible(listed, column, figure):
                reasons[name, column] = reason
        if "REB" in listed and (reason := _implausible(listed, "REB", REBOUNDS)):
            reasons[name, "AVG_REB_DIST"] = reason
    return reasons


def _games_of_regulars(tables: dict[str, pd.DataFrame]) -> pd.Series:
    games = tables["base"].GP
    return games[games >= games.max() / 2]


def _implausible(regulars: pd.DataFrame, column: str, figure: Figure) -> str | None:
    known = regulars[[column, "GP"]].dropna()
    if known.empty:
        return None
    values, (lowest, highest) = known[column], figure.usual
    commonest = values.mode()[0]
    count = (values == commonest).sum()
    # Hardly a regular player goes without something that the average one does every game.
    if count > len(values) * (0.25 if commonest == 0 and lowest >= 1 else 0.9):
        return f"{column} is {commonest:g} for {count} of the {len(values)} regular players"
    mean, unit = values.mean(), ""
    if figure.per_game_ceiling:
        mean, unit = values.sum() / max(known.GP.sum(), 1), " a game"
    if lowest <= mean <= highest:
        return None
    usual = f"{lowest:g} to {highest:g}"
    return f"{column} averages {mean:.3g}{unit} among regular players, where {usual} is usual"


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


def _check_defender_tables(
    tables: dict[str, pd.DataFrame], paths: dict[str, Path], games: int
) -> None:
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
    if games >= MIN_GAMES_TO_JUDGE:
        _check_defender_order(tables, paths, games)
    # Absence from these tables means no attempt, so a table that was cut short would lower
    # ratings unseen. Only at 0-2 ft do many frequent shooters really have none.
    frequent = attempts[attempts.sum(axis=1) >= FREQUENT_SHOOTER_ATTEMPTS]
    for name in names[1:]:
        absent = frequent[name].isna()
        if absent.mean() > 0.1:
            cause = f"it lacks {absent.sum()} of the {len(frequent)} frequent 3-point shooters"
            raise InputError(paths[name], cause, DOWNLOAD_WHOLE)


def _check_defender_order(
    tables: dict[str, pd.DataFrame], paths: dict[str, Path], games: int
) -> None:
    """With more room, the league takes more threes and makes a larger share of them."""
    names = [f"shots_defender_{span}" for span in DEFENDER_RANGES]
    attempts = pd.Series({name: tables[name].FG3A.sum() for name in names})
    accuracy = (pd.Series({name: tables[name].FG3M.sum() for name in names}) / attempts).fillna(0)
    if games >= MIN_GAMES_TO_JUDGE_ACCURACY:
        for name, share in accuracy[~accuracy.between(*USUAL_ACCURACY)].items():
            cause = f"its players made {share:.0%} of their {attempts[name]:,.0f} threes"
            raise InputError(paths[str(name)], cause, DOWNLOAD_WHOLE)
    pairs = sorted(combinations(names, 2), key=lambda pair: attempts[pair[1]] - attempts[pair[0]])
    for closer, further in pairs:
        is_more_accurate = accuracy[closer] > accuracy[further]
        if attempts[closer] > attempts[further] * (1 if is_more_accurate else 1.5):
            cause = (
                f"it has more threes than {paths[further].name} ({attempts[closer]:,.0f} against"
                f" {attempts[further]:,.0f}), though its defenders stand closer, so the two seem"
                " to be swapped"
            )
            raise InputError(paths[closer], cause, "Name each after its own CloseDefDistRange")
