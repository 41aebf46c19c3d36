"""The NBA's play-by-play v3: one player's id a row, and the others only by name."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.basketball.events import Event
from nba_shots_dag.sources import play_by_play_cells as cells
from nba_shots_dag.sources.tables import require_columns

COLUMNS = (
    "ACTIONNUMBER", "CLOCK", "TEAMID", "PERSONID", "PLAYERNAME", "DESCRIPTION", "ACTIONTYPE",
    "SUBTYPE",
)  # fmt: skip
OPTIONAL_COLUMNS = ("PLAYERNAMEI", "LOCATION", "SCOREHOME", "SCOREAWAY")

_KINDS = {
    "made shot": "shot", "missed shot": "shot", "free throw": "free_throw", "rebound": "rebound",
    "turnover": "turnover", "foul": "foul", "violation": "violation", "timeout": "timeout",
    "substitution": "substitution", "jump ball": "jump_ball", "ejection": "ejection",
}  # fmt: skip
_PERIOD_KINDS = {"start": "period_start", "end": "period_end"}
# The first of these words that a foul's subtype holds decides.
_FOULS = {
    **dict.fromkeys(["tech", "3 second", "taunting", "unsportsmanlike"], "technical"),
    "shooting": "shooting", "loose ball": "loose_ball", "offensive": "offensive",
    "away from play": "away_from_play", "inbound": "away_from_play", "clear path": "clear_path",
    "double": "double", "flagrant": "flagrant", "transition take": "transition_take",
}  # fmt: skip
_BLOCK_OR_STEAL = re.compile(r"\([0-9]+ (BLK|STL)\)", re.IGNORECASE)
_ASSIST = re.compile(r"\(([^()]+) [0-9]+ AST\)", re.IGNORECASE)
_SUBSTITUTION = re.compile(r"SUB: (.{1,60}?) FOR (.+)")
_JUMP_BALL = re.compile(r" vs\. ([^:]{1,60}): Tip to (.+)")


def read_events(path: Path, rows: pd.DataFrame) -> dict[int, Event]:
    """The events by their place in the file, before `name_other_players`."""
    require_columns(path, list(rows), COLUMNS)
    types = [text.lower().strip(" .") for text in cells.texts(rows, "ACTIONTYPE")]
    subtypes, words, sides = (cells.texts(rows, n) for n in ("SUBTYPE", "DESCRIPTION", "LOCATION"))
    names = cells.texts(rows, "PLAYERNAMEI" if "PLAYERNAMEI" in rows else "PLAYERNAME")
    kinds = [
        _PERIOD_KINDS.get(subtype.lower(), "other") if t == "period" else _KINDS.get(t, "other")
        for t, subtype in zip(types, subtypes, strict=True)
    ]
    players, teams = cells.ids(path, rows, "PERSONID"), cells.ids(path, rows, "TEAMID")
    for name, column, expected in (
        ("PERSONID", players, "the shooter's id"),
        ("TEAMID", teams, "the id of the shooter's team"),
        ("DESCRIPTION", words, "the scorer's description of the shot"),
    ):
        cells.require_on_shots(path, rows, kinds, name, column, expected)

    when = cells.times(path, rows, "ACTIONNUMBER", "CLOCK")
    home_scores, away_scores = (cells.ids(path, rows, n) for n in ("SCOREHOME", "SCOREAWAY"))
    team_ids = set(teams)
    at_home = {t: side.lower() == "h" for t, side in zip(teams, sides, strict=True) if t and side}
    # A block or a steal is a row of its own, under the number of the shot or the turnover.
    credits = {
        i for i, kind in enumerate(kinds) if kind == "other" and _BLOCK_OR_STEAL.search(words[i])
    }
    credited = {when[i][0]: i for i in credits}
    events = {}
    for i, (place, kind) in enumerate(zip(rows.index.tolist(), kinds, strict=True)):
        if i in credits:
            continue
        player, team = cells.actor(players[i], teams[i], team_ids)
        subtype = subtypes[i].lower()
        fields: dict[str, Any] = {}
        if kind == "shot":
            fields["made"] = types[i] == "made shot"
            fields["points"] = cells.shot_points(words[i])
            fields["action_type"] = subtypes[i].title()
            fields["detail"] = "assisted" if " AST)" in words[i].upper() else None
        elif kind == "free_throw":
            fields |= cells.free_throw(words[i], has_score=bool(home_scores[i] or away_scores[i]))
        elif kind == "foul":
            fields["detail"] = next((d for w, d in _FOULS.items() if w in subtype), "personal")
        elif kind == "rebound" and subtype == "normal rebound" and not player:
            fields["detail"] = "dead_ball"
        if kind in ("shot", "turnover") and (j := credited.get(when[i][0])) is not None:
            fields["detail"] = "blocked" if kind == "shot" else "stolen"
            fields["other_player_id"], fields["other_team_id"] = players[j], teams[j]
        if home_scores[i] or away_scores[i]:
            fields["home_score"], fields["away_score"] = home_scores[i] or 0, away_scores[i] or 0
        events[place] = Event(
            *when[i],
            kind,
            team_id=team,
            at_home=at_home.get(team) if team else None,
            player_id=None if kind == "other" else player,
            player_name=names[i] or None,
            description=words[i] or None,
            **fields,
        )
    return events


def name_other_players(log: list[Event]) -> list[Event]:
    """Add the ids of the players whom only the description names, where a name leaves no doubt.

    Nothing names the player who was fouled, so that is whoever takes the next free throw.
    """
    roster: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for event in log:
        if event.player_id and event.team_id:
            name = event.player_name or ""
            spellings = [name, name.partition(" ")[2]]
            if leaving := _SUBSTITUTION.match(event.description or ""):
                spellings.append(leaving[2])
            for spelling in spellings:
                roster[_plain(spelling)].add((event.player_id, event.team_id))

    def find(name: str, but: int | None, team_id: int | None = None) -> tuple[int | None, ...]:
        found = [(p, t) for p, t in roster[_plain(name)] if p != but and team_id in (None, t)]
        return found[0] if len(found) == 1 else (None, team_id)

    named = []
    for i, event in enumerate(log):
        words, player, team = event.description or "", event.player_id, event.team_id
        other: tuple[int | None, ...] = (event.other_player_id, event.other_team_id)
        tipped_to: tuple[int | None, ...] = (None, None)
        if (event.detail == "assisted" and (names := _ASSIST.search(words))) or (
            event.kind == "substitution" and (names := _SUBSTITUTION.match(words))
        ):
            other = find(names[1], player, team)
        elif event.kind == "jump_ball" and (names := _JUMP_BALL.search(words)):
            other, tipped_to = find(names[1], player), find(names[2], None)
        elif event.detail == "shooting":
            other = _next_free_throw_taker(log, i)
        named.append(
            event._replace(
                other_player_id=other[0],
                other_team_id=other[1],
                tipped_to_id=tipped_to[0],
                tipped_to_team_id=tipped_to[1],
            )
        )
    return named


def _next_free_throw_taker(log: list[Event], foul: int) -> tuple[int | None, int | None]:
    for i in range(foul, len(log)):
        event = log[i]
        if (event.period, event.logged_clock) != (log[foul].period, log[foul].logged_clock):
            break
        if event.kind == "free_throw" and event.detail != "technical":
            return event.player_id, event.team_id
    return None, None


def _plain(name: str) -> str:
    """Descriptions write Vučević as Vucevic."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name))).casefold()
