"""Where one team's possession ends and the other's begins, from a period's events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from nba_shots_dag.basketball.events import Event

# The free throw of an and-one can be logged a little after its basket.
_SAME_PLAY_S = 3.0


@dataclass
class Spell:
    """One team's turn with the ball. It takes the events since the turn before it ended."""

    team_id: int
    last: int
    """The place among the period's events of the one that ends it."""
    ended_by: str


def split_period(events: Sequence[Event], opponents: Mapping[int, int]) -> list[Spell]:
    """The period's possessions, which alternate and share out all its events.

    Empty if no event shows who had the ball.
    """
    spells: list[Spell] = []
    holder, previous = None, 0
    for place, team_id in _signs_of_the_ball(events, opponents):
        event = events[place]
        if holder is not None and holder != team_id:
            if spells and spells[-1].last == previous and _goes_on(events[previous], event):
                spells.pop()
            elif event.kind in ("rebound", "jump_ball"):
                spells.append(Spell(holder, place, event.kind))
            else:
                spells.append(Spell(holder, place - 1, "unknown"))
        holder, previous = team_id, place
        if ended_by := _ending(event):
            spells.append(Spell(team_id, place, ended_by))
            holder = opponents[team_id]

    if holder is None:
        return []
    if spells and (events[spells[-1].last].logged_clock == 0 and spells[-1].last == previous):
        spells[-1].last = len(events) - 1
    else:
        spells.append(Spell(holder, len(events) - 1, "period_end"))
    return spells


def as_given(events: Sequence[Event], possessions: pd.DataFrame) -> list[Spell]:
    """The period's share of a provider's own `possessions`, as `reconcile` describes them."""
    places = {event.event_id: place for place, event in enumerate(events)}
    own = possessions[possessions["period"] == events[0].period]
    ends = own[["team_id", "last_event_id", "ended_by"]].to_numpy(object).tolist()
    return [Spell(team_id, places[event_id], ended_by) for team_id, event_id, ended_by in ends]


def _signs_of_the_ball(
    events: Sequence[Event], opponents: Mapping[int, int]
) -> list[tuple[int, int]]:
    """The place of each event that shows who has the ball, and that team.

    Scorers give every miss a rebound, even where nobody could play the ball, and a tip can be lost
    with no turnover. So a team rebound or a tip counts only if that team makes the next play.
    """
    signs: list[tuple[int, int]] = []
    for place in reversed(range(len(events))):
        event = events[place]
        team_id = event.tipped_to_team_id if event.kind == "jump_ball" else event.team_id
        if team_id is None or team_id not in opponents or event.detail == "dead_ball":
            continue
        if event.kind == "jump_ball" or (event.kind == "rebound" and event.player_id is None):
            is_sign = signs[-1][1] == team_id if signs else event.logged_clock > 0
        elif event.kind == "free_throw":
            is_sign = event.detail != "technical"
        else:
            is_sign = event.kind in ("shot", "turnover", "rebound")
        if is_sign:
            signs.append((place, team_id))
    return signs[::-1]


def _ending(event: Event) -> str | None:
    """How this event gives the ball away, if it does."""
    if event.kind == "turnover":
        return "steal" if event.detail == "stolen" else "turnover"
    if event.kind == "shot" and event.made:
        return "made_shot"
    # After flagrant and clear-path free throws, which have a detail, the shooters keep the ball.
    if event.kind == "free_throw" and event.made and not event.free_throws_left:
        return None if event.detail else "free_throw"
    return None


def _goes_on(ending: Event, event: Event) -> bool:
    """Whether the team that seemed to give the ball away with `ending` kept it until `event`.

    That is so for an and-one, and after the free throw for a foul away from the play, which scorers
    don't always log as one.
    """
    if event.kind == "jump_ball":
        return False
    return ending.kind == "free_throw" or ending.logged_clock - event.logged_clock <= _SAME_PLAY_S
