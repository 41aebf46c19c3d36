"""All that the pipeline asks of a provider: which files are its games, and what they hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.github import Order
from nba_shots_dag.sources.game_log import GameLog

EVERY_GAME = "*"
EVENTS_ROLE = "events"


@dataclass(frozen=True)
class Part:
    """What one file is to its game."""

    role: str
    """In the provider's own words, except that a play-by-play is `EVENTS_ROLE`."""
    game: str = ""
    """The files of one folder that agree on this are one game. `EVERY_GAME` shares a file."""
    game_id: str | None = None
    """One of a game's files must show it."""


NOT_NEEDED = Part("not needed")
"""A file that comes with a provider's games, such as a README, and deserves no warning."""


@dataclass(frozen=True)
class Provider:
    """Its functions raise `InputError`, and stand at the top of a module, for workers to import."""

    name: str
    recognise: Callable[[Path], Part | None]
    """Asked of every new or changed file. The answer may depend on that file alone."""
    read_tracking: Callable[["GameFiles"], Tracking]
    read_log: Callable[["GameFiles"], GameLog] | None
    """None if the NBA's play-by-play and shot charts are its log."""
    fetch: Callable[[Order], None] | None = None
    """Downloads its public games, if it has any."""
    lead_file: str | None = None
    """The name of a file that makes its neighbours recognisable, if the provider needs one."""


@dataclass(frozen=True)
class GameFiles:
    """One copy of one game, not yet read."""

    provider: Provider | None
    """None if too little is left of a file to tell."""
    paths: dict[str, Path]
    """By role."""
    name: str
    """Of the file that shows the game's id, from the data folder."""
    digest: str
    """Of all its files. Empty if the machine would not open one."""
    fault: tuple[Path, str, str] | None = None
    """The file, the cause and the fix, if it is known already that the game can't be read."""

    @property
    def has_own_log(self) -> bool:
        return self.provider is not None and self.provider.read_log is not None

    @property
    def has_play_by_play(self) -> bool:
        return EVENTS_ROLE in self.paths

    @property
    def has_chart(self) -> bool:
        """A provider's own list of shots stands for one."""
        return self.has_own_log

    def path(self, role: str, fix: str) -> Path:
        """A file that the game can't do without."""
        if role not in self.paths:
            beside = next(iter(self.paths.values()))
            raise InputError(beside, f"there is no {role} file beside it", fix)
        return self.paths[role]

    def read_tracking(self) -> Tracking:
        return self._reader().read_tracking(self)

    def read_log(self) -> GameLog:
        read = self._reader().read_log
        assert read, "Only a game that has its own log is asked for it."
        return read(self)

    def _reader(self) -> Provider:
        if self.fault:
            raise InputError(*self.fault)
        assert self.provider
        return self.provider


class Kind(StrEnum):
    GAME = "game"
    PLAY_BY_PLAY = "play-by-play"
    CHART = "shot chart"
    # The mirror's shots_fixed.csv holds some of the attempts in shots.csv, with a SHOT_TIME added
    # and LOC_X, LOC_Y overwritten by ball positions in other units.
    RETIMED_CHART = "retimed shot chart"
    PLAYER_TABLE = "player table"


@dataclass(frozen=True)
class Found:
    """What one file holds. With no `digests` it is not used, and `fault` says why."""

    name: str
    """Its path from the data folder, through the zip archive if it lies in one."""
    kind: Kind | None = None
    digests: dict[str, str] = field(default_factory=dict)
    """Of its content: by game id in the NBA's tables, by season in a player table, else by role."""
    fault: tuple[str, str] | None = None
    """The cause and the fix."""
    retry: bool = False
    """The fault is the machine's, and may pass while the file stays as it is."""
    provider: str | None = None
    part: Part | None = None
