"""Any game's frames, written in SkillCorner's layout with its dead time."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import split_name
from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Team, Tracking
from nba_shots_dag.simulation.skillcorner_events import FRAME_MS, dynamic_events, frame_numbers

_DEAD_TIME: dict[str, Any] = {"homePlayers": [], "awayPlayers": [], "ball": {}, "shotClock": None}


def write_game(
    data: Path,
    tracking: Tracking,
    events: pd.DataFrame,
    shots: pd.DataFrame,
    touches: pd.DataFrame | None = None,
    actions: pd.DataFrame | None = None,
) -> Path:
    """Write the three files under `data`, as its repository has them, and return their folder.

    The game's id must be a number. The arguments are the rows of those tables, and `shots` includes
    the fouled misses. Its `rival_p_make`, if any, becomes `shotQuality`.
    """
    game_id = int(tracking.game_id)
    folder = data / "data" / "matches" / str(game_id)
    folder.mkdir(parents=True, exist_ok=True)
    encode = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode
    (folder / f"{game_id}_game_data.json").write_bytes(encode(_game_data(tracking, events)))
    markings = dynamic_events(tracking, events, shots, touches, actions)
    (folder / f"{game_id}_dynamic_events.json").write_bytes(encode(markings))
    with gzip.open(folder / f"{game_id}_tracking_data.jsonl.gz", "wb", compresslevel=1) as file:
        file.write(b"".join(encode(frame) + b"\n" for frame in _frames(tracking)))
    return folder


def _game_data(tracking: Tracking, events: pd.DataFrame) -> dict[str, Any]:
    """The rosters also list those who play only in untracked time."""
    who = ["player_id", "team_id"]
    others = events[[f"other_{name}" for name in who]].set_axis(who, axis=1)
    roster = pd.concat([tracking.roster, events[[*who, "player_name"]], others])
    roster = (
        roster.dropna(subset=who).drop_duplicates("player_id").fillna({"player_name": "Unnamed"})
    )

    def side(team: Team) -> dict[str, Any]:
        own = roster[roster["team_id"] == team.team_id]
        names = own["player_name"].str.partition(" ")
        players = [
            {"playerId": id_, "firstName": first, "lastName": last, "jersey": str(id_ % 100)}
            for id_, first, last in zip(own["player_id"], names[0], names[2], strict=True)
        ]
        return {"teamId": team.team_id, "teamName": team.name, "players": players}

    year, name = int(tracking.season[:4]), tracking.competition.name
    return {
        "gameId": int(tracking.game_id),
        "date": f"{tracking.game_date}T19:00:00Z",
        "competitionName": "Liga ACB" if split_name(name)[0] == "Liga ACB" else name,
        "seasonName": f"{year}-{year + 1}",
        "homeTeam": side(tracking.home),
        "awayTeam": side(tracking.away),
    }


def _frames(tracking: Tracking) -> Iterator[dict[str, Any]]:
    """Holes in the time stamps get empty lines, until those are half of the file."""
    numbers, centre = frame_numbers(tracking), tracking.competition.court.centre
    step = int(np.median(np.diff(numbers)))
    holes = np.diff(numbers, append=numbers[-1]) // step - 1
    wanted = len(tracking) / max(holes.clip(0).sum(), 1)
    dead_lines = (holes * min(wanted, 1)).astype(int).tolist()
    stopped = (np.diff(tracking.game_clock, prepend=np.nan) == 0).tolist()
    unseen = tracking.extrapolated
    seen = np.ones((len(tracking), 11), int) if unseen is None else 1 - unseen
    xy = tracking.positions - centre
    speeds = np.nan_to_num(np.linalg.norm(np.diff(xy, axis=0, prepend=xy[:1]), axis=-1))
    speeds *= 1000 / (step * FRAME_MS)
    players = np.dstack([tracking.player_ids, xy, speeds.round(2), seen[:, :-1]]).tolist()
    balls = (tracking.ball - [*centre, 0]).tolist()
    for frame in np.flatnonzero(np.isfinite(tracking.game_clock)).tolist():
        number, ball = int(numbers[frame]), balls[frame]
        home, away = players[frame][:PLAYERS_A_SIDE], players[frame][PLAYERS_A_SIDE:]
        line = {
            "frameIdx": number,
            "wallClock": number * FRAME_MS,
            "gameClock": float(tracking.game_clock[frame]),
            "gameClockStopped": stopped[frame],
            "period": int(tracking.period[frame]),
            "homePlayers": [_player(*player) for player in home if player[0]],
            "awayPlayers": [_player(*player) for player in away if player[0]],
            "ball": {"xyz": ball, "isDetected": 1.0} if np.isfinite(ball[0] + ball[2]) else {},
            "shotClock": float(tracking.shot_clock[frame]),  # NaN is written as null.
        }
        yield line
        for later in range(number + step, number + step * (1 + dead_lines[frame]), step):
            when = {"frameIdx": later, "wallClock": later * FRAME_MS, "gameClockStopped": True}
            yield line | _DEAD_TIME | when


def _player(player_id: float, x: float, y: float, speed: float, seen: float) -> dict[str, Any]:
    return {
        "xyz": [x, y, 0.0],
        "speed": speed,
        "predError": 0.9 if seen else 5.0,
        "jersey": str(int(player_id) % 100),
        "isDetected": int(seen),
        "playerId": int(player_id),
    }
