"""Reading a SportVU game: overlapping events in, one time-ordered stream of frames out."""

import codecs
import datetime
import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.frames import FARTHEST_FT, rank_in_frame
from nba_shots_dag.basketball.tracking import DECIMALS, PLAYERS_A_SIDE, Team, Tracking
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.archive import unpack, unpack_start
from nba_shots_dag.sources.nba.game_ids import season_of

BALL_ID = -1
_USE_SPORTVU = "Use a SportVU game file as it was published, or remove this one"

_Id = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_Clock = Annotated[float, msgspec.Meta(ge=-3600, le=3600)]


class _Player(msgspec.Struct, gc=False):
    playerid: _Id
    firstname: str | None = None
    lastname: str | None = None
    position: str | None = None


class _Side(msgspec.Struct, gc=False):
    teamid: _Id
    abbreviation: str
    players: list[_Player]
    name: str | None = None


class _Moment(msgspec.Struct, array_like=True, gc=False):
    period: Annotated[int, msgspec.Meta(ge=1, le=99)]
    unix_ms: Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
    game_clock: _Clock | None
    shot_clock: _Clock | None
    unused: object
    # Events repeat each other's frames, so rows stay unparsed until the repeats are dropped.
    rows: msgspec.Raw


class _Event(msgspec.Struct, kw_only=True):
    home: _Side | None = None
    visitor: _Side | None = None
    moments: list[_Moment] | None = None


class _Game(_Event, kw_only=True):
    """A whole game has `events`; a single-event response is itself the event."""

    gameid: str | float
    gamedate: str
    events: list[_Event] | None = None


# Lax decoding takes ids that went through a table and came back as 2449.0 or "2449".
_decode_game = msgspec.json.Decoder(_Game, strict=False).decode
_decode_rows = msgspec.json.Decoder(
    list[tuple[float, float, float | None, float | None, float | None]], strict=False
).decode


def read_game(path: os.PathLike[str]) -> Tracking:
    """Read a `.7z`, `.json` or `.json.gz` game, or raise `InputError`."""
    path = Path(path)
    game = _parse(path)
    game_id = _game_id(path, game.gameid)
    events = game.events or [game]
    moments = _stitch(events)
    if not moments:
        raise InputError(path, "its events hold no frames", "Remove it: the game was not tracked")
    homes = [event.home for event in events if event.home]
    aways = [event.visitor for event in events if event.visitor]
    home, away = _team(path, "home", homes), _team(path, "visitor", aways)
    frame, rows = _rows(path, moments)
    ball = _ball(frame, rows, len(moments))
    player_ids, positions = _players(frame, rows, len(moments), home, away)
    if not (player_ids[:, :PLAYERS_A_SIDE].any() and player_ids[:, PLAYERS_A_SIDE:].any()):
        raise InputError(path, "its frames do not show both of the teams it names", _USE_SPORTVU)
    season, playoffs = season_of(game_id)
    return Tracking(
        game_id,
        _game_date(path, game.gamedate),
        home,
        away,
        _roster(homes + aways),
        period=np.array([moment.period for moment in moments], np.int8),
        unix_ms=np.array([moment.unix_ms for moment in moments], np.int64),
        game_clock=np.array([moment.game_clock for moment in moments], float).round(DECIMALS),
        shot_clock=np.array([moment.shot_clock for moment in moments], float).round(DECIMALS),
        ball=ball,
        player_ids=player_ids,
        positions=positions,
        competition=NBA,
        season=season,
        playoffs=playoffs,
    )


def peek_game_id(path: Path) -> str:
    """The id inside a game file. Published files open with it, so this takes milliseconds."""
    opening = re.match(rb'\s*{\s*"gameid"\s*:\s*"?([\d.]+)"?\s*,', unpack_start(path, 256))
    return _game_id(path, opening[1].decode() if opening else _parse(path).gameid)


def _parse(path: Path) -> _Game:
    content = unpack(path)
    start = len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0
    try:
        return _decode_game(memoryview(content)[start:])
    except (msgspec.ValidationError, RecursionError) as error:
        raise InputError(path, f"it is not a SportVU game ({error})", _USE_SPORTVU) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        if b" NaN," in content or b",NaN," in content:
            cause = "it holds NaN, which JSON does not allow"
            raise InputError(path, cause, "Write null for a missing value") from error
        cause = f"it is cut short, or is not JSON in UTF-8 ({error})"
        raise InputError(path, cause, "Download the game again, or save it as UTF-8") from error


def _game_id(path: Path, written: str | float) -> str:
    digits = re.fullmatch(r"([0-9]{1,10})(\.0*)?", str(written).strip())
    if not digits:
        cause = f"its game id {written!r:.40} is not a number of up to ten digits"
        raise InputError(path, cause, 'Write it like "0021500001"')
    return digits[1].zfill(10)


