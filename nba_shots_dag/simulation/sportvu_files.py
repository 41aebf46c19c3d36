"""A simulated game as a SportVU file, with the faults of the real ones."""

import gzip
import io
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import py7zr

from nba_shots_dag.atomic import replacing
from nba_shots_dag.simulation.recording import Frames, Recording, film
from nba_shots_dag.simulation.teams import POSITIONS, Team

CAMERA_NOISE_FT = 0.02
OVERLAP_FRAMES = 6
LOST_ROW_SHARE, NO_SHOT_CLOCK_SHARE, CLOCK_JUMP_SHARE = 0.008, 0.03, 0.1
FAULTS = ("empty archive", "cut short", "foreign", "no frames", "no bytes")
_HUNDREDTHS = range(-1_000, 12_000)
_ROW = np.dtype([("ids", "S17"), ("x", "S7"), ("y", "S6"), ("z", "S6"), ("end", "S1")])


def write_tracking(
    path: Path, recording: Recording, fault: str | None, rng: np.random.Generator
) -> None:
    """Write the game in the format that the suffix names, broken by one of `FAULTS` if given."""
    clips = [[]] if fault == "no frames" else _clips(recording, rng)
    document = {
        "gameid": recording.game_id,
        "gamedate": recording.date.isoformat(),
        "events": _events(recording, clips),
    }
    text = msgspec.json.encode({"shopping list": ["milk"]} if fault == "foreign" else document)
    content = _pack(path, {} if fault == "empty archive" else {f"{recording.game_id}.json": text})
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


def _events(recording: Recording, clips: list[list[Any]]) -> list[dict[str, Any]]:
    """Two overlapping events a clip and an empty one, numbered unlike the play-by-play."""
    home, visitor = (msgspec.Raw(msgspec.json.encode(_side(team))) for team in recording.game.teams)
    parts = [part for c in clips for part in (c[: len(c) // 2 + OVERLAP_FRAMES], c[len(c) // 2 :])]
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


def _clips(recording: Recording, rng: np.random.Generator) -> list[list[Any]]:
    frames = film(recording)
    clip = recording.clip[frames.step]
    bounds = np.searchsorted(clip, np.arange(clip[-1] + 2))
    has_no_shot_clock, is_corrected = (
        (rng.random(len(bounds)) < share)[clip] for share in (NO_SHOT_CLOCK_SHARE, CLOCK_JUMP_SHARE)
    )
    # The timekeeper puts time back on, before the ball is in play.
    is_corrected &= (np.arange(len(clip)) == bounds[clip]) & (frames.game_clock > 1)
    is_off = has_no_shot_clock | (frames.game_clock < frames.shot_clock)
    moments = list(
        zip(
            recording.period[frames.step].tolist(),
            frames.unix_ms.tolist(),
            (frames.game_clock - 0.5 * is_corrected).round(2).tolist(),
            np.where(is_off, np.nan, frames.shot_clock).round(2).tolist(),  # NaN is written null.
            [None] * len(clip),
            _rows(recording, frames, rng),
            strict=True,
        )
    )
    return [moments[first:stop] for first, stop in pairwise(bounds)]


def _rows(recording: Recording, frames: Frames, rng: np.random.Generator) -> list[msgspec.Raw]:
    """Every frame's [team_id, player_id, x, y, z] rows, in no fixed order, as JSON.

    They are most of a file, so their text is laid out in fixed-width cells and the padding is
    dropped, which is far quicker than building lists to encode.
    """
    clips, clip = recording.game.clips, recording.clip[frames.step]
    ids = [[",[-1,-1", *(f",[{p.team.team_id},{p.player_id}" for p in c.players)] for c in clips]
    order = rng.random((len(clips), 11)).argsort(axis=1)
    points = np.take_along_axis(frames.points, order[clip], axis=1)
    noise_ft = CAMERA_NOISE_FT * rng.standard_normal((2, *points.shape), np.float32)
    ball_row = order.argmin(axis=1)[clip]

    rows = np.zeros(points.shape, _ROW)
    rows["ids"] = np.take_along_axis(np.array(ids, "S"), order, axis=1)[clip]
    rows["x"], rows["y"] = _as_text(points.real + noise_ft[0]), _as_text(points.imag + noise_ft[1])
    rows["z"], rows["end"] = b",0.0", b"]"
    rows["z"][np.arange(len(clip)), ball_row] = _as_text(frames.height_ft)

    loses_row = rng.random(len(clip)) < LOST_ROW_SHARE
    releases = [event.step for event in recording.game.scorer.events if event.shot]
    lost = np.flatnonzero(loses_row & ~(frames.is_on_step & np.isin(frames.step, releases)))
    is_the_ball = rng.random(len(lost)) < 0.5
    rows[lost, np.where(is_the_ball, ball_row[lost], rng.integers(11, size=len(lost)))] = b""
    padded = rows.view(f"V{rows[0].nbytes}").ravel().tolist()
    return [msgspec.Raw(b"[%b]" % text.translate(None, b"\0")[1:]) for text in padded]


def _as_text(feet: np.ndarray) -> np.ndarray:
    """A comma and the number, to a hundredth."""
    return _numbers()[np.rint(100 * feet).astype(int) - _HUNDREDTHS.start]


@cache
def _numbers() -> np.ndarray:
    return np.array([f",{hundredths / 100}" for hundredths in _HUNDREDTHS], "S")
