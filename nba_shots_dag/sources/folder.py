"""The files of a data folder, and what each holds."""

import os
import stat
from dataclasses import replace
from pathlib import Path

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home
from nba_shots_dag.sources.files.archive import GAME_SUFFIXES, content_digest, members
from nba_shots_dag.sources.files.read_table import start_of
from nba_shots_dag.sources.nba.label_tables import label_table
from nba_shots_dag.sources.nba.seasons import season_of_table
from nba_shots_dag.sources.provider import NOT_NEEDED, Found, Kind
from nba_shots_dag.sources.providers import PROVIDERS

MAX_FILES = 100_000  # A season has about 2,500.
_HOME_MARKER = "nba-shots-home.json"
_HIDDEN = (".", "~$", "__MACOSX")  # The second is a spreadsheet's lock file.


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
        kind = Kind.GAME
        for provider in PROVIDERS:
            if part := provider.recognise(path):
                if labels_only or part == NOT_NEEDED:
                    return None
                found = Found(name.as_posix(), kind, provider=provider.name, part=part)
                return _with_digest(found, path)
        # Too little may be left of a broken download to tell by its content.
        is_named_like_a_game = len(name.parts) == 1 and name.name.lower().endswith(GAME_SUFFIXES)
        kind = Kind.GAME if is_named_like_a_game else None
        start, kind = start_of(path), None
        table = label_table(path, start)
        return Found(name.as_posix(), table.kind, table.digests())
    except InputError as error:
        return None if labels_only and kind is Kind.GAME else _failed(name, error, kind)


def _with_digest(found: Found, path: Path) -> Found:
    """A part that can't be opened stays with its game, which must not go on without it."""
    assert found.part
    try:
        return replace(found, digests={found.part.role: content_digest(path)})
    except InputError as error:
        failed = _failed(Path(found.name), error)
        return replace(found, fault=failed.fault, retry=failed.retry)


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
