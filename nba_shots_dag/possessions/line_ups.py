"""Who is on the floor at each event of a period.

The play-by-play logs substitutions during a period and none between periods, so a period's
starters are worked out from what they do in it.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nba_shots_dag.basketball.events import Event
from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking

# A player on the bench can be named in these.
_FROM_THE_BENCH = ("ejection", "timeout", "other")


@dataclass(frozen=True)
class LineUps:
    """One team's players through one period."""

    at: list[tuple[int, ...]]
    """The ids, rising, of those known to be on the floor at each event."""
    guessed: bool
    """Whether a starter who does nothing was taken to have stayed on from the period before."""


def line_ups(
    events: Sequence[Event], team_id: int, ended_last: Collection[int], tracking: Tracking | None
) -> LineUps:
    """`ended_last` are the team's players at the end of the period before."""
    if tracking:
        events = _with_substitutes_named(events, team_id, tracking)
    substitutions = [e for e in events if e.kind == "substitution" and e.team_id == team_id]
    starts: dict[int | None, bool] = {}
    for event in substitutions:
        starts.setdefault(event.player_id, True)
        starts.setdefault(event.other_player_id, False)
    plays = Counter(_players_in(events, team_id))
    starters = [player for player, started in starts.items() if player and started]
    starters += [player for player, _ in plays.most_common() if player not in starts]

    guessed = False
    if (missing := PLAYERS_A_SIDE - len(starters)) > 0:
        named = {*starts, *plays}
        seen = _tracked_players(tracking, team_id, events[0].period) if tracking else []
        unnamed = [player for player in seen if player not in named][:missing]
        stayed = [player for player in ended_last if player not in named]
        guessed = not unnamed and len(stayed) == missing
        starters += stayed if guessed else unnamed

    floor = tuple(sorted(starters))
    at = []
    for event in events:
        if event.kind == "substitution" and event.team_id == team_id:
            after = {*floor, event.other_player_id} - {event.player_id}
            floor = tuple(sorted(player for player in after if player))
        at.append(floor)
    return LineUps(at, guessed)


def _players_in(events: Sequence[Event], team_id: int) -> Iterator[int]:
    """A player's id for each time that he is named in a play."""
    for event in events:
        if event.kind in _FROM_THE_BENCH or (event.kind, event.detail) == ("foul", "technical"):
            continue
        if event.team_id == team_id and event.player_id:
            yield event.player_id
        if event.other_team_id == team_id and event.other_player_id:
            yield event.other_player_id
        if event.tipped_to_team_id == team_id and event.tipped_to_id:
            yield event.tipped_to_id


def _with_substitutes_named(
    events: Sequence[Event], team_id: int, tracking: Tracking
) -> list[Event]:
    """v3 has no id for a substitute who does nothing all game. He is the new man in the frames."""
    named = list(events)
    for place, event in enumerate(events):
        if event.kind == "substitution" and event.team_id == team_id and not event.other_player_id:
            known = set(_players_in(named, team_id))
            known.update(_tracked_players(tracking, team_id, event.period, event.logged_clock + 1))
            seen = _tracked_players(tracking, team_id, event.period)
            substitute = next((player for player in seen if player not in known), None)
            named[place] = event._replace(other_player_id=substitute, other_team_id=team_id)
    return named


def _tracked_players(
    tracking: Tracking, team_id: int, period: int, until_clock: float = 0
) -> list[int]:
    """The team's players in the period up to `until_clock`, the most seen first."""
    frames = (tracking.period == period) & (tracking.game_clock >= until_clock)
    sides = tracking.player_ids[frames].reshape(-1, 2, PLAYERS_A_SIDE)
    players = sides[:, int(team_id == tracking.away.team_id)]
    ids, counts = np.unique(players[players > 0], return_counts=True)
    return list(ids[np.argsort(-counts, kind="stable")].tolist())
