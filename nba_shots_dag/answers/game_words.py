"""A game's result and the parts of its gap in a coach's words, for the page and the terminal."""

import math
from statistics import NormalDist
from typing import Any

from nba_shots_dag.answers.game_score import Row, in_tenths
from nba_shots_dag.reports.text import short_names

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
    # Reckoned from the box score, so it can be a possession or two off the list of them.
    "possessions": ("Extra possessions", "about {possessions}", {"show": "possessions"}),
    "unlogged": ("Points not in the log", "", {}),
}
# A team that would win less often than this was not clearly the better.
_CLEARLY = 0.6
NIGHTS_IN_10 = 8
MOST_USED_LINE_UPS = 3


def score_of(team: Row) -> int:
    """Without play-by-play, only the points from the field are known."""
    return team["field_points"] if team["points"] is None else team["points"]


def verdict(away: Row, home: Row) -> str:
    """Who won, and whether the shots say that they should have."""
    loser, winner = sorted((away, home), key=score_of)
    lead = score_of(winner) - score_of(loser)
    if winner["points"] is None:
        ahead = f"{winner['name']} scored {lead} more" if lead else "the teams were level"
        return f"The true score is unknown. From the field, {ahead}."
    result = f"{winner['name']} won by {lead}." if lead else "The teams were level."
    if winner["win_chance"] is None:
        return result
    better = max(away, home, key=lambda team: team["win_chance"])
    # The chance is too rough for more digits, or ever to be certain.
    times = min(round(10 * better["win_chance"]), 9)
    if better["win_chance"] < _CLEARLY:
        opening = "On the shots taken it was a toss-up:"
    else:
        opening = "The shots agree:" if better is winner and lead else "The shots say otherwise:"
    low, high = usual_range(better["deserved_margin"], better["margin_sd"])
    return (
        f"{result} {opening} with typical shooters, {better['team']} win about {times} times "
        f"in 10, and mostly finish between {_standing(low)} and {_standing(high)}."
    )


def usual_range(mean: float, sd: float) -> tuple[int, int]:
    """Where a score or a margin falls on `NIGHTS_IN_10` nights in 10."""
    reach = sd * NormalDist().inv_cdf(0.5 + NIGHTS_IN_10 / 20)
    return round(mean - reach), round(mean + reach)


def margin_heights(team: Row) -> dict[int, float]:
    """How often each of a team's margins would come up, as a share of the likeliest."""
    mean, sd = team["deserved_margin"], team["margin_sd"]
    margins = range(round(mean - 3 * sd), round(mean + 3 * sd) + 1)
    return {margin: math.exp(-(((margin - mean) / sd) ** 2) / 2) for margin in margins}


def telling_line_ups(line_ups: list[Row]) -> list[Row]:
    """The most used, and the best and the worst of the others, in order of their margin."""
    shown = line_ups[:MOST_USED_LINE_UPS]
    others = sorted(line_ups[MOST_USED_LINE_UPS:], key=lambda five: five["margin"])
    return sorted(shown + others[:1] + others[1:][-1:], key=lambda five: -five["margin"])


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


def surnames(team: Row) -> dict[int, str]:
    """The short name of everyone who played for a team, by his id."""
    names = {player["player_id"]: player["player"] for player in team["players"]}
    for five in team["line_ups"]:
        names.update(zip(five["player_ids"], five["players"], strict=True))
    return short_names(names)


def _standing(margin: int) -> str:
    return f"{abs(margin)} {'up' if margin > 0 else 'down'}" if margin else "level"


def _derived(team: Row) -> dict[str, Any]:
    counts = {key: value or 0 for key, value in team.items()}
    return counts | {
        "worth": counts["expected_field_points"] / max(counts["attempts"], 1),
        "player_rebounds": counts["offensive_rebounds"] - counts["team_rebounds"],
        "possessions": sum(counts[key] for key in ("attempts", "trips", "turnovers"))
        - counts["offensive_rebounds"],
    }
