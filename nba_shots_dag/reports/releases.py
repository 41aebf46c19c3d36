"""The page that lets a user see for themselves that the releases are the right frames."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT
from nba_shots_dag.reports.court_svg import line_path
from nba_shots_dag.reports.page import write_page
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.release_traces import AROUND_S, DOUBTED, TRACES
from nba_shots_dag.shots.releases import OK

_TOP_FT = 18


def write_release_report(
    path: Path, shots: pd.DataFrame, checks: pd.DataFrame, traces: pd.DataFrame, *, simulated: bool
) -> None:
    """Draws all games' corrected `shots`, with their `release_checks` and `release_traces`."""
    doubted = traces[traces["pick"] == DOUBTED]
    context = {
        "attempts": len(shots),
        "covered": shots["covered"].sum(),
        "found": (shots["status"] == OK).sum(),
        "sound": is_sound(shots).sum(),
        "games": shots["game_id"].nunique(),
        "checks": checks.rename(columns={"shots": "cases"}),
        "doubts": _tally(shots, "doubts"),
        "mends": _tally(shots, "mended"),
        "doubted": doubted.assign(reasons=doubted["doubts"].map("; ".join)),
        "frame": {"seconds": AROUND_S, "top_ft": _TOP_FT, "rim_ft": RIM_HEIGHT_FT},
        "panels": {
            pick: [release_panel(shot) for shot in rows.itertuples()]
            for pick, rows in traces.groupby("pick")
        },
    }
    write_page(path, "releases.html", context, simulated=simulated)


def _tally(shots: pd.DataFrame, column: str) -> pd.DataFrame:
    """How many shots have each text in a column of lists, and how many of those went in."""
    each = shots[[column, "made"]].explode(column).rename(columns={column: "text"})
    counts = each.groupby("text", as_index=False).agg(shots=("made", "size"), made=("made", "sum"))
    return counts.sort_values("shots", ascending=False)


def release_panel(shot: Any) -> dict[str, Any]:
    """The ball's height and distances around one release, as SVG paths in seconds and feet."""
    lines = {}
    for trace in TRACES[1:]:
        points = np.column_stack([shot.time_s, getattr(shot, trace)])
        # A line breaks wherever the tracking lost the ball or the shooter.
        seen = np.ma.clump_unmasked(np.ma.masked_invalid(points[:, 1]))
        lines[trace] = "".join(line_path(points[run]) for run in seen)
    action = "Shot" if pd.isna(shot.action_type) else shot.action_type.removesuffix(" Shot")
    return {"shot": shot, "action": action, "lines": lines}
