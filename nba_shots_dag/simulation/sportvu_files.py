"""A simulated game as a SportVU file, with the faults of the real ones."""

import gzip
import io
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import py7zr

from nba_shots_dag.atomic import replacing
from nba_shots_dag.shots.court import BASKETS
from nba_shots_dag.simulation.game import Game
from nba_shots_dag.simulation.movement import scatter
from nba_shots_dag.simulation.teams import POSITIONS, Team

CAMERA_NOISE_FT = 0.02
SHORT_HISTORY_SHARE, SHORT_HISTORY_S = 0.03, 1.3
LOST_ROW_SHARE, NO_SHOT_CLOCK_SHARE, CLOCK_JUMP_SHARE = 0.008, 0.03, 0.1
FAULTS = ("empty archive", "cut short", "foreign", "no frames", "no bytes")


def write_tracking(path: Path, game: Game, fault: str | None, rng: np.random.Generator) -> None:
    """Write the game in the format that the suffix names, broken by one of `FAULTS` if given."""
    clips = [[]] if fault == "no frames" else _clips(game, rng)
    document = {
        "gameid": game.game_id,
        "gamedate": game.date.isoformat(),
        "events": _events(game, clips),
    }
    text = msgspec.json.encode({"shopping list": ["milk"]} if fault == "foreign" else document)
    content = _pack(path, {} if fault == "empty archive" else {f"{game.game_id}.json": text})
    kept = {"cut short": len(content) // 2, "no bytes": 0}.get(fault or "", len(content))
    with replacing(path) as scratch:
        scratch.write_bytes(content[:kept])


def _pack(path: Path, members: dict[str, bytes]) -> bytes:
    if path.suffix != ".7z":
        text = b"".join(members.values())
        return gzip.compress(text, compresslevel=1, mtime=0) if path.suffix == ".gz" else text
    packed = io.BytesIO()
    with py7zr.SevenZipFile(
        packed, "w", filters=[{"id": py7zr.FILTER_LZMA2, "preset": 0}]
    ) as archive:
        for name, text in members.items():
            archive.writestr(text, name)
    return packed.getvalue()


def _events(game: Game, clips: list[list[Any]]) -> list[dict[str, Any]]:
    """Two overlapping events a play and an empty one, numbered unlike the play-by-play."""
    home, visitor = (_side(team) for team in game.plays.teams)
    parts = [part for c in clips for part in (c[: len(c) * 6 // 10], c[len(c) * 4 // 10 :])]
    return [
        {"eventId": str(number), "visitor": visitor, "home": home, "moments": moments}
        for number, moments in enumerate([*parts, []], start=1)
    ]


def _side(team: Team) -> dict[str, Any]:
    players = [
        {
            "lastname": team.last_names[player],
            "firstname": team.first_names[player],
            "playerid": int(team.player_ids[player]),
            "jersey": str(player + 1),
            "position": position,
        }
        for player, position in enumerate(POSITIONS)
    ]
    return {
        "name": team.name,
        "teamid": team.team_id,
        "abbreviation": team.abbreviation,
        "players": players,
    }


def _clips(game: Game, rng: np.random.Generator) -> list[list[Any]]:
    """Each play's moments. A few start late, as after an inbound pass."""
    plays, frames = game.unix_ms.shape
    rows = _rows(game, rng)
    game_clock, shot_clock = _clocks(game, rng)
    moments = list(
        zip(
            game.plays.period.repeat(frames).tolist(),
            game.unix_ms.ravel().tolist(),
            game_clock.ravel().tolist(),
            shot_clock.ravel().tolist(),  # NaN is encoded as null.
            [None] * len(rows),
            rows,
            strict=True,
        )
    )
    is_short = rng.random(plays) < SHORT_HISTORY_SHARE
    starts = np.where(is_short, np.searchsorted(game.time_s, -SHORT_HISTORY_S), 0)
    return [moments[play * frames + starts[play] : (play + 1) * frames] for play in range(plays)]


def _clocks(game: Game, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    plays = len(game.plays)
    # The timekeeper puts time back on, long before the release.
    is_corrected = (rng.random((plays, 1)) < CLOCK_JUMP_SHARE) & (game.time_s < -3.6)
    is_off = (rng.random((plays, 1)) < NO_SHOT_CLOCK_SHARE) | (game.game_clock < game.shot_clock)
    game_clock = (game.game_clock - 0.5 * is_corrected).round(2)
    return game_clock, np.where(is_off, np.nan, game.shot_clock)


def _rows(game: Game, rng: np.random.Generator) -> list[list[tuple[Any, ...]]]:
    """Every frame's [team_id, player_id, x, y, z] rows on the full court, in no fixed order."""
    plays, frames = game.unix_ms.shape
    points = np.concatenate([game.ball.ground[..., np.newaxis], game.paths], axis=2)
    points += scatter(rng, CAMERA_NOISE_FT, points.shape)
    basket = game.plays.basket[:, np.newaxis, np.newaxis]
    points = points * (1 - 2 * basket) + (BASKETS @ [1, 1j])[basket]
    height_ft = np.zeros(points.shape)
    height_ft[..., 0] = game.ball.height_ft
    team_ids = np.array([team.team_id for team in game.plays.teams])[game.plays.side]
    ids = [
        np.insert(of_players, 0, -1, axis=1)[:, np.newaxis]
        for of_players in (team_ids, game.plays.of_players("player_ids"))
    ]
    order = rng.random((plays, 1, 11)).argsort(axis=2)
    columns = [
        np.take_along_axis(np.broadcast_to(column, points.shape), order, axis=2).ravel().tolist()
        for column in (*ids, points.real.round(2), points.imag.round(2), height_ft.round(2))
    ]
    flat = list(zip(*columns, strict=True))
    rows = [flat[start : start + 11] for start in range(0, len(flat), 11)]

    loses_row = rng.random((plays, frames)) < LOST_ROW_SHARE
    loses_row[game.shots["play"], game.shots["frame"]] = False
    for frame in np.flatnonzero(loses_row):
        ball_row = order[frame // frames, 0].argmin()
        del rows[frame][rng.choice([ball_row, rng.integers(11)])]
    return rows
