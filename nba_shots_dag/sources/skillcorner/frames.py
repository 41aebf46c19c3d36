"""SkillCorner's frames, one JSON object a line, as `Tracking`."""

import io
from array import array
from pathlib import Path

import msgspec
import numpy as np

from nba_shots_dag.basketball.tracking import DECIMALS, PLAYERS_A_SIDE, Tracking
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.archive import unpack
from nba_shots_dag.sources.files.github import LFS_POINTER
from nba_shots_dag.sources.provider import GameFiles
from nba_shots_dag.sources.skillcorner.direction import check_direction
from nba_shots_dag.sources.skillcorner.game import (
    AS_PUBLISHED,
    FETCH_COMMAND,
    KEEP_TOGETHER,
    TRACKING,
    Game,
    read_game,
)
from nba_shots_dag.sources.skillcorner.records import Frame

_NOBODY = (0, np.nan, np.nan, 1)
_NO_BALL = (np.nan,) * 3
_FARTHEST_BALL_FT = 150.0
# Enough for a throw-in, and for a shot after the whistle. In a longer stoppage the broadcast shows
# benches and replays.
_AROUND_PLAY_MS = 5000


def read_tracking(files: GameFiles) -> Tracking:
    """The frames of play. The ball always counts as extrapolated.

    SkillCorner says that its ball is less accurate than its players, and can sink below the floor.
    That is too rough to measure a shot's arc by, whatever its flag says.
    """
    path, game = files.path(TRACKING, KEEP_TOGETHER), read_game(files)
    frames, players = _read_lines(path)
    wall_ms, period, game_clock, stopped, shot_clock = frames[:, :5].T
    if not (np.diff(wall_ms) > 0).all():
        after_ms = int(wall_ms[np.diff(wall_ms).argmin()])
        raise InputError(path, f"its frames are out of order at wallClock {after_ms}", AS_PUBLISHED)
    if stopped.all():
        raise InputError(path, "gameClockStopped is true in all its frames", AS_PUBLISHED)
    ids = _player_ids(path, game, players[..., 0].astype(np.int64))
    # Players come in no fixed order, and a place must stay one player's while the line-up lasts.
    order = np.argsort(ids + 2**32 * (np.arange(ids.shape[1]) >= PLAYERS_A_SIDE), axis=1)
    players = np.take_along_axis(players, order[..., None], axis=1)

    centre = game.competition.court.centre
    ball = np.c_[frames[:, 5:7] + centre, frames[:, 7].clip(min=0)]
    ball[(np.abs(frames[:, 5:]) > _FARTHEST_BALL_FT).any(axis=1)] = np.nan
    # A shot clock that is switched off for a period's last seconds reads 0.
    is_off = (shot_clock == 0) & (game_clock <= game.competition.shot_clock_s)
    tracking = Tracking(
        game.game_id,
        game.data.date.date().isoformat(),
        *game.teams,
        roster=game.roster.reset_index(drop=True),
        period=period.astype(np.int8),
        unix_ms=game.start_ms + wall_ms.astype(np.int64),
        game_clock=game_clock.round(DECIMALS),
        shot_clock=np.where(is_off, np.nan, shot_clock.round(DECIMALS)),
        ball=ball.round(DECIMALS).astype(np.float32),
        player_ids=np.take_along_axis(ids, order, axis=1).astype(np.int32),
        positions=(players[..., 1:3] + centre).round(DECIMALS).astype(np.float32),
        competition=game.competition,
        season=game.season,
        playoffs=False,
        extrapolated=np.c_[players[..., 3] == 0, np.ones(len(frames), bool)],
    )
    check_direction(path, tracking, game)
    running_ms = wall_ms[stopped == 0]
    reach = np.searchsorted(running_ms, [wall_ms - _AROUND_PLAY_MS, wall_ms + _AROUND_PLAY_MS])
    return tracking.take(reach[1] > reach[0])


def _read_lines(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Of frames with players: clocks and ball [frames, 8]; id, x, y and seen [frames, 10, 4]."""
    content = bytes(unpack(path))
    if LFS_POINTER.match(content):
        raise InputError(
            path,
            "it is a Git LFS pointer, and the tracking itself was never downloaded",
            f"Run `git lfs pull` in the clone, or {FETCH_COMMAND} with the clone as DATA",
        )
    decode = msgspec.json.Decoder(Frame).decode
    frames, players = array("d"), array("d")
    for number, line in enumerate(io.BytesIO(content), start=1):
        if line.isspace():
            continue
        try:
            frame = decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            cause = f"line {number} is not a SkillCorner frame ({error})"
            raise InputError(path, cause, AS_PUBLISHED) from None
        if not (frame.home_players or frame.away_players):
            continue
        shot_clock = np.nan if frame.shot_clock is None else frame.shot_clock
        clocks = frame.wall_clock, frame.period, frame.game_clock, frame.game_clock_stopped
        frames.fromlist([*clocks, shot_clock, *(frame.ball.xyz or _NO_BALL)])
        row: list[float] = []
        for side in (frame.home_players, frame.away_players):
            for player in side:
                row += player.player_id, player.xyz[0], player.xyz[1], player.is_detected
            row += _NOBODY * (PLAYERS_A_SIDE - len(side))
        players.fromlist(row)
    if not frames:
        raise InputError(path, "none of its frames has a player", AS_PUBLISHED)
    return np.reshape(frames, (-1, 8)), np.reshape(players, (-1, 2 * PLAYERS_A_SIDE, len(_NOBODY)))


def _player_ids(path: Path, game: Game, file_ids: np.ndarray) -> np.ndarray:
    """The one id that each player goes by, and 0 for nobody."""
    for team, side in zip(game.teams, np.hsplit(file_ids, 2), strict=True):
        listed = game.roster.index[game.roster["team_id"] == team.team_id]
        for stranger in side[~np.isin(side, [0, *listed])][:1]:
            cause = f"it tracks player {stranger} for {team.name}, whose roster lacks him"
            raise InputError(path, cause, KEEP_TOGETHER)
        rising = np.sort(side, axis=1)
        for twice in rising[:, 1:][(np.diff(rising) == 0) & (rising[:, 1:] > 0)][:1]:
            raise InputError(path, f"it tracks player {twice} twice in a frame", AS_PUBLISHED)
    ids = game.roster["player_id"].reindex(file_ids.ravel(), fill_value=0)
    return np.asarray(ids).reshape(file_ids.shape)
