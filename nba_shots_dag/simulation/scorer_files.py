"""The scorer's events as files: play-by-play in the v2 or v3 layout, and the shot chart."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nba_shots_dag.atomic import replacing
from nba_shots_dag.simulation.players import Player
from nba_shots_dag.simulation.recording import Recording
from nba_shots_dag.simulation.scorer import PERIOD_END, PERIOD_START, Event

V2_COLUMNS = (
    "GAME_ID", "EVENTNUM", "EVENTMSGTYPE", "EVENTMSGACTIONTYPE", "PERIOD", "PCTIMESTRING",
    "HOMEDESCRIPTION", "NEUTRALDESCRIPTION", "VISITORDESCRIPTION", "SCORE", "SCOREMARGIN",
    *(
        column.format(n)
        for n in (1, 2, 3)
        for column in ("PERSON{}TYPE", "PLAYER{}_ID", "PLAYER{}_NAME", "PLAYER{}_TEAM_ID",
                       "PLAYER{}_TEAM_ABBREVIATION")
    ),
)  # fmt: skip
SHOT_CHART_COLUMNS = (
    "GRID_TYPE", "GAME_ID", "GAME_EVENT_ID", "PLAYER_ID", "PLAYER_NAME", "TEAM_ID", "TEAM_NAME",
    "PERIOD", "MINUTES_REMAINING", "SECONDS_REMAINING", "EVENT_TYPE", "ACTION_TYPE", "SHOT_TYPE",
    "SHOT_DISTANCE", "LOC_X", "LOC_Y", "SHOT_ATTEMPTED_FLAG", "SHOT_MADE_FLAG", "GAME_DATE",
    "HTM", "VTM",
)  # fmt: skip
CHARTING_ERROR_FT = 2.0
# PERSON1TYPE for the home side. The visitors' is one more.
HOME_TEAM, HOME_PLAYER = 2, 4


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])


def write_v2(folder: Path, recording: Recording) -> None:
    """A CSV file, as the public mirror has them."""
    rows = (_v2_row(recording, event) for event in recording.game.scorer.events)
    write_csv(folder / f"{recording.game_id}.csv", V2_COLUMNS, rows)


def write_v3(folder: Path, recording: Recording) -> None:
    """A response of stats.nba.com."""
    rows = (row for event in recording.game.scorer.events for row in _v3_rows(recording, event))
    actions = [row | {"actionId": number} for number, row in enumerate(rows, start=1)]
    with replacing(folder / f"{recording.game_id}.json") as scratch:
        scratch.write_text(json.dumps({"game": {"gameId": recording.game_id, "actions": actions}}))


PLAY_BY_PLAY_WRITERS = {"v2": write_v2, "v3": write_v3}


def shot_chart(recording: Recording, rng: np.random.Generator) -> Iterator[Sequence[Any]]:
    """Spots are entered by eye, and game ids have lost their leading zeros."""
    home, visitor = recording.game.teams
    for event in recording.game.scorer.events:
        if shot := event.shot:
            shooter, team = shot.shooter, shot.shooter.team
            spot = shot.spot + complex(*rng.normal(0, CHARTING_ERROR_FT, 2))
            yield (
                "Shot Chart Detail", int(recording.game_id), event.number, shooter.player_id,
                team.player_name(shooter.number), team.team_id, team.name, event.period,
                *divmod(event.clock, 60), event.kind.name, event.kind.subtype,
                f"{shot.points}PT Field Goal", int(abs(spot)), round(-10 * spot.imag),
                round(10 * spot.real), 1, int(shot.made), f"{recording.date:%Y%m%d}",
                home.abbreviation, visitor.abbreviation,
            )  # fmt: skip


def _shows_score(event: Event) -> bool:
    return event.points > 0 or event.kind in (PERIOD_START, PERIOD_END)


def _v2_row(recording: Recording, event: Event) -> list[Any]:
    home, away = event.score
    texts = (event.reply, "", event.text) if event.side else (event.text, "", event.reply)
    score = (f"{away} - {home}", home - away or "TIE") if _shows_score(event) else ("", "")
    people = [_v2_person(player) for player in (*event.players, None, None, None)[:3]]
    if event.side is not None and not event.players:
        # A team stands where a player would, and has no team of its own.
        people[0] = HOME_TEAM + event.side, recording.game.teams[event.side].team_id, "", "", ""
    return [
        recording.game_id, event.number, event.kind.number, event.kind.code, event.period,
        "{}:{:02}".format(*divmod(event.clock, 60)), *texts, *score,
        *(cell for person in people for cell in person),
    ]  # fmt: skip


def _v2_person(player: Player | None) -> tuple[Any, ...]:
    if not player:
        return 0, 0, "", "", ""
    team, name = player.team, player.team.player_name(player.number)
    team_id = float(team.team_id)  # As in the mirror's files.
    return HOME_PLAYER + player.side, player.player_id, name, team_id, team.abbreviation


def _v3_rows(recording: Recording, event: Event) -> Iterator[dict[str, Any]]:
    """v3 names one person a row. A block or a steal is a second row, under the same number."""
    home, away = map(str, event.score) if _shows_score(event) else ("", "")
    row = {
        "actionNumber": event.number,
        "clock": "PT{:02}M{:02}.00S".format(*divmod(event.clock, 60)),
        "period": event.period,
        **_v3_person(event.players[0] if event.players else None),
        "shotResult": event.kind.name.removesuffix(" Shot") if event.shot else "",
        "isFieldGoal": int(bool(event.shot)),
        "scoreHome": home,
        "scoreAway": away,
        "description": event.text or f"{event.kind.subtype.title()} of Period {event.period}",
        "actionType": event.kind.name,
        "subType": event.kind.subtype,
        "shotValue": event.shot.points if event.shot else 0,
    }
    if event.side is not None and not event.players:
        row |= {"personId": recording.game.teams[event.side].team_id, "location": "hv"[event.side]}
    yield row
    if event.reply:
        blank = {"shotResult": "", "isFieldGoal": 0, "actionType": "", "subType": ""}
        yield row | _v3_person(event.players[-1]) | blank | {"description": event.reply}


def _v3_person(player: Player | None) -> dict[str, Any]:
    columns = "teamId", "teamTricode", "personId", "playerName", "playerNameI", "location"
    values: tuple[Any, ...] = 0, "", 0, "", "", ""
    if player:
        team = player.team
        first, last = team.first_names[player.number], team.last_names[player.number]
        names = last, f"{first[0]}. {last}"
        values = team.team_id, team.abbreviation, player.player_id, *names, "hv"[player.side]
    return dict(zip(columns, values, strict=True))
