"""One line of a scouting report: a count, how often that is, what it yields, and how sure."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.samples import FEW_GAMES
from nba_shots_dag.answers.scout.counts import PEOPLE, Counts, Key, Tally

# Below this, a page shows the count and neither a share of it nor its points.
FEW_PLAYS = 20
# A page makes some sixty comparisons, so two standard errors would mark three by chance.
CLEAR_OF_CHANCE = 3.0
_Z_95 = 1.96


class Base(NamedTuple):
    """What a count is out of: in each game, and in the league if that is comparable."""

    by_game: Mapping[str, float]
    league: float
    counts: str = "plays"
    """Or logged, to leave out the actions of games without play-by-play or possessions."""


@dataclass(frozen=True)
class Line:
    kind: str
    key: Key
    clips: Filters
    """These list exactly the plays that are counted."""
    own: Tally
    league: Tally
    base: Base | None
    has_points: bool = True
    judged: bool = True
    """False where the detector is too weak for a gap from the league to mean anything."""
    leaders: list["Line"] = field(default_factory=list)

    @property
    def plays(self) -> int:
        return self.own.total()

    @property
    def out_of(self) -> float:
        return sum(self.base.by_game.values()) if self.base else 0

    @property
    def share(self) -> float | None:
        return self.own.total(self.base.counts) / self.out_of if self.base and self.out_of else None

    @property
    def league_share(self) -> float | None:
        if not (self.base and self.base.league):
            return None
        return self.league.total(self.base.counts) / self.base.league

    @property
    def points(self) -> float | None:
        return self.own.mean("scored") if self.has_points else None

    @property
    def league_points(self) -> float | None:
        return self.league.mean("scored") if self.has_points else None

    @property
    def luck_margin(self) -> float | None:
        """How far luck alone moves `points`, 19 times in 20."""
        if self.points is None:
            return None
        variance = max(self.own.variance, self.league.variance, 0)
        return _Z_95 * math.sqrt(variance / self.own.total("scored_known"))

    @property
    def few(self) -> bool:
        """Whether there are too few plays for their points to be shown."""
        return self.own.total("scored_known") < FEW_PLAYS

    @property
    def few_for_a_share(self) -> bool:
        return self.out_of < FEW_PLAYS

    @property
    def share_gap(self) -> float:
        """From the league's, in standard errors; 0 unless it stands clear of chance.

        Plays of one game share an opponent and a plan, so the spread between games counts. It is
        never taken to be less than that of independent plays.
        """
        share, usual = self.share, self.league_share
        if not (self.base and usual) or share is None or self.few_for_a_share:
            return 0
        games, plays = len(self.base.by_game), self.own.by_game()
        if games < FEW_GAMES:
            return 0
        squares = sum((plays.get(g, 0) - share * n) ** 2 for g, n in self.base.by_game.items())
        # A few games give a rough spread. This widens it as Student's t would, to first order.
        widening = 1 + (CLEAR_OF_CHANCE**2 + 1) / (4 * (games - 1))
        dispersion = squares * games / (games - 1) * widening**2 / max(share * self.out_of, 1)
        independent = 1 - min(share, usual) if self.base.counts == "plays" else 1
        variance = max(dispersion, independent, 1e-9) * max(share, usual) / self.out_of
        return self._clear((share - usual) / math.sqrt(variance))

    @property
    def points_gap(self) -> float:
        """The same for its points."""
        points, usual, margin = self.points, self.league_points, self.luck_margin
        if points is None or usual is None or not margin:
            return 0
        is_enough = not self.few and len(self.own.games) >= FEW_GAMES
        return self._clear((points - usual) * _Z_95 / margin) if is_enough else 0

    def _clear(self, gap: float) -> float:
        return gap if self.judged and abs(gap) > CLEAR_OF_CHANCE else 0


@dataclass(frozen=True)
class Plays:
    """One side's plays of one grain, beside the league's."""

    filters: Filters
    own: Counts
    league: Counts | None

    def line(self, kind: str, key: Key, base: Base | None, **details: Any) -> Line:
        # A filter that the user set is as narrow as the key's or narrower, as a zone can be.
        added = {name: value for name, value in key.items() if getattr(self.filters, name) is None}
        clips = replace(self.filters, **added)
        return Line(kind, key, clips, self.own[key], self._usual(key), base, **details)

    def base(self, *keys: Key, compared: bool = True) -> Base:
        """The plays under some keys that exclude one another; by default, all."""
        by_game: Counter[str] = Counter()
        for key in keys or ({},):
            by_game.update(self.own[key].by_game())
        return Base(by_game, compared * sum(self._usual(key).total() for key in keys or ({},)))

    def tracked(self, *, compared: bool = True) -> Base:
        """Possessions, each counted by the share of it in which an action could be seen."""
        league = compared * self._usual({}).total("tracked")
        return Base(self.own[{}].by_game("tracked"), league, "logged")

    def _usual(self, key: Key) -> Tally:
        anybody = {name: value for name, value in key.items() if name not in PEOPLE}
        return self.league[anybody] if self.league else Tally()


@dataclass(frozen=True)
class Section:
    """One table of the page."""

    name: str
    title: str
    unit: str
    """What its lines count."""
    lines: list[Line]
    tracked_share: float | None
    out_of: str
    """What a share is out of, in words that can follow it."""
    per_100: bool = False
    only_tracked: bool = True
    """False if it also counts the plays that only the scorer saw."""
    when: str = ""
    """What parts its lines from those of the same name in another table."""

    @property
    def counted(self) -> str:
        """How much of the play stands behind the table, in words."""
        if self.tracked_share is None:
            return "tracked play only" if self.only_tracked else "all play"
        words = "tracked play only ({:.0%})" if self.only_tracked else "all play, {:.0%} tracked"
        return words.format(self.tracked_share)

    def rows(self) -> list[dict[str, Any]]:
        """As plain values. Unlike the page, they give the figures of `few` plays too."""
        return [
            {
                "table": self.name,
                "kind": line.kind,
                "plays": line.plays,
                "games": len(line.own.games),
                "share": line.share,
                "league_share": line.league_share,
                "points": line.points,
                "luck_margin": line.luck_margin,
                "league_points": line.league_points,
                "full_expected_points": line.own.mean("expected"),
                "actual_points": line.own.mean("from_the_field"),
                "expected_points": line.own.mean("expected_from_the_field"),
                "tracked_share": (
                    self.tracked_share if self.only_tracked else line.own.mean("tracked")
                ),
                "few": line.few,
                "share_stands_out": bool(line.share_gap),
                "points_stand_out": bool(line.points_gap),
                "made": line.own.total("made") if self.unit == "Shots" else None,
                "attempts": line.own.total("made_known") if self.unit == "Shots" else None,
                "leaders": {leader.kind: leader.plays for leader in line.leaders},
                "clips_command": line.clips.command,
            }
            for line in self.lines
        ]

    def often(self, share: float | None) -> str:
        if share is None:
            return "–"
        return f"{100 * share:.0f}" if self.per_100 else f"{share:.0%}"
