"""How a shot is marked: the colour of its quality, its verdict, and its dot on a chart."""

from bisect import bisect_left
from collections.abc import Sequence
from html import escape

import numpy as np
from markupsafe import Markup

from nba_shots_dag.answers.shots import Shot, result
from nba_shots_dag.basketball.court import Court
from nba_shots_dag.explorer.address import escaped

# Expected points. Blue to red through a grey that still shows on the floor; 1.1 is about average.
QUALITY_SCALE = {0.7: "#1f5fa8", 0.9: "#5b9bd0", 1.1: "#aeb0b3", 1.3: "#ee8445", 1.5: "#c1272d"}
UNSCORED = "#7b8594"

_POINTS = np.linspace(min(QUALITY_SCALE), max(QUALITY_SCALE), 41).tolist()
_CHANNELS = np.array([list(bytes.fromhex(colour[1:])) for colour in QUALITY_SCALE.values()]).T
_BLENDED = np.column_stack([np.interp(_POINTS, list(QUALITY_SCALE), each) for each in _CHANNELS])
_STEPS = ["#" + bytes(colour).hex() for colour in _BLENDED.round().astype(np.uint8)]


def quality_colour(expected_points: float | None) -> str:
    if expected_points is None:
        return UNSCORED
    return _STEPS[min(bisect_left(_POINTS, expected_points), len(_STEPS) - 1)]


def verdict(shot: Shot) -> str:
    """Such as Blocked 2, or Made 3 and fouled."""
    outcome, *more = result(shot).capitalize().split()
    return " ".join([outcome, str(shot["points"]), *more])


def dots(attempts: Sequence[Shot], court: Court) -> Markup:
    """A link for each shot with a tracked spot. A template is too slow for a team's season."""
    placed = [s for s in attempts if s["status"] == "ok" and None not in (s["x_ft"], s["y_ft"])]
    radius_ft = 0.62 if len(placed) < 400 else 0.45 if len(placed) < 1500 else 0.33
    return Markup("\n".join(_dot(shot, radius_ft, court.mid_court_x_ft) for shot in placed))


def _dot(shot: Shot, radius_ft: float, mid_court_x_ft: float) -> str:
    expected = shot["full_expected_points"]
    tip = f"{shot['shooter']} against {shot['opponent']}, {shot['date']}\n{verdict(shot)}"
    tip += "" if expected is None else f" · {expected:.2f} expected points"
    tip += f"\nDoubted: {'; '.join(shot['doubts'])}" if shot["doubts"] else ""
    look = ("made" if shot["made"] else "missed") + (" doubted" if shot["doubts"] else "")
    x_ft = min(shot["x_ft"], mid_court_x_ft)  # A heave is drawn on the mid-court line.
    name = escaped(shot["shot"])
    return (
        f'<a href="/shot/{name}" aria-label="{escape(tip)}" tabindex="-1">'
        f'<circle class="{look}" cx="{x_ft:.2f}" cy="{shot["y_ft"]:.2f}" r="{radius_ft}" '
        f'color="{quality_colour(expected)}"/></a>'
    )
