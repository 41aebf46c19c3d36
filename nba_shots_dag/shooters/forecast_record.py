"""How past forecasts turned out, and whether that earns the latest one a place on the page."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

Z_95 = 1.96


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    lower: float
    upper: float

    @classmethod
    def of(cls, value: float, terms: pd.Series, player_ids: pd.Series) -> Self:
        """For a figure that varies as the mean of `terms`. A player's seasons count as one draw."""
        by_player = (terms - terms.mean()).groupby(player_ids).sum()
        reach = Z_95 * np.sqrt((by_player**2).sum()) / len(terms)
        return cls(value, value - reach, value + reach)


@dataclass(frozen=True)
class Record:
    """Rows of `forecast_ratings` whose next season has been played."""

    rows: pd.DataFrame

    @classmethod
    def of(cls, forecasts: pd.DataFrame) -> Self | None:
        """None if no forecast can be checked yet."""
        rows = forecasts.dropna(subset="next_rating") if len(forecasts) else forecasts
        return cls(rows) if len(rows) else None

    def miss(self, guess: str = "forecast") -> float:
        """The root mean squared error of a column as a guess at `next_rating`."""
        return float(np.sqrt(self._squares(guess).mean()))

    def gain(self, baseline: str = "full_season_rating") -> Estimate:
        """How much smaller the forecast's `miss` is than that of "the same as last season"."""
        theirs, ours = (self._squares(g) / (2 * self.miss(g)) for g in (baseline, "forecast"))
        return Estimate.of(self.miss(baseline) - self.miss(), theirs - ours, self.rows.player_id)

    @property
    def beats_last_season(self) -> bool:
        return bool(self.gain().lower > 0)

    @property
    def share_in_range(self) -> float:
        return float(self.rows.next_rating.between(self.rows.lower, self.rows.upper).mean())

    def by_season(self) -> pd.DataFrame:
        """A row per season that the forecasts were made from."""
        seasons = {season: Record(rows) for season, rows in self.rows.groupby("season")}
        return pd.DataFrame(
            {
                "season": season,
                "players": len(record.rows),
                "miss": record.miss(),
                "baseline_miss": record.miss("full_season_rating"),
                "share_in_range": record.share_in_range,
            }
            for season, record in seasons.items()
        )

    def past_lists(self) -> pd.DataFrame:
        """Each season's `risers`, with what others of the same rating went on to.

        Low ratings rise anyway, so a list has to beat `usual_next_rating` to be of use.
        """
        lists = []
        for _, rows in self.rows.groupby("season"):
            listed = risers(rows)
            others = rows.drop(listed.index)
            line = np.polyfit(others.full_season_rating, others.next_rating, 1)
            usual = np.polyval(line, listed.full_season_rating)
            lists.append(listed.assign(usual_next_rating=usual))
        return pd.concat(lists)

    def surplus_of_lists(self) -> Estimate:
        """By how much listed players went on to beat others of the same rating."""
        listed = self.past_lists()
        surplus = listed.next_rating - listed.usual_next_rating
        return Estimate.of(surplus.mean(), surplus, listed.player_id)

    def _squares(self, guess: str) -> pd.Series:
        return (self.rows[guess] - self.rows.next_rating) ** 2


def risers(forecasts: pd.DataFrame) -> pd.DataFrame:
    """The general manager's list, the largest forecast gain first."""
    return forecasts[forecasts.listed].sort_values("rise", ascending=False)


def publishable(forecasts: pd.DataFrame) -> pd.DataFrame:
    """Forecasts of seasons still to come are kept only if the past ones beat the baseline."""
    record = Record.of(forecasts)
    if record is None:
        return forecasts.iloc[:0]
    return forecasts if record.beats_last_season else record.rows
