"""The tables that a team's report and a player's have in common."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from nba_shots_dag.answers.filters import ACTIONS, FILTERS, STYLES, Filters, Grain
from nba_shots_dag.answers.names import PlayerNames, player_names
from nba_shots_dag.answers.scout.counts import Counts, Grouping, Key
from nba_shots_dag.answers.scout.lines import Base, Line, Plays, Section
from nba_shots_dag.answers.selection import Selection, select
from nba_shots_dag.reports.text import short_names

# The two zones of the paint are one here. The tracking has a player farther out than the scorer
# does, so a team with fewer tracked games would seem to get to the rim more often.
ZONES = {
    "in the paint": "In the paint",
    "mid-range": "Mid-range",
    "corner three": "Corner 3s",
    "above the break": "Above-the-break 3s",
}
_ODD_ZONES = {"heave": "Heaves", "unknown": "Spot not recorded"}
JUMP_SHOTS = {
    ("catch_and_shoot", 3): "Catch-and-shoot 3s",
    ("pull_up", 3): "Pull-up 3s",
    ("catch_and_shoot", 2): "Catch-and-shoot 2s",
    ("pull_up", 2): "Pull-up 2s",
}
# Named for what is measured: `switch` includes drops, and `trap` hard hedges.
COVERAGES = {
    "over": "Went over",
    "under": "Went under",
    "switch": "Screener's man took the ball",
    "trap": "Two on the ball",
}
# These agree too little with other people's labels to be called unusual, or to rank players by.
WEAK = ("isolation", "trap")
# Those under which the league is counted too.
_GROUPINGS: dict[Grain, list[Grouping]] = {
    "possessions": [(), ("transition",), ("had",), ("ended_by",)],
    "actions": [("action",), ("action", "coverage")],
    "shots": [
        (),
        ("zone",),
        ("style",),
        ("style", "points"),
        ("points",),
        ("off_the_pass",),
        ("outcome",),
    ],
}
SCREENS = {"action": "ball_screen"}
SQUARES = ("x", "y")
_LEADERS = 3
# Counting the league takes half of a report's time, and the explorer asks for it again and again.
_LEAGUES: dict[tuple, Counts] = {}
_MOST_LEAGUES = 60


@dataclass(frozen=True)
class Scouting:
    """The plays that the filters leave, and the league to compare them with."""

    selection: Selection

    @cached_property
    def league(self) -> Selection:
        """Every game of the season, under the filters that name no team, player or game."""
        asked = self.selection.asked
        kept = {
            name: getattr(asked, name)
            for name, declared in FILTERS.items()
            if declared.of != "games" and declared.kind not in ("team", "player")
        }
        return select(self.selection.warehouse, Filters(**kept, season=str(self.selection.season)))

    @cached_property
    def names(self) -> PlayerNames:
        return player_names(self.selection.warehouse)

    @cached_property
    def short_names(self) -> PlayerNames:
        return PlayerNames(short_names(self.names))

    def plays(
        self, grain: Grain, *groupings: Grouping, narrowed: str = "", **changes: Any
    ) -> Plays:
        """Those that pass once `changes` are made to the filters, grouped in further ways too.

        `narrowed` is SQL to follow their rows, such as a join or a WHERE.
        """
        warehouse = self.selection.warehouse
        rows = f"(FROM {self.selection.sql(grain, **changes)} {narrowed})"
        filters = replace(self.selection.filters, show=grain, **changes)
        own = Counts(warehouse, grain, rows, [*_GROUPINGS[grain], *groupings])
        # Possessions in which one player shot are no match for all of the league's possessions.
        is_apart = any(
            declared.kind == "player" and declared.of not in (grain, "possessions")
            for declared, _ in filters.given()
        )
        return Plays(filters, own, None if is_apart else self._league_counts(grain))

    def _league_counts(self, grain: Grain) -> Counts:
        warehouse, rows = self.league.warehouse, self.league.sql(grain)
        (built,) = warehouse.rows("SELECT fingerprint FROM provenance")
        key = (warehouse.home.root.resolve(), built["fingerprint"], rows)
        if len(_LEAGUES) > _MOST_LEAGUES:
            _LEAGUES.clear()
        if (counts := _LEAGUES.get(key)) is None:
            counts = _LEAGUES[key] = Counts(warehouse, grain, rows, _GROUPINGS[grain], pooled=True)
        return counts

    def lead(self, plays: Plays, line: Line, role: str) -> None:
        """Add the players who account for most of a line."""
        for key in plays.own.commonest((role,), _LEADERS, **line.key):
            line.leaders.append(plays.line(self.short_names[key[role]], key, None))

    def people(self, plays: Plays, keys: Iterable[Key], role: str, base: Base) -> list[Line]:
        return [plays.line(self.names[key[role]], key, base) for key in keys]


def totals(title: str, shots: Plays) -> Section:
    lines = [shots.line("All shots", {}, None), shots.line("All 3s", {"points": 3}, shots.base())]
    if shots.filters.outcome is None and shots.own[{"outcome": "fouled"}].games:
        lines.append(shots.line("Fouled", {"outcome": "fouled"}, shots.base(), has_points=False))
    return of_shots("totals", title, shots, lines, "of shots", only_tracked=False)


def zones(title: str, shots: Plays) -> Section:
    located = shots.base(*({"zone": zone} for zone in (*ZONES, "heave")))
    lines = [
        shots.line(kind, {"zone": zone}, None if zone == "unknown" else located)
        for zone, kind in (ZONES | _ODD_ZONES).items()
        if zone in ZONES or shots.own[{"zone": zone}].games
    ]
    return of_shots("zones", title, shots, lines, "of shots", only_tracked=False)


def jump_shots(title: str, shots: Plays) -> Section:
    tracked = shots.base(*({"style": style} for style in STYLES))
    lines = [
        shots.line(kind, {"style": style, "points": points}, tracked)
        for (style, points), kind in JUMP_SHOTS.items()
    ]
    return of_shots("jump_shots", title, shots, lines, "of tracked shots")


def of_shots(
    name: str, title: str, shots: Plays, lines: list[Line], out_of: str, only_tracked: bool = True
) -> Section:
    tracked_share = shots.own[{}].mean("tracked")
    return Section(name, title, "Shots", lines, tracked_share, out_of, only_tracked=only_tracked)


def action_lines(actions: Plays, base: Base) -> list[Line]:
    return [
        actions.line(f"{words.capitalize()}s", {"action": kind}, base, judged=kind not in WEAK)
        for kind, words in ACTIONS.items()
    ]


def coverages(title: str, actions: Plays, tracked_share: float | None) -> Section:
    screens = actions.base(SCREENS)
    lines = [
        actions.line(kind, SCREENS | {"coverage": coverage}, screens, judged=coverage not in WEAK)
        for coverage, kind in COVERAGES.items()
    ]
    return Section("coverages", title, "Screens", lines, tracked_share, "of ball screens")
