"""`nba-shots ui`."""

import os
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from nba_shots_dag.cli.background import interrupt_on_any_stop, serving
from nba_shots_dag.cli.shared import HomeOption, out
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.explorer.server import LOOPBACK, listening
from nba_shots_dag.home import DEFAULT_HOME, HOME_VARIABLE, Home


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
    definitions = ["--module-name", "nba_shots_dag.definitions"]
    webserver = ["dagster-webserver", *definitions, *_address(port)]
    daemon = ["dagster-daemon", "run", *definitions]
    mlflow = ["mlflow", "server", "--backend-store-uri", embedded_store(served), "--workers", "1"]
    commands = {
        served.dagster / "server.log": webserver,
        served.dagster / "daemon.log": daemon,
        served.mlflow / "server.log": [*mlflow, *_address(mlflow_port)],
    }
    interrupt_on_any_stop()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        servers = {
            log: stack.enter_context(serving(command, log, environment))
            for log, command in commands.items()
        }
        for name, at in (("Dagster", port), ("MLflow", mlflow_port)):
            while not _answers(at):
                _watch(servers)
            out.print(f"{name:<9}http://{LOOPBACK}:{at}")
        if (watched := data or served.data) is None:
            out.print("This home has no data folder yet. Name one with --data.", style="yellow")
        elif not manual:
            out.print(f"What is new or stale in {watched} runs by itself.", soft_wrap=True)
        out.print("Ctrl-C stops both.")
        while True:
            _watch(servers)


def _address(port: int) -> list[str]:
    return ["--host", LOOPBACK, "--port", str(port)]


def _watch(servers: dict[Path, subprocess.Popen]) -> None:
    time.sleep(0.3)
    for log, server in servers.items():
        if server.poll() is not None:
            raise NbaShotsError(f"A server stopped. Its log is {log}.")


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
