"""Counting plays by the values of filters, so that each count is the length of a list of clips."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from nba_shots_dag.answers.filters import FILTERS, Grain
from nba_shots_dag.warehouse.reader import Warehouse

# Some attributes of `Filters`, and their values.
Key = dict[str, Any]
Grouping = tuple[str, ...]

PEOPLE = {
    "shooter": "shooter_id",
    "passer": "passer_id",
    "handler": "player_id",
    "screener": "partner_id",
    "defender": "defender_id",
    "screener_defender": "partner_defender_id",
}
# What each filter tests in `relations`, unless that is a column of its own name.
_COLUMNS = {
    **PEOPLE,
    "zone": "area",
    "action": "kind",
    "ended_by": "ending",
    # A play can pass several values of these two, so only one value of each is counted.
    **{
        name: f"if({FILTERS[name].sql.format(repr(value))}, {value!r}, NULL)"
        for name, value in (("had", "rebound"), ("outcome", "fouled"))
    },
    # No filters, but the squares of a shot chart.
    **{axis: f"round({axis}_ft / 2) * 2" for axis in "xy"},
}

# What each play adds to a tally. Each becomes a sum, and a count of the plays that have it.
_MEASURES: dict[Grain, dict[str, str]] = {
    "shots": {"scored": "points_scored"},
    "actions": {"scored": "points"},
    "possessions": {"scored": "points", "tracked": "tracked_share"},
}
# The league's shots go without these, which would double the time that it takes to count them.
_OF_OWN_SHOTS = {
    "tracked": "tracked::INTEGER",
    "made": "if(fouled_miss, NULL, made::INTEGER)",
    "from_the_field": "if(fouled_miss, NULL, points * made::INTEGER)",
    "expected": "coalesce(expected_points, quality_points)",
    "expected_from_the_field": "coalesce(expected_field_points, quality_points)",
}
# A home of format 1 has no `shot_values` until its next run.
_WITH_QUALITY = """{rows} LEFT JOIN (
    SELECT game_id, event_id, expected_points AS quality_points FROM shot_quality
) USING (game_id, event_id)"""


@dataclass(frozen=True)
class Tally:
    """The sums of some plays' measures."""

    sums: Mapping[str, Any] = field(default_factory=dict)

    @property
    def games(self) -> list[str]:
        return self.sums.get("game_ids", [])

    def total(self, name: str = "plays") -> Any:
        return self.sums.get(name) or 0

    def mean(self, name: str) -> float | None:
        known = self.total(f"{name}_known")
        return self.total(name) / known if known else None

    def by_game(self, name: str = "plays") -> dict[str, float]:
        return dict(zip(self.games, self.sums.get(f"{name}_by_game", []), strict=True))

    @property
    def variance(self) -> float:
        """Of one play's points."""
        return (self.mean("squared") or 0) - (self.mean("scored") or 0) ** 2


class Counts:
    """The tallies of one list of plays under each of some groupings, from one query."""

    def __init__(
        self,
        warehouse: Warehouse,
        grain: Grain,
        rows: str,
        groupings: Iterable[Grouping],
        *,
        pooled: bool = False,
    ) -> None:
        """`rows` is a `Selection.sql`. If `pooled`, as the league is, games are not told apart."""
        groupings = sorted({tuple(sorted(grouping)) for grouping in groupings})
        names = sorted({name for grouping in groupings for name in grouping})
        self._tallies = {}
        for row in warehouse.rows(_query(grain, rows, groupings, names, pooled)):
            key = frozenset((name, row[name]) for name in names if row[name] is not None)
            # Otherwise these are the plays that lack a value, such as a passer.
            if len(key) + row["left_out"].bit_count() == len(names):
                self._tallies[key] = Tally(row)

    def __getitem__(self, key: Key) -> Tally:
        return self._tallies.get(frozenset(key.items()), Tally())

    def commonest(self, names: Grouping, most: int | None = None, **among: Any) -> list[Key]:
        """The keys that add values for `names` to `among`, those with most plays first."""
        keys = [
            dict(key)
            for key in self._tallies
            if among.items() <= key and dict(key).keys() == {*names, *among}
        ]
        return sorted(keys, key=lambda k: (-self[k].total(), [k[name] for name in names]))[:most]


def _query(
    grain: Grain, rows: str, groupings: list[Grouping], names: list[str], pooled: bool
) -> str:
    measures = _MEASURES[grain]
    if grain == "shots" and not pooled:
        measures, rows = measures | _OF_OWN_SHOTS, _WITH_QUALITY.format(rows=rows)
    columns = {name: _COLUMNS.get(name, name) for name in names} | measures
    plays = f"""SELECT game_id, possession_id, 1 AS plays,
        {", ".join(f"{sql} AS {name}" for name, sql in columns.items())} FROM {rows}"""
    keys = f"{', '.join(names)}, left_out"
    sets = ", ".join(f"({', '.join(grouping)})" for grouping in groupings)
    chosen, by = f"{', '.join(names)}, grouping({', '.join(names)})", f"GROUPING SETS ({sets})"
    if grain == "actions":
        # A possession's actions share its points, and the first of them has them all.
        plays = f"""SELECT {chosen} AS left_out, game_id, count(*) AS plays, max(scored) AS scored
            FROM ({plays}) GROUP BY game_id, possession_id, {by}"""
        chosen = by = keys
    summed = {name: name for name in measures} | {"squared": "scored * scored"}
    sums = {
        "plays": "sum(plays)",
        "logged": "sum(plays) FILTER (scored IS NOT NULL)",
        **{name: f"sum({sql})" for name, sql in summed.items()},
        **{f"{name}_known": f"count({sql})" for name, sql in summed.items()},
    }
    tallies = f"""SELECT {chosen} AS left_out, {"" if pooled else "game_id,"}
        {", ".join(f"{sql} AS {name}" for name, sql in sums.items())}
        FROM ({plays}) GROUP BY {"" if pooled else "game_id,"} {by}"""
    if pooled:
        return tallies
    return f"""SELECT {keys}, list(game_id) AS game_ids, list(plays::INTEGER) AS plays_by_game,
        {"list(coalesce(tracked, 0)) AS tracked_by_game," if grain == "possessions" else ""}
        {", ".join(f"sum({name}) AS {name}" for name in sums)} FROM ({tallies}) GROUP BY ALL"""
