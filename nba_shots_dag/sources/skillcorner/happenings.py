"""Each record of SkillCorner's Dynamic Events as an `Event`, still without its id and period."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

import numpy as np

from nba_shots_dag.basketball.events import Event
from nba_shots_dag.sources.skillcorner.game import Game
from nba_shots_dag.sources.skillcorner.records import Chance, Foul, Instant, Shot, Span

# Events of one frame come in this order.
_KINDS = ("free_throw", "rebound", "substitution", "shot", "foul", "turnover", "timeout")


class Happening(NamedTuple):
    record: Instant | Span | Chance
    event: Event
    shot: Shot | None = None
    """Its own, or the miss on which this foul was called."""


def happenings_in(game: Game) -> list[Happening]:
    """In the order of the video. The lists are in none, and a rebound's `shotId` can be wrong."""
    kinds = _shots, _fouls, _free_throws, _others, _substitutions
    return sorted(
        (happening for of_kind in kinds for happening in of_kind(game)),
        key=lambda happening: (happening.record.wall_clock, _KINDS.index(happening.event.kind)),
    )


def _event(kind: str, clock: float, team_id: int | None, **facts: Any) -> Event:
    return Event(0, 0, round(clock, 2), kind, team_id=team_id, **facts)


def _shooter(game: Game, player_id: int, team_id: int) -> int | None:
    if game.team_of(player_id) != team_id:
        raise game.refusal(f"player {player_id} shoots for team {team_id}, whose roster lacks him")
    return game.player(player_id)


def _shots(game: Game) -> Iterator[Happening]:
    """As in a box score, a fouled miss is no attempt. A shot is logged when it comes down."""
    for shot in game.events.shots:
        if shot.fouled and not shot.outcome:
            continue
        detail, other_id = None, None
        if shot.assisted and shot.outcome:
            detail, other_id = "assisted", shot.passer_id
        elif shot.blocked:
            detail, other_id = "blocked", shot.blocker_id
        kind = shot.complex_shot_type
        event = _event(
            "shot",
            shot.end_game_clock,
            shot.off_team_id,
            detail=detail,
            player_id=_shooter(game, shot.shooter_id, shot.off_team_id),
            other_player_id=game.player(other_id),
            made=shot.outcome,
            points=3 if shot.three else 2,
            action_type=kind and re.sub("(?<=[a-z])(?=[A-Z])", " ", kind).title(),
        )
        yield Happening(shot, event, shot)


def _foul_detail(foul: Foul) -> str:
    if foul.is_technical:
        return "technical"
    if re.search("flagrant|unsportsman", foul.foul_type, re.IGNORECASE):
        return "flagrant"
    if foul.shooting:
        return "shooting"
    return "offensive" if foul.foul_type == "offensive" else "personal"


def _fouls(game: Game) -> Iterator[Happening]:
    misses = {shot.id: shot for shot in game.events.shots if shot.fouled and not shot.outcome}
    for foul in game.events.fouls:
        miss = misses.get(foul.shot_id or "")
        event = _event(
            "foul",
            foul.game_clock,
            foul.fouler_team_id,
            detail=_foul_detail(foul),
            player_id=game.player(foul.fouler_id),
            other_player_id=game.player(miss.shooter_id if miss else foul.fouled_id),
        )
        yield Happening(foul, event, miss)


def _free_throws(game: Game) -> Iterator[Happening]:
    details = {foul.id: _foul_detail(foul) for foul in game.events.fouls}
    trips = defaultdict(list)
    for throw in sorted(game.events.free_throws, key=lambda throw: -throw.wall_clock):
        trips[throw.foul_id or throw.possession_id, throw.shooter_id].append(throw)
    for trip in trips.values():
        for left, throw in enumerate(trip):
            detail = details.get(throw.foul_id or "")
            event = _event(
                "free_throw",
                throw.game_clock,
                throw.off_team_id,
                detail=detail if detail in ("technical", "flagrant") else None,
                player_id=_shooter(game, throw.shooter_id, throw.off_team_id),
                made=throw.outcome,
                points=1,
                free_throws_left=min(left, 2),
            )
            yield Happening(throw, event)


def _others(game: Game) -> Iterator[Happening]:
    for rebound in game.events.rebounds:
        by = game.player(rebound.rebounder_id)
        yield Happening(
            rebound, _event("rebound", rebound.game_clock, rebound.team_id, player_id=by)
        )
    for turnover in game.events.turnovers:
        event = _event(
            "turnover",
            turnover.game_clock,
            turnover.team_id,
            detail="stolen" if turnover.stealer_id else None,
            player_id=game.player(turnover.turned_over_id),
            other_player_id=game.player(turnover.stealer_id),
        )
        yield Happening(turnover, event)
    for timeout in game.events.timeouts:
        yield Happening(timeout, _event("timeout", timeout.game_clock, timeout.team_id))


def _substitutions(game: Game) -> Iterator[Happening]:
    """None are listed, so they are the changes from one chance's ten players to the next's."""
    chances = sorted(game.events.chances, key=lambda chance: chance.wall_clock)
    possessions = game.events.possessions
    for pair in pairwise(chances):
        if len({possessions[game.place_of(chance.possession_id)].period for chance in pair}) > 1:
            continue
        before, after = ({*chance.off_player_ids, *chance.def_player_ids} for chance in pair)
        clock = np.nan if pair[1].game_clock is None else pair[1].game_clock
        for team in game.teams:
            went, came = (
                [game.player(id_) for id_ in sorted(ids) if game.team_of(id_) == team.team_id]
                for ids in (before - after, after - before)
            )
            for off, on in zip_longest(went, came):
                facts = {"player_id": off, "other_player_id": on}
                yield Happening(pair[1], _event("substitution", clock, team.team_id, **facts))
