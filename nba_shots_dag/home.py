"""The folder that holds everything the pipeline writes."""

import errno
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from filelock import FileLock, Timeout

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import InputError

FORMAT_VERSION = 2
HOME_VARIABLE = "NBA_SHOTS_HOME"
DEFAULT_HOME = Path("nba-shots-home")

log = logging.getLogger(__name__)


def default_home() -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or DEFAULT_HOME)


def read_json(path: Path) -> Any:
    """What a file of the home holds, or None before it has been written."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValueError as error:
        raise InputError(path, f"it is damaged ({error})", "Delete it and run again") from error


def write_json(path: Path, content: Any) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(content, indent=1), encoding="utf-8")


@contextmanager
def holding(lock_file: Path, what: str) -> Iterator[None]:
    """Wait for a lock that a thread may take twice, and that dies with its process."""
    lock = FileLock(lock_file, is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.warning("Another run is using %s. Waiting for it to finish.", what)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@dataclass(frozen=True)
class Home:
    """Where each thing lies. Only `create`, `remember` and `note` write."""

    root: Path

    def __post_init__(self) -> None:
        # MLflow and the workers of a cluster need absolute paths.
        object.__setattr__(self, "root", Path(self.root).expanduser().resolve())

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def model_report(self) -> Path:
        return self.reports / "calibration.html"

    @property
    def release_report(self) -> Path:
        return self.reports / "releases.html"

    @property
    def settings_file(self) -> Path:
        """The home's settings, which every run goes on with unless it is given others."""
        return self.root / "settings.yaml"

    @property
    def games(self) -> Path:
        return self.root / "games"

    @property
    def seasons(self) -> Path:
        return self.root / "seasons"

    def folder_of(self, kind: str, key: str) -> Path:
        """Where the results of one game or season lie. A key may be any text."""
        return self.root / kind / quote(key, safe="").replace(".", "%2E")

    def portable(self, path: Path) -> str:
        """A path as the home records it: relative if inside, so that it suits a copy too."""
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)

    @property
    def league(self) -> Path:
        """Results that draw on all games, or on all seasons."""
        return self.root / "league"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    @property
    def mlflow(self) -> Path:
        return self.root / "mlflow"

    @property
    def locks(self) -> Path:
        return self.root / "locks"

    @property
    def simulated(self) -> bool:
        return bool(self._record().get("simulated"))

    @property
    def data(self) -> Path | None:
        """The data folder of the last run."""
        folder = self._record().get("data")
        return self.root / folder if folder else None

    @property
    def format(self) -> int:
        return self._record().get("format", FORMAT_VERSION)

    def check_format(self) -> None:
        """Refuse a home that a newer nba-shots wrote."""
        if self.format not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                self.root,
                f"this home has format {self.format}, and this nba-shots reads {FORMAT_VERSION}",
                "Upgrade nba-shots, or name another folder with --home",
            )

    def create(self) -> None:
        """Make the folder a home, unless it is one, or that would write over someone's files."""
        self.check_format()
        ours = (self.games, self.seasons, self.league, self.models, self.reports)
        taken = [p.name for p in (*ours, self.warehouse, self.settings_file) if p.exists()]
        if self._marker.exists():
            return
        if taken:
            raise InputError(
                self.root,
                f"this is not a home, and it already holds {', '.join(taken)}",
                "Name a new or empty folder with --home",
            )
        with self.lock():
            if not self._marker.exists():
                write_json(self._marker, {"format": FORMAT_VERSION})

    def remember(self, data: Path, simulated: bool) -> None:
        """Record the data folder in use. Simulated and real games never share a home."""
        record = self._record()
        if record.get("simulated", simulated) != simulated:
            kinds = ("real", "simulated")
            raise InputError(
                data,
                f"these games are {kinds[simulated]}, "
                f"and those in {self.root} are {kinds[not simulated]}",
                "Name another folder with --home",
            )
        self.note(data=self.portable(data), simulated=simulated)

    def note(self, **entries: Any) -> None:
        with self.lock():
            record = self._record()
            if (updated := json.loads(json.dumps(record | entries))) != record:
                write_json(self._marker, updated)

    def noted(self, name: str) -> Any:
        return self._record().get(name)

    @contextmanager
    def lock(self, part: str = "home") -> Iterator[None]:
        """Be the only writer of a part. Readers need no lock, because every write is atomic."""
        try:
            with holding(self.locks / f"{part}.lock", f"the {part} of {self.root}"):
                yield
        except OSError as error:
            is_here = Path(error.filename or "/").is_relative_to(self.root)
            if not (is_here and error.errno in (errno.EACCES, errno.EROFS)):
                raise
            raise InputError(
                self.root,
                "you may not write to this home",
                "Change its permissions, or name another folder with --home",
            ) from error

    @property
    def _marker(self) -> Path:
        return self.root / "nba-shots-home.json"

    def _record(self) -> dict[str, Any]:
        if self.root.is_file():
            raise InputError(self.root, "this is a file", "Name a folder with --home")
        return read_json(self._marker) or {}
