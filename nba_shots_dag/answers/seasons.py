"""Which season a question about a player or a team is answered from."""

from typing import Any

from nba_shots_dag.answers.names import LONGEST_NAME, NotFoundError
from nba_shots_dag.basketball.competition import SEASON_KEY
from nba_shots_dag.basketball.season import Season, latest_first
from nba_shots_dag.warehouse.reader import Warehouse

# An SQL condition, whose parameters are a `Season._asdict()`.
IN_SEASON = " AND ".join(f"{name} = ${name}" for name in SEASON_KEY)


def seasons_where(warehouse: Warehouse, condition: str = "true", **parameters: Any) -> list[Season]:
    """The seasons of the attempts that meet an SQL condition on `shots`, latest first."""
    sql = f"SELECT DISTINCT {', '.join(SEASON_KEY)} FROM shots WHERE {condition}"
    return latest_first(Season(**row) for row in warehouse.rows(sql, **parameters))


def choose_season(known: list[Season], typed: Season | str | None, subject: str) -> Season:
    """The latest of `known`, or the latest whose name has every word of `typed`.

    A season's years alone mean its regular season, if there is one.
    """
    if not known:
        raise NotFoundError(f"There are no shots of {subject} here. Add games that have some.")
    wanted = _words(str(typed or ""))
    if not wanted:
        return known[0]
    fitting = [season for season in known if wanted <= _words(str(season))]
    if not fitting:
        raise NotFoundError(
            f'There are no shots of {subject} in a season called "{str(typed)[:LONGEST_NAME]}". '
            f"Choose from: {', '.join(map(str, known))}."
        )
    return min(fitting, key=lambda season: (wanted != _words(str(season)), season.playoffs))


def _words(name: str) -> set[str]:
    return set(name.casefold().replace("play-offs", "playoffs").split())
