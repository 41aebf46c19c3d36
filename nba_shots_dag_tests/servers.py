"""Starting local servers for a test, and being sure that they end with it."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def running(command, log, **options):
    """A process in a group of its own, which is killed with all its children at the end."""
    with log.open("wb") as output:
        process = subprocess.Popen(
            [str(part) for part in command],
            stdout=output,
            stderr=output,
            start_new_session=True,
            **options,
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_until(holds, what, seconds=300, every_s=0.2):
    """The first true value of `holds()`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := holds()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(every_s)
    return value
