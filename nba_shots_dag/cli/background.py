"""Servers that run beside the command and end with it, their own children included."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_STOP_WITHIN_S = 15


def interrupt_on_any_stop() -> None:
    """Make a kill, or a closed terminal, unwind the command as Ctrl-C does."""
    # SIGINT too: a shell ignores it for a background job, and Dagster would then never stop.
    stops = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup`
        stops.append(signal.SIGHUP)
    for stop in stops:
        signal.signal(stop, signal.default_int_handler)


@contextmanager
def serving(
    command: list[str], log: Path, environment: dict[str, str]
) -> Iterator[subprocess.Popen]:
    """Run a program that was installed with this Python, in the log's folder."""
    name, *arguments = command
    program = shutil.which(name, path=sysconfig.get_path("scripts")) or name
    with log.open("wb") as output:
        server = subprocess.Popen(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=environment,
            cwd=log.parent,
            start_new_session=True,  # So that its own children can be stopped with it.
        )
    try:
        yield server
    finally:
        _stop(server)


def _stop(server: subprocess.Popen) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(server.pid)], capture_output=True)
        return
    with suppress(ProcessLookupError, subprocess.TimeoutExpired):
        os.killpg(server.pid, signal.SIGTERM)
        server.wait(_STOP_WITHIN_S)
    # macOS refuses a signal to a group whose members have all ended.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(server.pid, signal.SIGKILL)
