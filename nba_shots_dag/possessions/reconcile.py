"""A game's possessions from its events, with the reasons to doubt them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import Competition
from nba_shots_dag.basketball.events import Event, from_frame, points_of, score_doubts
from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking
from nba_shots_dag.possessions.boundaries import as_given, split_period
from nba_shots_dag.possessions.coverage import as_tracked, tracked_seconds
from nba_shots_dag.possessions.line_ups import line_ups
from nba_shots_dag.warehouse.schema import Column
from nba_shots_dag.warehouse.tables.possessions import POSSESSIONS

TRANSITION_S = 7.0
# As in pbpstats: with no more time than this, a team that does not score never had a chance to.
LAST_GASP_S = 2.0
_NUMPY_TYPES = {"INTEGER": np.int64, "BIGINT": np.int64, "DOUBLE": float, "BOOLEAN": bool}


@dataclass(frozen=True)
class Possessions:
    rows: pd.DataFrame
    """The rows of the `possessions` table."""
    of_events: np.ndarray
    """Each event's possession_id; 0 in a period where nothing shows who had the ball."""
    doubts: list[str]
    home_points: int | None
    away_points: int | None

    def with_ids(self, events: pd.DataFrame) -> pd.DataFrame:
        """The rows of the `events` table: the events that were reconciled, with possession_id."""
        return events.assign(
            possession_id=pd.arrays.IntegerArray(self.of_events, self.of_events == 0)
        )


def reconcile(
    events: pd.DataFrame,
    competition: Competition,
    tracking: Tracking | None = None,
    given: pd.DataFrame | None = None,
) -> Possessions:
    """The possessions of the whole game. `tracking` adds starters who do nothing, and shares.

    `given` are a provider's own possessions, in order, which share out all the events: `period`,
    `team_id`, `last_event_id` and `ended_by`.
    """
    game_id = events["game_id"].iloc[0]
    return reconcile_log(game_id, from_frame(events), competition, tracking, given)


def reconcile_log(
    game_id: str,
    log: Sequence[Event],
    competition: Competition,
    tracking: Tracking | None = None,
    given: pd.DataFrame | None = None,
) -> Possessions:
    """`reconcile`, for events that are still tuples."""
    doubts = score_doubts(log, competition)
    shots = Counter(event.team_id for event in log if event.kind == "shot" and event.team_id)
    if len(shots) != 2:
        doubts.append(f"the number of teams with shots is {len(shots)}")
    teams = [team_id for team_id, _ in shots.most_common(2)]
    rows: list[dict[str, Any]] = []
    of_events = np.zeros(len(log), np.int64)
    if len(teams) == 2:
        for places, row in _possessions(log, teams, competition, tracking, given, doubts):
            rows.append({"game_id": game_id, "possession_id": len(rows) + 1, **row})
            of_events[places] = len(rows)

    if unknown := sum(row["ended_by"] == "unknown" for row in rows):
        doubts.append(f"the play-by-play does not say how {unknown} of the possessions ended")
    if broken := [
        row["period"] for row in rows if not is_whole(row["attackers"], row["defenders"])
    ]:
        doubts.append(f"line-ups are not whole in period {', '.join(map(str, sorted({*broken})))}")

    tracked = as_tracked(rows, tracking)
    columns = {
        column.name: tracked[column.name] if column.name in tracked else _values(rows, column)
        for column in POSSESSIONS.columns
    }
    points = points_of(log, at_home=True), points_of(log, at_home=False)
    return Possessions(pd.DataFrame(columns, copy=False), of_events, doubts, *points)


def _values(rows: list[dict[str, Any]], column: Column) -> np.ndarray:
    """Typed as the table declares, even with no rows."""
    return np.fromiter((row[column.name] for row in rows), _NUMPY_TYPES.get(column.type, object))


def is_whole(attackers: Sequence[int], defenders: Sequence[int]) -> bool:
    return len(attackers) == len(defenders) == PLAYERS_A_SIDE


def tracked_share(tracking: Tracking) -> float:
    """The share of the game's seconds that have a frame, with or without a play-by-play."""
    competition = tracking.competition
    periods = range(1, tracking.period.max(initial=competition.periods) + 1)
    return len(tracked_seconds(tracking)) / sum(map(competition.length_of, periods))


def _possessions(
    log: Sequence[Event],
    teams: list[int],
    competition: Competition,
    tracking: Tracking | None,
    given: pd.DataFrame | None,
    doubts: list[str],
) -> Iterator[tuple[slice, dict[str, Any]]]:
    """Each possession's places in `log`, and its row."""
    opponents = dict(zip(teams, reversed(teams), strict=True))
    score = dict.fromkeys(teams, 0)
    ended_last: dict[int, tuple[int, ...]] = dict.fromkeys(teams, ())
    offset = 0
    for period, group in groupby(log, lambda event: event.period):
        events = list(group)
        floors = {team: line_ups(events, team, ended_last[team], tracking) for team in teams}
        ended_last = {team: floor.at[-1] for team, floor in floors.items()}
        if any(floor.guessed for floor in floors.values()):
            doubts.append(f"a starter of period {period} is assumed to have stayed on the floor")

        starts = (event.logged_clock for event in events if event.kind == "period_start")
        start_clock = max(next(starts, competition.length_of(period)), events[0].logged_clock)
        first, started_by = 0, "period_start"
        spells = split_period(events, opponents) if given is None else as_given(events, given)
        for spell in spells:
            own = events[first : spell.last + 1]
            team, opponent = spell.team_id, opponents[spell.team_id]
            end_clock = events[spell.last].logged_clock
            before = score.copy()
            for event in own:
                if event.made and event.team_id in score:
                    score[event.team_id] += event.points_scored
            points = score[team] - before[team]
            last_play = first + _last_play(own)
            row = {
                "period": period,
                "team_id": team,
                "opponent_id": opponent,
                "start_clock": start_clock,
                "end_clock": end_clock,
                "points": points,
                "opponent_points": score[opponent] - before[opponent],
                "started_by": started_by,
                "ended_by": spell.ended_by,
                "transition": _is_transition(own, started_by, start_clock),
                "margin": before[team] - before[opponent],
                "attackers": list(floors[team].at[last_play]),
                "defenders": list(floors[opponent].at[last_play]),
                "counted": start_clock > LAST_GASP_S
                or any(event.made or event.kind == "free_throw" for event in own),
            }
            yield slice(offset + first, offset + spell.last + 1), row
            first, start_clock, started_by = spell.last + 1, end_clock, spell.ended_by
        offset += len(events)


def _last_play(events: Sequence[Event]) -> int:
    """The place of the last event with a live ball, whose ten players answer for the possession.

    For free throws that is the foul, so a substitute who comes on between them is not charged.
    """
    for place in reversed(range(len(events))):
        event = events[place]
        if event.kind in ("shot", "turnover", "jump_ball", "period_end") or (
            event.kind == "foul" and event.detail != "technical"
        ):
            return place
    return len(events) - 1


def _is_transition(events: Sequence[Event], started_by: str, start_clock: float) -> bool:
    """Whether play ran on from the last possession to a quick shot, shooting foul or turnover."""
    if started_by not in ("rebound", "steal", "made_shot", "free_throw"):
        return False
    for event in events:
        if event.kind in ("shot", "turnover") or event.detail in ("shooting", "offensive"):
            return start_clock - event.logged_clock <= TRANSITION_S
        if event.kind in ("timeout", "foul", "substitution", "violation", "jump_ball"):
            return event.detail in ("clear_path", "transition_take")
    return False
