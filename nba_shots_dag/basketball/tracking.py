"""One game's tracking as a single time-ordered stream of frames."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from nba_shots_dag.atomic import replacing
from nba_shots_dag.basketball.competition import NBA, Competition

PLAYERS_A_SIDE = 5
# Positions and clocks are kept to a hundredth of a foot or second, far finer than the cameras.
DECIMALS = 2
_STORED_AS: dict[str, tuple[type[np.signedinteger], type[np.floating]]] = {
    "game_clock": (np.int32, np.float64),
    "shot_clock": (np.int32, np.float64),
    "ball": (np.int16, np.float32),
    "positions": (np.int16, np.float32),
}
_FRAME_FIELDS = ("period", "unix_ms", "player_ids", "extrapolated", *_STORED_AS)


@dataclass(frozen=True)
class Team:
    team_id: int
    name: str
    abbreviation: str


@dataclass(frozen=True)
class _Header:
    game_id: str
    game_date: str
    home: Team
    away: Team
    roster: dict[str, list[int | str]]
    # Homes of format 1 stored none of these. Migrating one fills in the season.
    competition: Competition = NBA
    season: str = ""
    playoffs: bool = False


@dataclass(frozen=True, eq=False)
class Tracking:
    """A game's frames, with strictly rising time stamps, in feet on the full court."""

    game_id: str
    game_date: str
    """ISO 8601, such as 2016-01-01."""
    home: Team
    away: Team
    roster: pd.DataFrame
    """One row per player: player_id, player_name, team_id and position (such as G-F)."""
    period: np.ndarray
    unix_ms: np.ndarray
    game_clock: np.ndarray
    """Seconds left in the period."""
    shot_clock: np.ndarray
    """Seconds, or NaN while it is off."""
    ball: np.ndarray
    """[frames, 3], NaN where the ball is absent."""
    player_ids: np.ndarray
    """[frames, 10]: home in 0-4, away in 5-9, 0 where absent. Places shift with the line-up."""
    positions: np.ndarray
    """[frames, 10, 2] in the order of `player_ids`, NaN where absent."""
    competition: Competition
    season: str
    """As the competition names it, such as 2015-16."""
    playoffs: bool
    extrapolated: np.ndarray | None = None
    """[frames, 11]: whether the provider only estimates each of `positions`, and then the ball, as
    broadcast tracking does for whoever is off the screen. None if it sees all that it gives."""

    def __len__(self) -> int:
        return len(self.unix_ms)

    @property
    def has_ball_height(self) -> bool:
        return bool(np.isfinite(self.ball[:, 2]).any())

    @property
    def seen_ball(self) -> np.ndarray:
        """`ball`, with NaN where it is extrapolated: for measuring it to within a foot."""
        if self.extrapolated is None:
            return self.ball
        return np.where(self.extrapolated[:, -1:], np.nan, self.ball)

    def extrapolated_ids(self, frame: int) -> np.ndarray:
        """The players whose positions in that frame are only estimates."""
        if self.extrapolated is None:
            return self.player_ids[frame, :0]
        return np.asarray(self.player_ids[frame, self.extrapolated[frame, :-1]])

    def take(self, frames: np.ndarray | slice) -> Self:
        """The same game with only the chosen frames."""
        given = {name: getattr(self, name) for name in _FRAME_FIELDS}
        return replace(self, **{name: a[frames] for name, a in given.items() if a is not None})

    def save(self, path: Path) -> None:
        """Write an `.npz` file of about 65 bytes a frame."""
        import msgspec  # A machine that only trains need not have the readers' libraries.

        header = _Header(
            self.game_id,
            self.game_date,
            self.home,
            self.away,
            self.roster.to_dict("list"),
            self.competition,
            self.season,
            self.playoffs,
        )
        new_line_up = np.r_[True, (self.player_ids[1:] != self.player_ids[:-1]).any(axis=1)]
        arrays = {
            name: _to_hundredths(getattr(self, name), stored)
            for name, (stored, _) in _STORED_AS.items()
        }
        if self.extrapolated is not None:
            arrays["extrapolated"] = self.extrapolated
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(
                file,
                allow_pickle=False,
                header=np.frombuffer(msgspec.json.encode(header), np.uint8),
                period=self.period,
                unix_ms=self.unix_ms,
                new_line_up=new_line_up,
                line_ups=self.player_ids[new_line_up],
                **arrays,
            )

    @classmethod
    def load(cls, path: Path) -> Self:
        import msgspec

        with np.load(path, allow_pickle=False) as file:
            header = msgspec.json.decode(file["header"].tobytes(), type=_Header)
            return cls(
                header.game_id,
                header.game_date,
                header.home,
                header.away,
                pd.DataFrame(header.roster),
                competition=header.competition,
                season=header.season,
                playoffs=header.playoffs,
                period=file["period"],
                unix_ms=file["unix_ms"],
                extrapolated=file.get("extrapolated"),
                player_ids=file["line_ups"][np.cumsum(file["new_line_up"]) - 1],
                **{
                    name: _from_hundredths(file[name], loaded)
                    for name, (_, loaded) in _STORED_AS.items()
                },
            )


def _to_hundredths(values: np.ndarray, dtype: type[np.signedinteger]) -> np.ndarray:
    absent = np.iinfo(dtype).min
    return np.where(np.isnan(values), absent, np.rint(values * 10**DECIMALS)).astype(dtype)


def _from_hundredths(stored: np.ndarray, dtype: type[np.floating]) -> np.ndarray:
    return np.where(stored == np.iinfo(stored.dtype).min, np.nan, stored / 10**DECIMALS).astype(
        dtype
    )
