"""The span that a player's or a team's figures cover. They never pool two."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from nba_shots_dag.basketball.competition import SEASON_KEY, Competition, competition_named
from nba_shots_dag.basketball.court import Court

# Most answers need no DataFrame, and are half a second quicker for not loading pandas.
if TYPE_CHECKING:
    import pandas as pd


class Season(NamedTuple):
    """One competition's regular season, or its play-offs: one value of `SEASON_KEY`."""

    competition: str
    season: str
    playoffs: bool

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        return cls._make(row[name] for name in SEASON_KEY)

    @property
    def rules(self) -> Competition:
        return competition_named(self.competition)

    @property
    def court(self) -> Court:
        return self.rules.court

    def __str__(self) -> str:
        part = "play-offs" if self.playoffs else "regular season"
        return f"{self.competition} {self.season} {part}"

    def rows_of(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows[list(SEASON_KEY)].eq(list(self)).all(axis=1)]


def latest_first(seasons: Iterable[Season]) -> list[Season]:
    """Seasons are named by their years, so their names sort them."""
    return sorted(seasons, key=lambda s: (s.season, s.playoffs, s.competition), reverse=True)


def seasons_in(rows: pd.DataFrame) -> list[Season]:
    """Those that `rows` have, latest first."""
    distinct = rows[list(SEASON_KEY)].drop_duplicates().to_dict("records")
    return latest_first(map(Season.of, distinct))


def per_season(rows: pd.DataFrame, work: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
    """What `work` makes of each season's rows alone, with the season's columns added.

    Rows that name no season count as one.
    """
    import pandas as pd

    keys = rows.reindex(columns=list(SEASON_KEY))
    seasons = rows.groupby([keys[name] for name in SEASON_KEY], dropna=False)
    parts = [work(own).assign(**dict(zip(SEASON_KEY, key, strict=True))) for key, own in seasons]
    return pd.concat(parts, ignore_index=True)
