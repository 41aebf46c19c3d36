"""The rules that differ from one league to another. They travel with each game."""

from dataclasses import dataclass, replace
from typing import Self

from nba_shots_dag.basketball.court import FEET_PER_METRE, Court

# Figures of players and teams never pool two values of these columns.
SEASON_KEY = ("competition", "season", "playoffs")


@dataclass(frozen=True)
class Competition:
    name: str
    """A rule book's, or a league's with its rule book's in brackets, so that it tells the rules."""
    court: Court
    periods: int
    period_s: float
    overtime_s: float
    shot_clock_s: float
    foul_reset_s: float = 14.0
    """The least that the shot clock shows after a defensive foul."""

    def for_league(self, league: str) -> Self:
        """A league under these rules, such as Liga ACB (FIBA). It never pools with another."""
        rule_book = split_name(self.name)[1]
        is_plain = league.casefold() == rule_book.casefold()
        return replace(self, name=rule_book if is_plain else f"{league} ({rule_book})")

    def rebound_reset_s(self, season: str) -> float:
        """The shot clock after an offensive rebound. The NBA's was a full one until 2018."""
        is_full = self.name == NBA.name and season < "2018"
        return self.shot_clock_s if is_full else self.foul_reset_s

    def length_of(self, period: int) -> float:
        """Seconds in a period, counted from 1."""
        return self.period_s if period <= self.periods else self.overtime_s

    def name_of(self, period: int) -> str:
        """Such as Q4, H2 or OT1."""
        if period > self.periods:
            return f"OT{period - self.periods}"
        return {4: "Q", 2: "H"}.get(self.periods, "P") + str(period)


# Official Rules of the NBA, Rule 1 (court), Rule 5 (periods) and Rule 7 (shot clock).
_NBA_COURT = Court(
    length_ft=94.0,
    width_ft=50.0,
    basket_from_baseline_ft=5.25,
    backboard_from_baseline_ft=4.0,
    restricted_area_radius_ft=4.0,
    lane_width_ft=16.0,
    free_throw_line_from_baseline_ft=19.0,
    free_throw_circle_radius_ft=6.0,
    three_point_radius_ft=23.75,
    corner_three_ft=22.0,
)
NBA = Competition("NBA", _NBA_COURT, periods=4, period_s=720.0, overtime_s=300.0, shot_clock_s=24.0)

# Official Rules of the WNBA, Rules 1, 5 and 7. The arc has been 22 ft 1 3/4 in since 2013.
_WNBA_COURT = replace(_NBA_COURT, three_point_radius_ft=22 + 1.75 / 12)
WNBA = replace(NBA, name="WNBA", court=_WNBA_COURT, period_s=600.0)

# FIBA's Official Basketball Rules, Articles 2 (court, since 2010), 8 (periods) and 29 (shot clock).
_FIBA_COURT = Court(
    length_ft=28.0 * FEET_PER_METRE,
    width_ft=15.0 * FEET_PER_METRE,
    basket_from_baseline_ft=1.575 * FEET_PER_METRE,
    backboard_from_baseline_ft=1.2 * FEET_PER_METRE,
    restricted_area_radius_ft=1.25 * FEET_PER_METRE,
    lane_width_ft=4.9 * FEET_PER_METRE,
    free_throw_line_from_baseline_ft=5.8 * FEET_PER_METRE,
    free_throw_circle_radius_ft=1.8 * FEET_PER_METRE,
    three_point_radius_ft=6.75 * FEET_PER_METRE,
    corner_three_ft=6.6 * FEET_PER_METRE,
)
FIBA = replace(NBA, name="FIBA", court=_FIBA_COURT, period_s=600.0)

# NCAA Men's and Women's Basketball Rules, Rule 1 (court), Rule 2 (shot clock) and Rule 5 (periods).
# This line has been the men's since 2019-20 and the women's since 2021-22. The 4 ft arc is the
# men's; it also serves as the women's zone at the rim.
_NCAA_COURT = replace(WNBA.court, lane_width_ft=12.0, corner_three_ft=21 + 7.875 / 12)
NCAA_WOMEN = replace(
    WNBA, name="NCAA women", court=_NCAA_COURT, shot_clock_s=30.0, foul_reset_s=20.0
)
NCAA_MEN = replace(NCAA_WOMEN, name="NCAA men", periods=2, period_s=1200.0)

RULE_BOOKS = {rules.name: rules for rules in (NBA, WNBA, FIBA, NCAA_MEN, NCAA_WOMEN)}


def competition_named(name: str) -> Competition:
    """The rules behind any table's `competition`, such as NBA or Liga ACB (FIBA)."""
    return replace(RULE_BOOKS[split_name(name)[1]], name=name)


def split_name(name: str) -> tuple[str, str]:
    """A competition's league and its rule book, which may be the same."""
    league, _, rule_book = name.removesuffix(")").rpartition(" (")
    return league or rule_book, rule_book
