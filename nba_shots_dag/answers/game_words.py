"""A game's result and the parts of its gap in a coach's words, for the page and the terminal."""

from collections import Counter
from typing import Any

from nba_shots_dag.answers.game_score import RANGE, Row, in_tenths

# Each part's title, what stands beside it for a team, and the filters that list its clips.
_PARTS: dict[str, tuple[str, str, dict[str, str]]] = {
    "shot_quality": ("Shot quality", "{worth:.2f} a shot", {}),
    "shot_making": (
        "Shot making",
        "{field_points} from shots worth {expected_field_points:.0f}",
        {},
    ),
    "shooting": ("Shooting", "{field_points} from {attempts} shots", {}),
    "attempts": ("Number of shots", "{attempts}", {}),
    "turnovers": ("Turnovers", "{turnovers}", {"show": "possessions", "ended_by": "turnover"}),
    "rebounds": (
        "Offensive rebounds",
        "{player_rebounds} + {team_rebounds} team",
        {"show": "possessions", "had": "rebound"},
    ),
    "free_throws": (
        "Free throws",
        "{free_throws_made} of {free_throws}",
        {"show": "possessions", "had": "free_throw"},
    ),
    "possessions": ("Extra possessions", "{possessions} used", {"show": "possessions"}),
    "unlogged": ("Points not in the log", "", {}),
}
# A team that would win less often than this was not clearly the better.
_CLEARLY = 0.6


def score_of(team: Row) -> int:
    """Without play-by-play, only the points from the field are known."""
    return team["field_points"] if team["points"] is None else team["points"]


def verdict(away: Row, home: Row) -> str:
    """Who won, and whether the shots say that they should have."""
    loser, winner = sorted((away, home), key=score_of)
    lead = score_of(winner) - score_of(loser)
    if winner["points"] is None:
        result = f"{winner['name']} scored {lead} more from the field."
    else:
        result = f"{winner['name']} won by {lead}."
    result = result if lead else "The teams were level."
    if winner["win_chance"] is None:
        return result
    better = max(away, home, key=lambda team: team["win_chance"])
    times = min(round(100 * better["win_chance"]), 99)
    if better["win_chance"] < _CLEARLY:
        opening = "On the shots taken it was a toss-up:"
    else:
        opening = "The shots agree:" if better is winner and lead else "The shots say otherwise:"
    low, high = better["margin_range"]
    return (
        f"{result} {opening} with typical shooters, {better['team']} come out ahead {times} times "
        f"in 100. On {10 * RANGE:.0f} nights in 10 their margin is between {low:+} and {high:+}."
    )


def gap_rows(away: Row, home: Row) -> list[dict[str, Any]]:
    """Each part's `title`, `counts` for both teams, `filters`, and `points` for the home team."""
    return [
        {
            "title": _PARTS[part][0],
            "counts": [_PARTS[part][1].format_map(_derived(team)) for team in (away, home)],
            "filters": _PARTS[part][2],
            "points": points,
            "edge": f"{(home if points > 0 else away)['team']} +{abs(points)}"
            if points
            else "even",
        }
        for part, points in in_tenths(home["gap"]).items()
    ]


def surnames(names: list[str], line_ups: list[Row]) -> list[str]:
    """`names` without first names, but for those that another of the team's players shares."""
    everyone = {name for five in line_ups for name in five["players"]}
    short = {name: name.partition(" ")[2] or name for name in everyone}
    uses = Counter(short.values())
    return sorted(short[name] if uses[short[name]] == 1 else name for name in names)


def _derived(team: Row) -> dict[str, Any]:
    counts = {key: value or 0 for key, value in team.items()}
    return counts | {
        "worth": counts["expected_field_points"] / max(counts["attempts"], 1),
        "player_rebounds": counts["offensive_rebounds"] - counts["team_rebounds"],
        "possessions": sum(counts[key] for key in ("attempts", "trips", "turnovers"))
        - counts["offensive_rebounds"],
    }
