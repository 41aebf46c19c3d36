"""Whole shot charts, of tracked games or any others, as the record of how each player shoots."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.game_log import MOST_OF_ONE_OUTCOME
from nba_shots_dag.sources.nba.copies import FACTS
from nba_shots_dag.sources.nba.game_ids import last_day_of_season
from nba_shots_dag.sources.nba.label_tables import LabelTable
from nba_shots_dag.sources.nba.shot_chart import charted_attempts

COLUMNS = [
    "competition", "game_id", "game_date", "event_id", *FACTS, "team_id", "chart_x_ft",
    "chart_y_ft",
]  # fmt: skip
MOST_BAD_GAMES = 20


def read_history(path: Path) -> tuple[pd.DataFrame, list[str]]:
    """A chart's attempts, and warnings. A bad value costs the game that it is in."""
    errors: list[InputError] = []
    try:
        cells = _cells(path)
        games = _sound_games(path, cells, errors)
    except InputError as error:
        if isinstance(error.__cause__, OSError):  # It may pass, so it must not be stored.
            raise
        return pd.DataFrame(columns=COLUMNS), [f"The shooters' history leaves out {error}"]
    warnings = [f"The shooters' history leaves out a game of {error}" for error in errors]
    if not games:
        return pd.DataFrame(columns=COLUMNS), warnings
    attempts = pd.concat(games).join(cells["game_id"])
    dates = cells.reindex(attempts.index, columns=["GAME_DATE"])["GAME_DATE"].astype("string")
    days = pd.to_datetime(dates.str.removesuffix(".0").str[:10], format="ISO8601", errors="coerce")
    days = days.groupby(attempts["game_id"]).transform("max")
    # Without its date, a game is known to come before later seasons only.
    if undated := {game: last_day_of_season(game) for game in set(attempts.game_id[days.isna()])}:
        days = days.fillna(pd.to_datetime(attempts["game_id"].map(undated)))
        warnings.append(
            f"{path}: {len(undated)} of its games have no GAME_DATE like 20151027. Unless they "
            "are tracked, they count towards a shooter's skill only in later seasons."
        )
    return attempts.assign(competition=NBA.name, game_date=days)[COLUMNS], warnings


def pool_charts(charts: Iterable[pd.DataFrame]) -> tuple[pd.DataFrame, int]:
    """The charts' attempts, each once, and how many were left out for lacking their team-mates'.

    A player is measured against his league and his team, which his own chart does not show.
    """
    # A scorer's correction can renumber an attempt, or change it under the same number.
    same = ["game_id", *FACTS]
    distinct = [chart.drop_duplicates([*same, "event_id"]) for chart in charts if len(chart)]
    if not distinct:
        return pd.DataFrame(columns=COLUMNS), 0
    rows = pd.concat([d.assign(repeat=d.groupby(same).cumcount()) for d in distinct])
    rows = rows.sort_values("game_date", kind="stable").drop_duplicates([*same, "repeat"])
    rows = rows.drop_duplicates(["game_id", "event_id"], ignore_index=True)
    rows["game_date"] = rows.groupby("game_id")["game_date"].transform("min")
    shooters = rows.groupby(["game_id", "team_id"])["shooter_id"].transform("nunique")
    return rows.loc[shooters >= PLAYERS_A_SIDE, COLUMNS], int((shooters < PLAYERS_A_SIDE).sum())


def _cells(path: Path) -> pd.DataFrame:
    table = LabelTable(path)
    if table.rows_of_one_outcome > MOST_OF_ONE_OUTCOME:
        fix = "Ask stats.nba.com for it again with ContextMeasure=FGA"
        raise InputError(path, "it lists made shots only, or missed shots only", fix)
    return table.cells.assign(game_id=table.game_of_row)


def _sound_games(path: Path, cells: pd.DataFrame, errors: list[InputError]) -> list[pd.DataFrame]:
    """A season is read at once, and halved only where it has a bad value."""
    try:
        return [charted_attempts(path, cells)]
    except InputError as error:
        games = cells["game_id"].unique()
        if len(games) == 1:
            errors.append(error)
            if len(errors) > MOST_BAD_GAMES:
                raise
            return []
    first = cells["game_id"].isin(games[: len(games) // 2])
    return _sound_games(path, cells[first], errors) + _sound_games(path, cells[~first], errors)
