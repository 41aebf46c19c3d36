"""A stage's result, kept under the fingerprint of all that went into it."""

import dataclasses
import hashlib
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nba_shots_dag.home import read_json, write_json

Facts = dict[str, Any]


def fingerprint(*parts: Any) -> str:
    """A short digest of anything that JSON can hold, and of dataclasses of such things."""
    text = json.dumps(parts, sort_keys=True, default=dataclasses.asdict)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@dataclass(frozen=True)
class Output:
    """A finished result: its files are in `folder`, and `facts` are what its stage said of it."""

    fingerprint: str
    folder: Path
    facts: Facts


@dataclass(frozen=True)
class Store:
    """Where one stage keeps its result for one game, one season or the whole league.

    A new result is built beside the old one and takes over when a pointer is replaced, so a
    stage that writes several files still changes all of them or none.
    """

    folder: Path

    def current(self) -> Output | None:
        pointer = read_json(self._pointer)
        if pointer is None or not (self.folder / pointer["fingerprint"]).is_dir():
            return None
        return Output(
            pointer["fingerprint"], self.folder / pointer["fingerprint"], pointer["facts"]
        )

    def holds(self, wanted: str) -> bool:
        current = self.current()
        return current is not None and current.fingerprint == wanted

    def ensure(self, wanted: str, build: Callable[[Path], Facts]) -> Output:
        """The result with the fingerprint `wanted`. `build` fills a folder if there is none."""
        current = self.current()
        if current is None or current.fingerprint != wanted:
            folder = self.folder / wanted
            shutil.rmtree(folder, ignore_errors=True)  # What a killed attempt left.
            folder.mkdir(parents=True, exist_ok=True)
            facts = json.loads(json.dumps(build(folder)))  # As a later run will read them.
            write_json(self._pointer, {"fingerprint": wanted, "facts": facts})
            current = Output(wanted, folder, facts)
        for older in self.folder.iterdir():
            if older.is_dir() and older != current.folder:
                shutil.rmtree(older, ignore_errors=True)
        return current

    def clear(self) -> None:
        self._pointer.unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def _pointer(self) -> Path:
        return self.folder / "current.json"


def outputs_under(folder: Path) -> list[Output]:
    """The current result of every stage that has a store in `folder`."""
    stores = (Store(path) for path in sorted(folder.glob("*/")))
    return [output for store in stores if (output := store.current())]
