"""The NBA's play-by-play v2: one row an event, with codes and the ids of up to three players."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.basketball.events import Event
from nba_shots_dag.sources.files.columns import as_ids
from nba_shots_dag.sources.nba import play_by_play_cells as cells
from nba_shots_dag.sources.nba.action_types import ACTION_TYPES

COLUMNS = (
    "EVENTNUM", "EVENTMSGTYPE", "EVENTMSGACTIONTYPE", "PCTIMESTRING", "HOMEDESCRIPTION",
    "VISITORDESCRIPTION", "PLAYER1_ID", "PLAYER1_NAME", "PLAYER1_TEAM_ID", "PLAYER2_ID",
    "PLAYER2_TEAM_ID", "PLAYER3_ID",
)  # fmt: skip
OPTIONAL_COLUMNS = ("PLAYER3_TEAM_ID", "SCORE")

_MADE_SHOT = 1
KINDS = {
    1: "shot", 2: "shot", 3: "free_throw", 4: "rebound", 5: "turnover", 6: "foul", 7: "violation",
    8: "substitution", 9: "timeout", 10: "jump_ball", 11: "ejection", 12: "period_start",
    13: "period_end",
}  # fmt: skip
_FOULS: dict[int | None, str] = {
    2: "shooting", 29: "shooting", 3: "loose_ball", 4: "offensive", 26: "offensive",
    5: "away_from_play", 6: "away_from_play", 9: "clear_path", 10: "double", 14: "flagrant",
    15: "flagrant", 31: "transition_take",
    **dict.fromkeys([11, 12, 13, 16, 17, 18, 19, 25, 30], "technical"),
}  # fmt: skip
# The visitors come first. Spreadsheets turn early scores into dates, which are passed over.
_SCORE = re.compile(r"([0-9]{1,3}) - ([0-9]{1,3})")


def read_events(path: Path, rows: pd.DataFrame) -> dict[int, Event]:
    """The events by their place in the file."""
    types = as_ids(path, rows["EVENTMSGTYPE"]).tolist()
    kinds = [KINDS.get(code, "other") for code in types]
    codes = cells.ids(path, rows, "EVENTMSGACTIONTYPE")
    players = [cells.ids(path, rows, f"PLAYER{n}_ID") for n in (1, 2, 3)]
    teams = [cells.ids(path, rows, f"PLAYER{n}_TEAM_ID") for n in (1, 2, 3)]
    home, away, names, scores = (
        cells.texts(rows, name)
        for name in ("HOMEDESCRIPTION", "VISITORDESCRIPTION", "PLAYER1_NAME", "SCORE")
    )
    words = [f"{ours} {theirs}".strip() for ours, theirs in zip(home, away, strict=True)]
    for name, column, expected in (
        ("PLAYER1_ID", players[0], "the shooter's id"),
        ("PLAYER1_TEAM_ID", teams[0], "the id of the shooter's team"),
        ("the description", words, "the scorer's description of the shot"),
    ):
        cells.require_on_shots(path, rows, kinds, name, column, expected)

    team_ids = set(teams[0])
    # Only a make is sure to be described on its own team's side alone.
    at_home = {teams[0][i]: bool(home[i]) for i, code in enumerate(types) if code == _MADE_SHOT}
    events = {}
    when = cells.times(path, rows, "EVENTNUM", "PCTIMESTRING")
    for i, (place, kind) in enumerate(zip(rows.index.tolist(), kinds, strict=True)):
        player, team = cells.actor(players[0][i], teams[0][i], team_ids)
        fields: dict[str, Any] = {"other_player_id": players[1][i], "other_team_id": teams[1][i]}
        if kind == "shot":
            fields["made"] = types[i] == _MADE_SHOT
            fields["points"] = cells.shot_points(words[i])
            fields["action_type"] = ACTION_TYPES.get(codes[i] or 0)
            if players[1][i]:
                fields["detail"] = "assisted"
            elif players[2][i]:
                fields["detail"] = "blocked"
                fields["other_player_id"], fields["other_team_id"] = players[2][i], teams[2][i]
        elif kind == "free_throw":
            fields |= cells.free_throw(words[i], has_score=bool(scores[i]))
        elif kind == "foul":
            fields["detail"] = _FOULS.get(codes[i], "personal")
        elif kind == "rebound" and codes[i] and not player:
            fields["detail"] = "dead_ball"
        elif kind == "turnover" and players[1][i]:
            fields["detail"] = "stolen"
        elif kind == "jump_ball":
            tipped_to = cells.actor(players[2][i], teams[2][i], team_ids)
            fields["tipped_to_id"], fields["tipped_to_team_id"] = tipped_to
        if scores[i] and (score := _SCORE.fullmatch(scores[i])):
            fields["away_score"], fields["home_score"] = int(score[1]), int(score[2])
        events[place] = Event(
            *when[i],
            kind,
            team_id=team,
            at_home=at_home.get(team),
            player_id=None if kind == "other" else player,
            player_name=names[i] or None,
            description=words[i] or None,
            **fields,
        )
    return events
