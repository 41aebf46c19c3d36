"""`nba-shots ui`."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from nba_shots_dag.cli.shared import HomeOption, out
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.explorer.server import LOOPBACK, listening
from nba_shots_dag.home import DEFAULT_HOME, HOME_VARIABLE, Home

_STOP_WITHIN_S = 15


def ui(
    data: Annotated[
        Path | None,
        typer.Option(
            help="The data folder to watch. Without it, that of the last run.",
            exists=True,
            file_okay=False,
        ),
    ] = None,
    port: Annotated[int, typer.Option(help="Dagster's port.", min=1, max=65535)] = 3000,
    mlflow_port: Annotated[int, typer.Option(help="MLflow's port.", min=1, max=65535)] = 5050,
    manual: Annotated[
        bool, typer.Option("--manual", help="Start no run by sensor or schedule.")
    ] = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Serve Dagster and MLflow on the home, and keep it up to date, until Ctrl-C."""
    from nba_shots_dag.defs.environment import (
        MANUAL_VARIABLE,
        MLFLOW_LINK_VARIABLE,
        STARTED_VARIABLE,
    )
    from nba_shots_dag.defs.instance import open_instance
    from nba_shots_dag.defs.tracker import QUIET_MLFLOW, embedded_store
    from nba_shots_dag.pipeline.project import DATA_VARIABLE

    served = Home(home)
    served.create()
    listening(port, "--port").close()
    listening(mlflow_port, "--mlflow-port").close()
    with open_instance(served):
        pass  # Its store is made here, before Dagster's processes can race to make it.
    environment = os.environ | QUIET_MLFLOW
    environment |= {
        HOME_VARIABLE: str(served.root),
        MLFLOW_LINK_VARIABLE: f"http://{LOOPBACK}:{mlflow_port}",
        STARTED_VARIABLE: str(time.time()),
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # Workers for features not used here.
    }
    environment |= {DATA_VARIABLE: str(data.resolve())} if data else {}
    environment |= {MANUAL_VARIABLE: "1"} if manual else {}
    store = embedded_store(served)
    commands = {
        "Dagster": (port, ["dagster", "dev", "--module-name", "nba_shots_dag.definitions"]),
        "MLflow": (
            mlflow_port,
            ["mlflow", "server", "--backend-store-uri", store, "--workers", "1"],
        ),
    }
    # SIGINT too: a shell ignores it for a background job, and Dagster would then never stop.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As `nohup` leaves it.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        servers = {
            name: stack.enter_context(_serving(served, name, at, command, environment))
            for name, (at, command) in commands.items()
        }
        for name, (at, _) in commands.items():
            while not _answers(at):
                _watch(served, servers)
            out.print(f"{name:<9}http://{LOOPBACK}:{at}")
        if (watched := data or served.data) is None:
            out.print("This home has no data folder yet. Name one with --data.", style="yellow")
        elif not manual:
            out.print(f"What is new or stale in {watched} runs by itself.", soft_wrap=True)
        out.print("Ctrl-C stops both.")
        while True:
            _watch(served, servers)


@contextmanager
def _serving(
    home: Home, name: str, port: int, command: list[str], environment: dict[str, str]
) -> Iterator[subprocess.Popen]:
    log = _log(home, name)
    with log.open("wb") as output:
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", *command, "--host", LOOPBACK, "--port", str(port)],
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
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(server.pid, signal.SIGTERM)
            server.wait(_STOP_WITHIN_S)
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)


def _watch(home: Home, servers: dict[str, subprocess.Popen]) -> None:
    time.sleep(0.3)
    for name, server in servers.items():
        if server.poll() is not None:
            raise NbaShotsError(f"{name} stopped. Its log is {_log(home, name)}.")


def _log(home: Home, name: str) -> Path:
    return (home.dagster if name == "Dagster" else home.mlflow) / "server.log"


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
