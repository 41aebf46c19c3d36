"""The NBA's play-by-play v3: one player's id a row, and the others only by name."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.basketball.events import Event
from nba_shots_dag.sources.nba import play_by_play_cells as cells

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


def read_events(path: Path, rows: pd.DataFrame) -> dict[int, Event]:
    """The events by their place in the file, before `play_by_play_names` adds players."""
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
