"""The files of a data folder, and what each holds. Its content says so, not its name or place."""

import os
import re
import stat
from dataclasses import dataclass, field
from pathlib import Path

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home
from nba_shots_dag.sources.archive import (
    GAME_SUFFIXES,
    content_digest,
    file_on_disk,
    members,
    unpack_start,
)
from nba_shots_dag.sources.label_tables import LAYOUTS, Kind, LabelTable, unknown_kind
from nba_shots_dag.sources.seasons import season_of_table, table_name
from nba_shots_dag.sources.sportvu import peek_game_id
from nba_shots_dag.sources.tables import JSON_START, as_text, letters

MAX_FILES = 100_000  # A season has about 2,500.
START_BYTES = 2**15
_HOME_MARKER = "nba-shots-home.json"
_HIDDEN = (".", "~$", "__MACOSX")  # The second is a spreadsheet's lock file.
_GAME_KEYS = re.compile(r'"moments"\s*:|^\s*\{\s*"game(id|date)"\s*:\s*[^\s[{]')


@dataclass(frozen=True)
class Found:
    """What one file holds. With no `digests` it is not used, and `fault` says why."""

    name: str
    """Its path from the data folder, through the zip archive if it lies in one."""
    kind: Kind | None = None
    digests: dict[str, str] = field(default_factory=dict)
    """Of its content, by game id, or by season for a player table."""
    fault: tuple[str, str] | None = None
    """The cause and the fix."""
    retry: bool = False
    """The fault is the machine's, and may pass while the file stays as it is."""


def data_files(data: Path) -> list[Path]:
    """Every file under `data`, but for hidden ones and those of a home."""
    files: list[Path] = []
    entered = set()

    def unlisted(error: OSError) -> None:
        if (folder := Path(error.filename)) != data:
            files.append(folder)  # Opening it gives the reason.

    for top, folders, names in os.walk(data, onerror=unlisted, followlinks=True):
        folder = Path(top)
        is_inner_home = _HOME_MARKER in names and folder != data
        if is_inner_home or folder.resolve() in entered:
            folders.clear()
            continue
        entered.add(folder.resolve())
        ours = _entries_of_home(folder) if _HOME_MARKER in names else set()
        folders[:] = sorted(n for n in folders if not n.startswith(_HIDDEN) and n not in ours)
        paths = (folder / n for n in sorted(names) if not n.startswith(_HIDDEN) and n not in ours)
        files += [path for path in paths if not _is_pipe_or_device(path)]
        if len(files) > MAX_FILES:
            cause = f"it holds more than the limit of {MAX_FILES:,} files"
            raise InputError(data, cause, "Name a folder that holds only basketball data")
    return files


def file_state(path: Path) -> list[int]:
    """Changes when the file, or the archive that it lies in, is touched."""
    try:
        status = (path if path.exists() else file_on_disk(path)).stat()
    except OSError:
        return []
    # A copy can keep the size and the modification time, but not the change time.
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def examine(data: Path, path: Path, *, labels_only: bool = False) -> list[Found]:
    """What a file holds, or each member of a zip archive. With `labels_only`, games are skipped."""
    try:
        inside = members(path)
    except InputError as error:
        return [_failed(path.relative_to(data), error)]
    names = [member.relative_to(data) for member in inside]
    shown = [name for name in names if not any(part.startswith(_HIDDEN) for part in name.parts)]
    return [found for name in shown if (found := _examine(data, name, labels_only))]


def _examine(data: Path, name: Path, labels_only: bool) -> Found | None:
    path, kind = data / name, None
    try:
        if season := season_of_table(data, path):
            kind = Kind.PLAYER_TABLE
            return Found(name.as_posix(), kind, {season: content_digest(path)})
        # Too little may be left of a broken download to tell by its content.
        is_7z = name.suffix.lower() == ".7z"
        if is_7z or (len(name.parts) == 1 and name.name.lower().endswith(GAME_SUFFIXES)):
            kind = Kind.GAME
        start = "" if is_7z else as_text(unpack_start(path, START_BYTES)[:START_BYTES])
        if is_7z or _GAME_KEYS.search(start):
            kind = Kind.GAME
            if labels_only:
                return None
            return Found(name.as_posix(), kind, {peek_game_id(path): content_digest(path)})
        kind = None
        table = _label_table(path, start)
        return Found(name.as_posix(), table.kind, table.digests())
    except InputError as error:
        return _failed(name, error, kind)


def _label_table(path: Path, start: str) -> LabelTable:
    if table_name(path):
        cause = "it is named like a player table, but is not in a folder named after a season"
        raise InputError(path, cause, "Move it to a folder like seasons/2015-16")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(path, "it is a spreadsheet's own format", "Save it as CSV")
    # A header comes first, so a large file of another kind need not be read. JSON has no header.
    words = letters(start)
    if not (JSON_START.match(start) or any(letters(name) in words for name in LAYOUTS)):
        raise unknown_kind(path)
    return LabelTable(path)


def _failed(name: Path, error: InputError, kind: Kind | None = None) -> Found:
    retry = isinstance(error.__cause__, OSError)
    return Found(name.as_posix(), kind, fault=(error.cause, error.fix), retry=retry)


def _is_pipe_or_device(path: Path) -> bool:
    """Reading one might never end. A file that can't be looked at is kept, to be reported."""
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except OSError:
        return False


def _entries_of_home(root: Path) -> set[str]:
    """What to pass over in a data folder that is its own home."""
    home = Home(root)
    folders = (home.games, home.league, home.models, home.reports, home.dagster, home.mlflow)
    entries = (*folders, home.locks, home.warehouse, home.settings_file)
    return {_HOME_MARKER, *(entry.name for entry in entries)}
