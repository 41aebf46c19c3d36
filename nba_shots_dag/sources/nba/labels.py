"""What the scorer logged about each game, from the play-by-play, the shot chart or both."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.events import score_doubts
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.archive import file_state
from nba_shots_dag.sources.game_log import (
    MOST_OF_ONE_OUTCOME,
    NO_PLAY_BY_PLAY,
    GameLog,
    as_attempts,
)
from nba_shots_dag.sources.nba import reconcile
from nba_shots_dag.sources.nba.copies import one_chart, one_play_by_play
from nba_shots_dag.sources.nba.label_tables import LabelTable
from nba_shots_dag.sources.nba.play_by_play import PlayByPlay, parse_play_by_play
from nba_shots_dag.sources.nba.shot_chart import charted_attempts
from nba_shots_dag.sources.provider import Found, Kind

# Files of several games, with the state in which this process parsed them.
_parsed: dict[Path, tuple[list[int], LabelTable]] = {}


@dataclass(frozen=True)
class LabelFile:
    """One file, as far as one game is concerned."""

    kind: Kind
    digest: str
    path: Path
    is_shared: bool
    fault: tuple[str, str] | None

    def table(self) -> LabelTable:
        if self.fault:
            raise InputError(self.path, *self.fault)
        if not self.is_shared:
            return LabelTable(self.path)
        state = file_state(self.path)
        if self.path not in _parsed or _parsed[self.path][0] != state:
            _parsed[self.path] = state, LabelTable(self.path)
        return _parsed[self.path][1]


@dataclass(frozen=True)
class GameLabels:
    """The files that label one game, not yet read."""

    game_id: str
    data: Path
    files: tuple[LabelFile, ...] = ()

    @property
    def digest(self) -> str:
        """Changes with this game's own rows, and when a file that held them can't be read."""
        parts = [(file.kind.value, file.digest, file.fault) for file in self.files]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def has_play_by_play(self) -> bool:
        return any(file.kind is Kind.PLAY_BY_PLAY for file in self.files)

    @property
    def has_chart(self) -> bool:
        return any(file.kind is not Kind.PLAY_BY_PLAY for file in self.files)

    def read_log(self) -> GameLog:
        """InputError if no attempt is known, or the files can't be reconciled."""
        versions, charted = self._parse()
        if not versions and charted is not None:
            attempts, doubts = reconcile.chart_alone(charted)
            return GameLog(as_attempts(attempts, self.game_id), None, [NO_PLAY_BY_PLAY, *doubts])
        if not versions:
            raise InputError(
                self.data,
                f"neither a play-by-play nor a shot chart lists a shot of game {self.game_id}",
                f"Add events/{self.game_id}.csv or a shot chart, or mend a file that was not used",
            )
        logged, copies = one_play_by_play(versions, () if charted is None else charted["event_id"])
        logged, strays = reconcile.without_strays(logged)
        gaps = score_doubts(logged.log, NBA)
        if charted is None:
            attempts, doubts = logged.attempts, []
        else:
            attempts, doubts = reconcile.with_chart(logged, charted, is_whole=not gaps)
        if len(attempts) > MOST_OF_ONE_OUTCOME and attempts["made"].nunique() == 1:
            cause = f"all {len(attempts)} attempts of the game in it have the same outcome"
            raise InputError(logged.path, cause, "Export the whole play-by-play, unfiltered")
        return GameLog(
            as_attempts(attempts, self.game_id),
            logged.events.reset_index(drop=True),
            [*copies, *strays, *gaps, *doubts],
        )

    def _parse(self) -> tuple[list[PlayByPlay], pd.DataFrame | None]:
        """Each play-by-play that has a shot, and the attempts of all the charts."""
        versions, charts = [], {}
        for file in self.files:
            table = file.table()
            rows = table.rows(self.game_id)
            if table.kind is not file.kind or rows.empty:
                raise InputError(file.path, "it changed while it was being read", "Run again")
            if file.kind is Kind.PLAY_BY_PLAY:
                versions.append(parse_play_by_play(file.path, rows, self.game_id))
            else:
                attempts = charted_attempts(file.path, rows)
                charts[file.path] = attempts.assign(rows_of_one_outcome=table.rows_of_one_outcome)
        # A file with both outcomes comes first, so that it vouches for the attempts that it has.
        charts = dict(sorted(charts.items(), key=lambda chart: chart[1].rows_of_one_outcome.max()))
        with_shots = [v for v in versions if any(event.kind == "shot" for event in v.log)]
        return with_shots, one_chart(charts) if charts else None


def labels_by_game(data: Path, files: Iterable[Found]) -> dict[str, GameLabels]:
    """Of files with the same rows of a game, the one with the shortest name stands for all."""
    games: dict[str, dict[tuple, LabelFile]] = defaultdict(dict)
    for found in sorted(files, key=lambda found: (len(found.name), found.name)):
        if found.kind in (Kind.PLAY_BY_PLAY, Kind.CHART, Kind.RETIMED_CHART):
            path, is_shared = data / found.name, len(found.digests) > 1
            for game_id, digest in found.digests.items():
                file = LabelFile(found.kind, digest, path, is_shared, found.fault)
                games[game_id].setdefault((found.kind, digest, found.fault or ()), file)
    labels = {}
    for game_id, distinct in games.items():
        has_chart = any(file.kind is Kind.CHART for file in distinct.values())
        keys = sorted(key for key in distinct if not (has_chart and key[0] is Kind.RETIMED_CHART))
        labels[game_id] = GameLabels(game_id, data, tuple(distinct[key] for key in keys))
    return labels
