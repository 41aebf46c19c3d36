"""Which game each file of a data folder holds. Only new and touched files are opened."""

import os
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home, read_json, write_json
from nba_shots_dag.sources.archive import GAME_SUFFIXES, GameFile
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.seasons import (
    list_seasons,
    misplaced_tables,
    season_files,
    season_folder,
)
from nba_shots_dag.sources.sportvu import peek_game_id
from nba_shots_dag.storage.store import file_digest, fingerprint

UNREADABLE = "unreadable-"


@dataclass(frozen=True)
class GameLog:
    """What the scorer logged about one game, and what is doubtful about it."""

    attempts: pd.DataFrame
    shooting_fouls: pd.DataFrame | None
    events: pd.DataFrame | None
    doubts: list[str]


@dataclass(frozen=True)
class GameLabels:
    """One game's labels, not yet read. `digest` changes only with their content."""

    game_id: str
    digest: str
    has_play_by_play: bool
    has_chart: bool
    data: Path
    state: str

    def read(self) -> GameLog:
        labels = _labels(self.data, self.state)
        return GameLog(labels.attempts(self.game_id), labels.shooting_fouls(self.game_id), None, [])


@dataclass(frozen=True)
class Catalog:
    """What a data folder holds."""

    games: dict[str, list[GameFile]]
    seasons: dict[str, str]  # The digest of each season's tables.
    unused: dict[str, str]  # Why each file was not used, and the fix.
    data: Path
    state: str

    def labels(self, game_id: str) -> GameLabels:
        source = _labels(self.data, self.state)
        logged, charted = source.kinds(game_id)
        digest = source.fingerprint(game_id)
        return GameLabels(game_id, digest, logged, charted, self.data, self.state)


def read_catalog(home: Home, data: Path) -> Catalog:
    seasons = {
        season: fingerprint(
            {path.name: _digest(path) for path in season_files(season_folder(data, season))}
        )
        for season in list_seasons(data)
    }
    unused = {
        error.path.relative_to(data).as_posix(): f"{error.cause}. {error.fix}."
        for error in misplaced_tables(data)
    }
    return Catalog(game_files(home, data), seasons, unused, data, labels_state(data))


@lru_cache(maxsize=1)
def _labels(data: Path, state: str) -> LabelSource:
    return LabelSource(data)


def _digest(path: Path) -> str:
    try:
        return file_digest(path)
    except OSError as error:
        return f"unreadable: {error.errno}"


def game_files(home: Home, data: Path) -> dict[str, list[GameFile]]:
    """The files under each game's id. A file that shows no id stands under a key of its own."""
    paths = game_paths(data)
    cache_file = home.league / "catalog.json"
    known = read_json(cache_file) or {}

    def entry(path: Path) -> dict:
        state, last = _state(path), known.get(str(path))
        return last if last and last["state"] == state else {"state": state, **_identify(path)}

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        entries = dict(zip(map(str, paths), pool.map(entry, paths), strict=True))
    if entries and entries != known:
        write_json(cache_file, entries)
    files = defaultdict(list)
    for path, found in entries.items():
        files[found["key"]].append(GameFile(Path(path), Path(path).name, found["digest"]))
    return dict(sorted(files.items()))


def labels_state(data: Path) -> str:
    """Changes when a play-by-play or shot chart file is touched."""
    return _states([*data.glob("events/[!.]*"), *data.glob("shots/[!.]*")])


def folder_state(data: Path) -> str:
    """Changes when any input is touched, so it stands still only once copying has ended."""
    return fingerprint(
        labels_state(data), _states([*game_paths(data), *data.glob("seasons/*/[!.]*")])
    )


def game_paths(data: Path) -> list[Path]:
    named = (path for path in data.glob("[!.]*") if path.name.lower().endswith(GAME_SUFFIXES))
    return sorted(path for path in named if path.is_file())


def _identify(path: Path) -> dict[str, str]:
    digest = ""
    try:
        digest = file_digest(path)
        return {"key": peek_game_id(path), "digest": digest}
    except (InputError, OSError):
        # The full read gives the reason. A key names a folder and a partition, so it is kept plain.
        plain_name = re.sub(r"[^A-Za-z0-9]+", "-", path.name)[:60]
        return {"key": f"{UNREADABLE}{plain_name}-{fingerprint(path.name)[:6]}", "digest": digest}


def _state(path: Path) -> list[int]:
    try:
        status = path.stat()
    except FileNotFoundError:
        return []
    # A copy can keep the size and the modification time, but not the change time.
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _states(paths: list[Path]) -> str:
    return fingerprint({str(path): _state(path) for path in paths})
