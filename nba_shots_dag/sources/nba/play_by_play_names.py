"""The players whom v3 names only in a description: who came on, assisted, jumped or got the tip."""

import re
import unicodedata
from collections import defaultdict
from itertools import groupby, takewhile

from nba_shots_dag.basketball.events import Event

_ASSIST = re.compile(r"\(([^()]{1,60}) [0-9]+ AST\)", re.IGNORECASE)
_SUBSTITUTION = re.compile(r"SUB: (.{1,60}?) FOR (.+)")
_JUMP_BALL = re.compile(r" vs\. ([^:]{1,60}): Tip to (.+)")
_Player = tuple[int | None, int | None]  # His id and his team's.


class _Roster:
    """The players with a row of their own, by the ways in which their names are written."""

    def __init__(self, log: list[Event]) -> None:
        self._players: dict[str, set[_Player]] = defaultdict(set)
        for event in log:
            if event.player_id and event.team_id:
                name = event.player_name or ""
                leaving = _SUBSTITUTION.match(event.description or "")
                for spelling in (name, name.partition(" ")[2], leaving[2] if leaving else name):
                    self._players[_plain(spelling)].add((event.player_id, event.team_id))

    def called(self, name: str, team_id: int | None = None) -> set[_Player]:
        """Marc Morris is also looked for as M. Morris, and then as Morris."""
        spellings = (name, name[0] + name.partition(" ")[2], name.partition(" ")[2])
        found = (
            {player for player in self._players[_plain(spelling)] if team_id in (None, player[1])}
            for spelling in spellings
            if _plain(spelling)
        )
        return next(filter(None, found), set())


def name_other_players(log: list[Event]) -> list[Event]:
    """Add their ids, where the name, or else who is on the floor, leaves no doubt."""
    roster = _Roster(log)
    periods = groupby(log, lambda event: event.period)
    return [event for _, events in periods for event in _name_period(list(events), roster)]


def _name_period(events: list[Event], roster: _Roster) -> list[Event]:
    named = []
    playing: set[_Player] = set()
    for place, event in enumerate(events):
        words, team_id = event.description or "", event.team_id
        actor = (event.player_id, team_id)
        other: _Player = (event.other_player_id, event.other_team_id)
        tipped_to: _Player = (None, None)
        if event.kind == "substitution" and (names := _SUBSTITUTION.match(words)):
            on_bench = roster.called(names[1], team_id) - {actor}
            still_to_play = {(e.player_id, e.team_id) for e in events[place:] if len(on_bench) > 1}
            other = _one_of(on_bench, on_bench - playing, (on_bench - playing) & still_to_play)
        elif event.detail == "assisted" and (names := _ASSIST.search(words)):
            team_mates = roster.called(names[1], team_id) - {actor}
            other = _one_of(team_mates, team_mates & playing)
        elif event.kind == "jump_ball" and (names := _JUMP_BALL.search(words)):
            other = _one_of({p for p in roster.called(names[1]) if p[1] != team_id})
            tipped_to = _one_of(roster.called(names[2]), roster.called(names[2]) & playing)
        elif event.detail == "shooting":
            other = _next_free_throw_taker(events, place)
        playing |= {actor, other}
        if event.kind == "substitution":
            playing.remove(actor)
        named.append(
            event._replace(
                other_player_id=other[0],
                other_team_id=other[1],
                tipped_to_id=tipped_to[0],
                tipped_to_team_id=tipped_to[1],
            )
        )
    return named


def _one_of(*narrowing: set[_Player]) -> _Player:
    """The player of the first set that has only one."""
    return next(
        (player for players in narrowing if len(players) == 1 for player in players), (None, None)
    )


def _next_free_throw_taker(events: list[Event], foul: int) -> _Player:
    """Nothing names the player who was fouled, so that is whoever takes the next free throw."""
    stoppage = takewhile(lambda e: e.logged_clock == events[foul].logged_clock, events[foul:])
    throws = (e for e in stoppage if e.kind == "free_throw" and e.detail != "technical")
    return next(((throw.player_id, throw.team_id) for throw in throws), (None, None))


def _plain(name: str) -> str:
    """Descriptions write Vučević as Vucevic."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name))).casefold()
