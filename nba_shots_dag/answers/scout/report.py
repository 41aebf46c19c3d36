"""A scouting report: its tables, what stands out in them, and what it could not look at."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from nba_shots_dag.answers.names import Named
from nba_shots_dag.answers.samples import Sample
from nba_shots_dag.answers.scout.lines import Line, Plays, Section
from nba_shots_dag.answers.scout.sections import SQUARES
from nba_shots_dag.basketball.season import Season

if TYPE_CHECKING:
    import pandas as pd

MOST_FINDINGS = 4


class Finding(NamedTuple):
    gap: float
    """In standard errors."""
    line: Line
    subject: str
    words: str


@dataclass(frozen=True)
class Side:
    """One column of the page."""

    name: str
    title: str
    tables: list[Section]
    shots: Plays | None = None

    @property
    def squares(self) -> list[dict[str, Any]]:
        """How many `shots` came from the square of the floor at each `x` and `y`."""
        if self.shots is None:
            return []
        counts = self.shots.own
        return [key | {"shots": counts[key].total()} for key in counts.commonest(SQUARES)]

    @property
    def sections(self) -> list[Section]:
        """The tables that count anything."""
        return [table for table in self.tables if any(line.plays for line in table.lines)]

    @property
    def findings(self) -> list[Finding]:
        """The largest gaps from the league that stand clear of chance."""
        found = []
        for table in self.sections:
            for line in table.lines:
                subject = f"{line.kind} {table.when}".strip()
                if line.share_gap:
                    share, usual = table.often(line.share), table.often(line.league_share)
                    words = f"{share} {table.out_of} (average {usual})"
                    found.append(Finding(line.share_gap, line, subject, words))
                if line.points_gap:
                    each = "shot" if table.unit == "Shots" else "possession"
                    words = f"{line.points:.2f} points a {each} (average {line.league_points:.2f})"
                    found.append(Finding(line.points_gap, line, subject, words))
        # What they do comes before what they don't, which is often only its other side.
        return sorted(found, key=lambda each: (each.gap < 0, -abs(each.gap)))[:MOST_FINDINGS]


@dataclass(frozen=True)
class ScoutingReport:
    subject: Named
    season: Season
    sample: Sample
    selected: str
    """The filters and games, in words."""
    league: str
    """What the average is of, in words."""
    sides: list[Side]
    warnings: list[str]
    page: str = ""

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Every line of every table."""
        return [
            {"side": side.name, **row, **self.season._asdict()}
            for side in self.sides
            for table in side.sections
            for row in table.rows()
        ]

    @property
    def kind_rows(self) -> list[dict[str, Any]]:
        """The lines of the tables of zones, among which each shot is counted once."""
        return [row | {"shots": row["plays"]} for row in self.rows if row["table"] == "zones"]

    @property
    def kinds(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.kind_rows)