def _game_date(path: Path, written: str) -> str:
    try:
        return datetime.datetime.fromisoformat(written.strip()).date().isoformat()
    except ValueError as error:
        cause = f"its game date {written!r:.40} is not year-month-day"
        raise InputError(path, cause, 'Write it like "2015-10-27"') from error


def _words(*texts: str | None) -> str:
    """The texts with plain single spaces, so that a name can be typed to find it."""
    return " ".join(word for text in texts for word in (text or "").split())


def _stitch(events: list[_Event] | list[_Game]) -> list[_Moment]:
    """One moment per time stamp, in time order. Of two copies, the one with more rows counts."""
    by_stamp: dict[int, _Moment] = {}
    for moment in chain.from_iterable(event.moments or () for event in events):
        kept = by_stamp.setdefault(moment.unix_ms, moment)
        if len(moment.rows) > len(kept.rows):
            by_stamp[moment.unix_ms] = moment
    return [by_stamp[stamp] for stamp in sorted(by_stamp)]


def _team(path: Path, key: str, sides: list[_Side]) -> Team:
    teams = {side.teamid for side in sides}
    if len(teams) != 1:
        raise InputError(path, f"its events name {len(teams)} {key} teams, not one", _USE_SPORTVU)
    side = sides[0]
    return Team(side.teamid, _words(side.name or side.abbreviation), _words(side.abbreviation))


def _roster(sides: list[_Side]) -> pd.DataFrame:
    """Everyone listed in any event, since an event may list only those who appear in it."""
    listed = {player.playerid: (player, side.teamid) for side in sides for player in side.players}
    rows = [
        (player_id, _words(p.firstname, p.lastname), team_id, _words(p.position))
        for player_id, (p, team_id) in sorted(listed.items())
    ]
    return pd.DataFrame(rows, columns=["player_id", "player_name", "team_id", "position"])


def _rows(path: Path, moments: list[_Moment]) -> tuple[np.ndarray, np.ndarray]:
    """Every usable [team_id, player_id, x, y, z], and the frame that each belongs to."""
    counts: list[int] = []

    def decoded() -> Iterator[list[tuple[float | None, ...]]]:
        for moment in moments:
            rows: list = _decode_rows(moment.rows)
            counts.append(len(rows))
            yield rows

    try:
        numbers = np.fromiter(chain.from_iterable(chain.from_iterable(decoded())), float)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        stamp = moments[len(counts)].unix_ms
        cause = f"the frame at {stamp} has a row that is not [team, player, x, y, z] ({error})"
        raise InputError(path, cause, _USE_SPORTVU) from error
    rows = numbers.reshape(-1, 5)
    frame = np.repeat(np.arange(len(moments)), counts)
    placed = (np.abs(rows[:, 2]) < FARTHEST_FT) & (np.abs(rows[:, 3]) < FARTHEST_FT)
    return (frame, rows) if placed.all() else (frame[placed], rows[placed])


def _ball(frame: np.ndarray, rows: np.ndarray, frames: int) -> np.ndarray:
    is_ball = (rows[:, 0] == BALL_ID) & (np.abs(rows[:, 4]) < FARTHEST_FT)
    ball = np.full((frames, 3), np.nan, np.float32)
    ball[frame[is_ball]] = rows[is_ball, 2:].round(DECIMALS)
    return ball


def _players(
    frame: np.ndarray, rows: np.ndarray, frames: int, home: Team, away: Team
) -> tuple[np.ndarray, np.ndarray]:
    """Each side's players in order of id, so that the order of rows in the file has no effect."""
    # An empty place points at one more row, for an absent player, after the last.
    source_row = np.full((frames, 2 * PLAYERS_A_SIDE), len(rows))
    ids = rows[:, 1].copy()
    has_id = (ids > 0) & (ids < 2**31)
    for first_place, team in ((0, home), (PLAYERS_A_SIDE, away)):
        row = np.flatnonzero(has_id & (rows[:, 0] == team.team_id))
        distinct, rank = rank_in_frame(frame[row], ids[row])
        row = row[distinct]
        fits = rank < PLAYERS_A_SIDE
        source_row[frame[row[fits]], first_place + rank[fits]] = row[fits]
    player_ids = np.append(np.where(has_id, ids, 0), 0).astype(np.int32)
    x_ft, y_ft = (np.append(rows[:, axis], np.nan).round(DECIMALS) for axis in (2, 3))
    positions = np.stack([x_ft[source_row], y_ft[source_row]], axis=-1, dtype=np.float32)
    return player_ids[source_row], positions
