"""Timing the command as users call it, from this checkout or another."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

CHECKOUT = Path(__file__).parents[1]
_ENTRY = "from nba_shots_dag.cli.main import app; app()"
_STAGE_LINE = re.compile(r"^  (\w+) +([\d.]+) s$", re.MULTILINE)


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_gb: float
    """Of the command and its workers together. Memory that they share counts once."""
    printed: str

    @property
    def stages(self) -> dict[str, float]:
        seconds: dict[str, float] = {}
        for name, taken in _STAGE_LINE.findall(self.printed):
            seconds[name] = seconds.get(name, 0) + float(taken)
        return seconds


def timed(*arguments: object, code: Path = CHECKOUT) -> Timed:
    """Run `nba-shots` with the package that lies in `code`. Paths must be absolute."""
    with tempfile.TemporaryFile("w+") as log:
        started, peak_bytes = time.perf_counter(), 0
        command = psutil.Popen(
            [sys.executable, "-c", _ENTRY, *map(str, arguments)],
            cwd=code,
            env=os.environ | {"PYTHONPATH": str(code)},
            stdout=log,
            stderr=log,
        )
        while not _ends_soon(command):
            with suppress(psutil.Error):
                family = [command, *command.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(each.memory_full_info().pss for each in family))
        seconds = time.perf_counter() - started
        log.seek(0)
        printed = log.read()
    if command.returncode:
        raise SystemExit(f"nba-shots {arguments[0]} failed:\n{printed}")
    return Timed(seconds, peak_bytes / 1e9, printed)


def _ends_soon(command: psutil.Popen) -> bool:
    with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
        command.wait(3)
    return command.poll() is not None
