"""A stage's result, kept under the fingerprint of all that went into it."""

import dataclasses
import hashlib
import json
import os
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nba_shots_dag.home import write_json

Facts = dict[str, Any]

# What later stages read. Pages and posteriors are left out: they differ from one build to the next.
_DATA_SUFFIXES = (".parquet", ".npz", ".json")
GRACE_S = 600


def fingerprint(*parts: Any) -> str:
    """A short digest of anything that JSON can hold, and of dataclasses of such things."""
    text = json.dumps(parts, sort_keys=True, default=dataclasses.asdict)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@dataclass(frozen=True)
class Output:
    """A finished result. Its files are in `folder`, and `facts` are what its stage said of it."""

    folder: Path
    fingerprint: str
    """Of what went in."""
    digest: str
    """Of what came out, so a stage that is redone to the same result disturbs no later one."""
    facts: Facts

    @property
    def unusable(self) -> str | None:
        """Why its stage `rejected` the input, or `skipped` it for lack of anything to work from."""
        return self.facts.get("rejected") or self.facts.get("skipped")


@dataclass(frozen=True)
class Store:
    """Where one stage keeps its result for one game, one season or the whole home.

    A new result is built in a folder of its own and takes over when a pointer is replaced, so a
    stage that writes several files still changes all of them or none.
    """

    folder: Path
    grace_s: float = GRACE_S
    """How long a replaced result stays, for whoever was about to open it."""

    def current(self) -> Output | None:
        """None before the first result, and if one of its files is gone or has another size."""
        try:
            pointer = json.loads(self._pointer.read_bytes())
            made_from = pointer["fingerprint"]
            # Pointers of format 1 hold only the fingerprint and the facts.
            folder = self.folder / pointer.get("folder", made_from)
            sizes = pointer.get("sizes", {})
            if any((folder / name).stat().st_size != size for name, size in sizes.items()):
                return None
            output = Output(folder, made_from, pointer.get("digest", made_from), pointer["facts"])
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            return None
        return output if folder.is_dir() else None

    def ensure(self, wanted: str, build: Callable[[Path], Facts]) -> Output:
        """The result with the fingerprint `wanted`, built only if the store does not hold it."""
        current = self.current()
        return current if current and current.fingerprint == wanted else self.replace(wanted, build)

    def replace(self, wanted: str, build: Callable[[Path], Facts]) -> Output:
        """Have `build` fill an empty folder, which then becomes the result."""
        folder = self.folder / f"{wanted}-{secrets.token_hex(3)}"
        folder.mkdir(parents=True)
        try:
            facts = json.loads(json.dumps(build(folder)))  # As a later run will read them.
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
        data = {name: file_digest(p) for name, p in files.items() if p.suffix in _DATA_SUFFIXES}
        output = Output(folder, wanted, fingerprint(data or wanted), facts)
        if replaced := self.current():
            os.utime(replaced.folder)
        sizes = {name: path.stat().st_size for name, path in files.items()}
        write_json(self._pointer, vars(output) | {"folder": folder.name, "sizes": sizes})
        self.prune()
        return output

    def prune(self) -> None:
        """Delete replaced results, and what killed attempts left, once their grace is over."""
        folders = list(self.folder.glob("*/"))
        if len(folders) < 2 or not (current := self.current()):
            return
        for folder in set(folders) - {current.folder}:
            # Windows keeps a file that a reader has open, until the next pruning.
            with suppress(FileNotFoundError, PermissionError):
                if not self.grace_s or time.time() - folder.stat().st_mtime > self.grace_s:
                    shutil.rmtree(folder)

    @property
    def _pointer(self) -> Path:
        return self.folder / "current.json"
