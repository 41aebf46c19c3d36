"""What really happened in simulated games, as tables.

Columns that the warehouse also has keep its names, and every time stamp is that of a frame.
`tracked` is false for a possession, touch or action that the cameras missed, wholly or in part.

    attempts        the situation is measured at `release_unix_ms`, where the ball left the hand
    fouled_misses   the same under the foul's `event_id`; the outcome was not drawn from `p_make`
    possessions     clocks are the logged ones; the ten were on the floor for its last play
    touches         an inbound passer has one too
    matchups        `seconds` in the front court with the shot clock running; a trap counts two
    actions         timed when the handler passes the screener or catches a hand-off, else at the
                    start; `player_id` has the ball or takes it, and `partner_id` screens or gives
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import InputError, require_setting
from nba_shots_dag.simulation.aim import Flight
from nba_shots_dag.simulation.outcomes import Shot
from nba_shots_dag.simulation.recording import Recording
from nba_shots_dag.simulation.scorer import Event

Row = dict[str, Any]
_OPTIONAL_IDS = ("passer_id", "assister_id", "from_player_id", "partner_id")


def read_truth(folder: Path, table: str) -> pd.DataFrame:
    """One table of a simulated folder's truth, such as `attempts`, `possessions` or `touches`."""
    require_setting(table in _TABLES, f"table must be one of {', '.join(_TABLES)}")
    path = _path(folder, table)
    if not path.is_file():
        raise InputError(path, "it does not exist", "Give a folder that simulate_league wrote")
    return pd.read_parquet(path)


def true_rows(recording: Recording, source_file: str) -> dict[str, list[Row]]:
    """One game's rows of every table."""
    rows = {
        table: [{"game_id": recording.game_id, **row} for row in rows_of(recording)]
        for table, rows_of in _TABLES.items()
    }
    for row in rows["attempts"]:
        row["source_file"] = source_file
    return rows


def write_truth(folder: Path, games: list[dict[str, list[Row]]]) -> None:
    for table in _TABLES:
        truth = pd.DataFrame([row for game in games for row in game[table]])
        with replacing(_path(folder, table)) as scratch:
            truth.astype({id_: "Int64" for id_ in _OPTIONAL_IDS if id_ in truth}).to_parquet(
                scratch
            )


def _path(folder: Path, table: str) -> Path:
    return folder / "truth" / f"{table}.parquet"


def _attempts(recording: Recording) -> Iterator[Row]:
    events = recording.game.scorer.events
    return _shots(recording, [(event, event.shot) for event in events if event.shot])


def _fouled_misses(recording: Recording) -> Iterator[Row]:
    return _shots(recording, recording.game.fouled_misses)


def _shots(recording: Recording, shots: list[tuple[Event, Shot]]) -> Iterator[Row]:
    game = recording.game
    for event, shot in shots:
        shooter, touch = shot.shooter, shot.touch
        yield {
            "event_id": event.number,
            "period": event.period,
            "release_unix_ms": recording.stamp_ms(shot.step),
            "release_clock": round(recording.game_clock[shot.step], 2),
            "basket": game.floor.steps[shot.step].basket,
            "shooter_id": shooter.player_id,
            "team_id": shooter.team.team_id,
            "opponent_id": shot.defender.team.team_id,
            "defender_id": shot.defender.player_id,
            "kind": shot.kind.name,
            "action_type": event.kind.subtype,
            "x_ft": shot.spot.real,
            "y_ft": shot.spot.imag,
            "shot_distance_ft": abs(shot.spot),
            "closest_defender_ft": shot.closest_defender_ft,
            "shooter_speed_ft_s": shot.shooter_speed_ft_s,
            "skill": shooter.team.skill[shooter.number],
            "p_situation": shot.p_situation,
            "p_make": shot.p_make,
            "made": shot.made,
            "points": shot.points,
            "assisted": shot.assister_id is not None,
            "blocked": shot.blocked,
            "fouled": shot.fouled,
            "logged_clock": float(event.clock),
            "possession_id": touch.possession_id,
            "passer_id": touch.from_player_id,
            "assister_id": shot.assister_id,
            "dribbles": touch.dribbles,
            "touch_seconds": (touch.last_step - touch.first_step) * game.floor.step_s,
            **(shot.flight or Flight())._asdict(),
        }


def _possessions(recording: Recording) -> Iterator[Row]:
    teams = recording.game.teams
    for number, possession in enumerate(recording.game.possessions, start=1):
        start, end, own, other = (
            possession.start,
            possession.end,
            possession.side,
            1 - possession.side,
        )
        ids = [sorted(p.player_id for p in possession.players if p.side == side) for side in (0, 1)]
        yield {
            "possession_id": number,
            "period": start.period,
            "team_id": teams[own].team_id,
            "opponent_id": teams[other].team_id,
            "start_clock": float(start.clock),
            "end_clock": float(end.clock),
            "points": end.score[own] - start.score[own],
            "opponent_points": end.score[other] - start.score[other],
            "started_by": possession.started_by,
            "ended_by": possession.ended_by,
            "transition": possession.transition,
            "margin": start.score[own] - start.score[other],
            "attackers": ids[own],
            "defenders": ids[other],
            "tracked": bool(recording.is_filmed[start.step : end.step + 1].all()),
        }


def _touches(recording: Recording) -> Iterator[Row]:
    floor = recording.game.floor
    for number, touch in enumerate(floor.touches, start=1):
        yield {
            "possession_id": touch.possession_id,
            "touch_id": number,
            "player_id": touch.player_id,
            "seconds": (touch.last_step - touch.first_step) * floor.step_s,
            "dribbles": touch.dribbles,
            "from_player_id": touch.from_player_id,
            "ended_by": touch.ended_by,
            "start_unix_ms": recording.stamp_ms(touch.first_step),
            "end_unix_ms": recording.stamp_ms(touch.last_step),
            "tracked": bool(recording.is_filmed[touch.first_step]),
        }


def _matchups(recording: Recording) -> Iterator[Row]:
    floor = recording.game.floor
    seconds: defaultdict[tuple[int, int, int], float] = defaultdict(float)
    for (possession_id, man_of), steps in groupby(floor.matchups):
        spell_s = len(list(steps)) * floor.step_s
        for defender, man in man_of.items():
            seconds[possession_id, defender.player_id, man.player_id] += spell_s
    columns = "possession_id", "defender_id", "attacker_id", "seconds"
    for key, total_s in seconds.items():
        yield dict(zip(columns, (*key, total_s), strict=True))


def _actions(recording: Recording) -> Iterator[Row]:
    for action in recording.game.floor.actions:
        yield {
            "possession_id": action.possession_id,
            "period": int(recording.period[action.step]),
            "clock": round(recording.game_clock[action.step], 2),
            "kind": action.kind,
            "player_id": action.player_id,
            "partner_id": action.partner_id,
            "defender_id": action.defender_id,
            "coverage": action.coverage,
            "unix_ms": recording.stamp_ms(action.step),
            "tracked": bool(recording.is_filmed[action.step]),
        }


_TABLES = {
    "attempts": _attempts,
    "fouled_misses": _fouled_misses,
    "possessions": _possessions,
    "touches": _touches,
    "matchups": _matchups,
    "actions": _actions,
}
