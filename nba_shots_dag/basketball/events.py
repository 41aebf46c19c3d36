"""What the scorer logged in one game, in terms that no provider owns.

A game's events travel as a DataFrame in order of play. The warehouse's `events` table describes
its columns. Code that walks through a game takes them as `Event` tuples.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import Competition

KINDS = (
    "shot", "free_throw", "rebound", "turnover", "foul", "violation", "substitution", "timeout",
    "jump_ball", "ejection", "period_start", "period_end", "other",
)  # fmt: skip
DETAILS_OF = {
    "shot": ("assisted", "blocked"),
    "turnover": ("stolen",),
    "rebound": ("dead_ball",),
    "foul": (
        "personal", "shooting", "loose_ball", "offensive", "double", "technical", "flagrant",
        "clear_path", "away_from_play", "transition_take",
    ),
    "free_throw": ("technical", "flagrant", "clear_path"),
}  # fmt: skip
DETAILS = tuple(dict.fromkeys(detail for details in DETAILS_OF.values() for detail in details))


class Event(NamedTuple):
    """None stands for nobody, or for what does not apply to this kind of event."""

    event_id: int
    period: int
    logged_clock: float
    kind: str
    detail: str | None = None
    team_id: int | None = None
    at_home: bool | None = None
    player_id: int | None = None
    player_name: str | None = None
    other_team_id: int | None = None
    other_player_id: int | None = None
    tipped_to_team_id: int | None = None
    tipped_to_id: int | None = None
    made: bool | None = None
    points: int | None = None
    free_throws_left: int | None = None
    home_score: int | None = None
    away_score: int | None = None
    action_type: str | None = None
    description: str | None = None

    @property
    def points_scored(self) -> int:
        return (self.points or 0) if self.made else 0


_DTYPES = (
    dict.fromkeys(Event._fields, "Int64")
    | dict.fromkeys(["kind", "detail", "player_name", "action_type", "description"], "string")
    | dict.fromkeys(["at_home", "made"], "boolean")
    | {"event_id": "int64", "period": "int64", "logged_clock": "float64"}
)


def to_frame(game_id: str, events: Sequence[Event]) -> pd.DataFrame:
    """The table of `events`, which are in order of play."""
    cells = np.array(events, dtype=object).reshape(-1, len(Event._fields))
    columns = {name: pd.array(cells[:, i], _DTYPES[name]) for i, name in enumerate(Event._fields)}
    place = {"game_id": game_id, "sequence": np.arange(1, len(events) + 1)}
    return pd.DataFrame(place | columns, copy=False)


def from_frame(events: pd.DataFrame) -> list[Event]:
    columns = (events[name].to_numpy(object, na_value=None).tolist() for name in Event._fields)
    return list(map(Event._make, zip(*columns, strict=True)))


def points_of(events: Sequence[Event], *, at_home: bool) -> int | None:
    """A side's points, added up from its shots and free throws; None if no side is named."""
    if all(event.at_home is None for event in events):
        return None
    return sum(event.points_scored for event in events if event.made and event.at_home == at_home)


def score_doubts(events: Sequence[Event], competition: Competition) -> list[str]:
    """Why these events may not be the whole game; empty if they add up to its final score."""
    doubts = []
    home, away = points_of(events, at_home=True), points_of(events, at_home=False)
    final = next((event for event in reversed(events) if event.home_score is not None), None)
    if final is None or home is None:
        doubts.append("the play-by-play has no score to check its points against")
    elif (home, away) != (final.home_score, final.away_score):
        logged = f"{final.home_score}-{final.away_score}"
        doubts.append(f"the points add up to {home}-{away}, but the final score is {logged}")
    ended = {e.period for e in events if e.kind == "period_end" or e.logged_clock == 0}
    periods = max(competition.periods, events[-1].period if events else 0)
    if unfinished := [period for period in range(1, periods + 1) if period not in ended]:
        doubts.append(f"the play-by-play lacks the end of period {unfinished[0]}")
    return doubts
