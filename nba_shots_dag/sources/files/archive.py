"""The bytes inside a file, unpacked into memory and never onto the disk.

A member of a zip archive has a path like any file: `games.zip/folder/game.7z`.
"""

import gzip
import hashlib
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import cast

import py7zr
from py7zr.io import Py7zIO, WriterFactory

from nba_shots_dag.errors import InputError

GAME_SUFFIXES = (".7z", ".json", ".json.gz")
# A whole game at 25 Hz is about 120 MB, and under four times that when indented.
MAX_UNPACKED_BYTES = 750_000_000
_GZIP_START = b"\x1f\x8b"
_DAMAGED = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)
_DOWNLOAD_AGAIN = "Download or copy it again, or remove the file"


def unpack(path: Path) -> bytearray:
    """All of a game's JSON."""
    with _explained(path):
        _require_within_limit(path, path.stat().st_size if path.is_file() else 0)
    content = unpack_start(path, MAX_UNPACKED_BYTES + 1)
    _require_within_limit(path, len(content))
    return content


def unpack_start(path: Path, wanted_bytes: int) -> bytearray:
    """A file's content, out of its gzip or 7z if it has one, stopping soon after `wanted_bytes`."""
    sink = _Sink(wanted_bytes)
    with _opened(path) as file, suppress(_Enough):
        start = file.read(len(_GZIP_START))
        file.seek(0)
        if not start:
            raise InputError(path, "the file is empty", _DOWNLOAD_AGAIN)
        if path.suffix.lower() == ".7z":
            _pour_7z(path, file, sink)
        else:
            stream = gzip.GzipFile(fileobj=file) if start == _GZIP_START else file
            while chunk := stream.read(2**16):
                sink.write(chunk)
    return sink.content


def content_digest(path: Path) -> str:
    """The same for a file on the disk and for its copy in a zip archive."""
    with _opened(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def members(path: Path) -> list[Path]:
    """The files in a zip archive. Any other file stands for itself."""
    if path.suffix.lower() != ".zip":
        return [path]
    with _explained(path), zipfile.ZipFile(path) as archive:
        names = {member.filename for member in archive.infolist() if not member.is_dir()}
    if not names:
        raise InputError(path, "the archive is empty", _DOWNLOAD_AGAIN)
    return sorted({_inside(path, name) for name in names})


def file_on_disk(path: Path) -> Path:
    """The zip archive that holds this member, or else the file itself."""
    return next((p for p in path.parents if p.suffix.lower() == ".zip" and p.is_file()), path)


def is_beside(path: Path, name: str) -> bool:
    """Whether a file of that name lies in the same folder, on the disk or in a zip archive."""
    outer, other = file_on_disk(path), path.with_name(name)
    return os.path.lexists(other) if outer == path else other in members(outer)


def file_state(path: Path) -> list[int]:
    """Changes when the file, or the archive that it lies in, is touched."""
    try:
        status = (path if path.exists() else file_on_disk(path)).stat()
    except OSError:
        return []
    # A copy can keep the size and the modification time, but not the change time.
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _inside(archive: Path, name: str) -> Path:
    """Joined as text, so that a member named /etc/x stays under the archive."""
    return Path(f"{archive}/{name}")


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedIOBase]:
    with _explained(path), (outer := file_on_disk(path)).open("rb") as file:
        if outer == path:
            yield file
            return
        with zipfile.ZipFile(file) as archive:
            named = (m for m in archive.infolist() if m.filename.endswith(path.name))
            if not (member := next((m for m in named if _inside(outer, m.filename) == path), None)):
                raise InputError(path, "the archive holds no such file", "Check its name")
            _require_within_limit(path, member.file_size)
            try:
                stream = archive.open(member)
            except RuntimeError as error:  # A password, or a method that Python lacks.
                cause = f"it can't be taken out of the archive ({str(error).rpartition('> ')[2]})"
                raise InputError(path, cause, "Unzip the archive") from error
            with stream:
                yield cast(io.BufferedIOBase, stream)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGED, OSError, ValueError, NotImplementedError) as error:
        if strerror := getattr(error, "strerror", None):
            cause = f"the file cannot be read ({strerror})"
            raise InputError(
                path, cause, "Check that it exists and that you may read it"
            ) from error
        raise InputError(path, f"it is cut short or damaged ({error})", _DOWNLOAD_AGAIN) from None


def _require_within_limit(path: Path, unpacked_bytes: int) -> None:
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        raise InputError(
            path,
            f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB",
            "Keep one game to a file; a whole game is about 120 MB",
        )


class _Enough(Exception):
    """Stops the unpacking."""


class _Sink(Py7zIO, WriterFactory):
    """Collects unpacked bytes until it has enough."""

    def __init__(self, wanted_bytes: int) -> None:
        self.content, self.wanted_bytes = bytearray(), wanted_bytes

    def create(self, filename: str) -> Py7zIO:
        return self

    def write(self, s: bytes | bytearray) -> int:
        self.content += s
        if len(self.content) >= self.wanted_bytes:
            raise _Enough
        return len(s)

    def read(self, size: int | None = None) -> bytes:
        return bytes(self.content[:size])

    def seek(self, offset: int, whence: int = 0) -> int:
        return 0

    def flush(self) -> None:
        pass

    def size(self) -> int:
        return len(self.content)


class _ShortReads(io.BufferedReader):
    """py7zr unpacks all that one read returns, so short reads let a peek stop early."""

    most_bytes = MAX_UNPACKED_BYTES

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size if size is None else min(size, self.most_bytes))


def _pour_7z(path: Path, packed: io.BufferedIOBase, sink: _Sink) -> None:
    with _ShortReads(packed) as file:
        try:
            with py7zr.SevenZipFile(file) as archive:
                game = _only_game(path, archive.list())
                file.most_bytes = 2**14
                archive.extract(targets=[game], factory=sink)
        except (InputError, _Enough, MemoryError):
            raise
        except py7zr.PasswordRequired as error:
            raise InputError(path, "the archive has a password", "Pack it without one") from error
        # py7zr lets through whatever its parsers and codecs raise on damaged bytes.
        except Exception as error:
            cause = f"it is not a whole and sound 7z archive ({error})"
            raise InputError(path, cause, _DOWNLOAD_AGAIN) from error


def _only_game(path: Path, members: list[py7zr.FileInfo]) -> str:
    _require_within_limit(path, sum(member.uncompressed for member in members))
    names = [member.filename for member in members if not member.is_directory]
    games = [name for name in names if _is_visible_json(PurePosixPath(name))]
    if not names:
        fix = "Remove the file. Four are empty in the public mirror itself, which no download mends"
        raise InputError(path, "the archive is empty", fix)
    if len(games) != 1:
        cause = f"the archive holds {len(games)} JSON files"
        raise InputError(path, cause, "Keep exactly one game's JSON in each archive")
    return games[0]


def _is_visible_json(name: PurePosixPath) -> bool:
    # macOS packs a hidden "._" twin beside each file.
    return name.suffix.lower() == ".json" and not name.name.startswith(".")
