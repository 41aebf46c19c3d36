"""The JSON inside a game file, unpacked into memory and never onto the disk."""

import gzip
import io
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import py7zr
from py7zr.io import Py7zIO, WriterFactory

from nba_shots_dag.errors import InputError

GAME_SUFFIXES = (".7z", ".json", ".json.gz")
# A whole game at 25 Hz is about 120 MB, and under four times that when indented.
MAX_UNPACKED_BYTES = 750_000_000
_DOWNLOAD_AGAIN = "Download or copy the game again, or remove the file"


@dataclass(frozen=True)
class GameFile:
    path: Path
    name: str  # Relative to the data folder.
    digest: str


def unpack(path: Path) -> bytearray:
    """All of the game's JSON."""
    content = unpack_start(path, MAX_UNPACKED_BYTES + 1)
    _require_within_limit(path, len(content))
    return content


def unpack_start(path: Path, wanted_bytes: int) -> bytearray:
    """The game's JSON, stopping soon after `wanted_bytes`."""
    sink = _Sink(wanted_bytes)
    try:
        size = path.stat().st_size
        if size == 0:
            raise InputError(path, "the file is empty", _DOWNLOAD_AGAIN)
        _require_within_limit(path, size)
        with suppress(_Enough):
            (_pour_7z if path.suffix.lower() == ".7z" else _pour_stream)(path, sink)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        cause = f"the gzip file is cut short or damaged ({error})"
        raise InputError(path, cause, _DOWNLOAD_AGAIN) from error
    except OSError as error:
        cause = f"the file cannot be read ({error.strerror})"
        raise InputError(path, cause, "Check that it exists and that you may read it") from error
    return sink.content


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


class _ShortReads(io.FileIO):
    """py7zr unpacks all that one read returns, so short reads let a peek stop early."""

    most_bytes = MAX_UNPACKED_BYTES

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size if size is None else min(size, self.most_bytes))


def _pour_stream(path: Path, sink: _Sink) -> None:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
        while chunk := stream.read(2**18):
            sink.write(chunk)


def _pour_7z(path: Path, sink: _Sink) -> None:
    with _ShortReads(path) as file:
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
        raise InputError(path, "the archive is empty", _DOWNLOAD_AGAIN)
    if len(games) != 1:
        cause = f"the archive holds {len(games)} JSON files"
        raise InputError(path, cause, "Keep exactly one game's JSON in each archive")
    return games[0]


def _is_visible_json(name: PurePosixPath) -> bool:
    # macOS packs a hidden "._" twin beside each file.
    return name.suffix.lower() == ".json" and not name.name.startswith(".")
