"""Clips by description: the shots, actions or possessions that pass some filters."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nba_shots_dag.answers.clip_files import as_csv
from nba_shots_dag.answers.clip_rows import CSV_COLUMNS, clip_rows
from nba_shots_dag.answers.filters import Filters, Grain
from nba_shots_dag.answers.selection import Selection, select
from nba_shots_dag.answers.shots import records
from nba_shots_dag.reports.text import counted
from nba_shots_dag.warehouse.reader import Warehouse

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = [
    *("rank", "shot", "date", "period", "clock", "shooter", "team", "opponent", "action_type"),
    *("made", "points", "p_make", "shot_distance_ft", "closest_defender_ft", "distance"),
    *("game_id", "event_id", "description", "video_url", "doubts", "mended"),
    *("full_expected_points", "shooter_expected_points", "waiting_points", "match", "likeness"),
]

_TOTALS = {
    "shots": """SELECT count(*) AS total, sum(points_scored) AS points,
        count(*) FILTER (made) AS made, count(*) FILTER (fouled_miss) AS fouled,
        count(*) FILTER (tracked) AS tracked,
        if(count(expected_points) = total, sum(expected_points), NULL) AS expected FROM {}""",
    # The actions of a possession share its points, and the first has them all.
    "actions": """SELECT coalesce(sum(actions), 0) AS total, sum(points) AS points,
        count(points) AS possessions
        FROM (SELECT count(*) AS actions, max(points) AS points FROM {}
            GROUP BY game_id, possession_id)""",
    "possessions": "SELECT count(*) AS total, sum(points) AS points FROM {}",
}


@dataclass(frozen=True)
class Clips:
    selection: Selection
    grain: Grain
    rows: list[dict[str, Any]]
    """The latest game first, and each game in order of play. See `clip_rows`."""
    total: int
    """How many pass, whatever the limit."""
    summary: str
    """What they all came to, and how much of the play was tracked."""


def find_clips(warehouse: Warehouse, filters: Filters, limit: int | None = None) -> Clips:
    """The first `limit` clips that pass `filters`, or all of them."""
    selection, grain = select(warehouse, filters), filters.show or "shots"
    (totals,) = warehouse.rows(_TOTALS[grain].format(selection.sql(grain)))
    summary = f"{_outcome(grain, **totals)} {_coverage(selection, grain)}".strip()
    return Clips(selection, grain, clip_rows(selection, grain, limit), totals["total"], summary)


def clips_csv(clips: Clips) -> bytes:
    return as_csv(clips.rows, CSV_COLUMNS[clips.grain])


def clip_list(plays: "pd.DataFrame") -> bytes:
    """The rows of `similar_plays` as a CSV file."""
    return as_csv(records(plays), COLUMNS)


def _outcome(grain: Grain, total: int, points: int | None, **counts: Any) -> str:
    if not total:
        return f"No {grain} fit this description."
    found = counted(total, grain.removesuffix("s"))
    if points is None:
        return f"{found}."
    scored = counted(points, "point")
    if grain == "actions":
        return f"{found}, followed by {scored} in {counted(counts['possessions'], 'possession')}."
    if grain == "possessions":
        return f"{found}, {scored}."
    misses = counts["fouled"]
    fouled = f", {counted(misses, 'fouled miss', 'fouled misses')}" if misses else ""
    expected = "" if counts["expected"] is None else f" ({counts['expected']:,.1f} expected)"
    return (
        f"{found}, {counts['tracked']:,} tracked: {counts['made']:,} of "
        f"{total - misses:,} made{fouled}, {scored}{expected}."
    )


def _coverage(selection: Selection, grain: Grain) -> str:
    if selection.tracked_share is None:
        return ""
    asked = selection.asked
    needs_tracking = (
        grain == "actions"
        or any(declared.of == "actions" for declared, _ in asked.given())
        or {asked.passer, asked.defender, asked.style, asked.off_the_pass} != {None}
    )
    ending = ", and only tracked play can fit this description." if needs_tracking else "."
    return f"Tracking covers {selection.tracked_share:.0%} of the playing time{ending}"
