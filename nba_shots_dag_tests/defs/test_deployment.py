"""docker-compose.yml's own commands, environment and health checks, run as local processes."""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import requests
import yaml

from nba_shots_dag.pipeline.registry import champion
from nba_shots_dag.settings import read_settings
from nba_shots_dag.storage.tracker_queue import tracker_is_behind
from nba_shots_dag_tests.homes import Site
from nba_shots_dag_tests.servers import free_port, running, wait_until

ROOT = Path(__file__).parents[2]
COMPOSE = (ROOT / "docker-compose.yml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]
PORTS = {"postgres": 5432, "mlflow": 5050, "scheduler": 8786, "code": 4000, "webserver": 3000}
PASSWORD = "for-this-test"


def test_every_service_is_checked_and_private():
    assert all("healthcheck" in service for service in SERVICES.values())
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert ports
    assert all(port.startswith("127.0.0.1:") for port in ports)
    assert set(re.findall(r"PASSWORD: (.*?)\?", COMPOSE)) == {"${POSTGRES_PASSWORD:"}
    assert re.findall(r"^USER (\w+)", (ROOT / "Dockerfile").read_text(), re.M) == ["shots"]


def test_one_service_fills_the_home_volume_before_the_others_mount_it():
    def mounts_home(name):
        return "home:/srv/home" in SERVICES[name]["volumes"]

    later = {name for name in SERVICES if "webserver" in SERVICES[name].get("depends_on", {})}
    assert set(filter(mounts_home, SERVICES)) - later == {"webserver"}


class Deployment:
    """The services with every host on loopback, free ports, and `/srv` in the site's folder."""

    def __init__(self, site, stack):
        self.site, self.stack, self.started = site, stack, {}
        self.ports = {port: free_port() for port in (*PORTS.values(), 8787, 8790)}

    def local(self, text):
        text = re.sub(r"\$\{POSTGRES_PASSWORD.*\}", PASSWORD, text)
        text = re.sub(r"0\.0\.0\.0|^(postgres|code)$|(mlflow|scheduler)(?=:)", "127.0.0.1", text)
        text = re.sub(r"\b\d{4}\b", lambda port: str(self.ports[int(port[0])]), text)
        return text.replace("/srv", str(self.site.folder))

    def environment(self, name):
        given = {key: self.local(value) for key, value in SERVICES[name]["environment"].items()}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        return os.environ | given | {"PATH": path}

    def start(self, name, *options):
        command = [*map(self.local, shlex.split(SERVICES[name]["command"])), *options]
        log = self.site.folder / f"{name}-{free_port()}.log"
        process = running(command, log, env=self.environment(name), cwd=self.site.folder)
        self.started[name] = self.stack.enter_context(process), log
        return self.started[name][0]

    def wait_for(self, name):
        process, log = self.started[name]
        check = list(map(self.local, shlex.split(SERVICES[name]["healthcheck"]["test"])))

        def is_healthy():
            assert process.poll() is None, log.read_text()
            listening = name not in PORTS or _listens(self.ports[PORTS[name]])
            return listening and subprocess.call(check, env=self.environment(name)) == 0

        wait_until(is_healthy, name, every_s=0.3)

    def run_statuses(self):
        query = "{ runsOrError { ... on Runs { results { jobName status } } } }"
        url = f"http://127.0.0.1:{self.ports[3000]}/graphql"
        runs = requests.post(url, json={"query": query}).json()["data"]["runsOrError"]["results"]
        return {run["jobName"]: run["status"] for run in runs}


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def postgres(port, log):
    programs = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    if not programs:
        pytest.skip("Debian's Postgres is not installed")
    # Postgres refuses to run as root, and its own user cannot enter pytest's folders.
    user = {"user": "postgres"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, "postgres")
        Path(folder, "password").write_text(PASSWORD)
        make = f"{programs[-1]}/initdb -D db -U shots -A scram-sha-256 --pwfile password --no-sync"
        subprocess.run(make.split(), cwd=folder, check=True, **user)
        serve = f"{programs[-1]}/postgres -D db -F -h 127.0.0.1 -p {port} -k {folder}"
        with running(serve.split(), log, cwd=folder, **user) as server:
            address = f"host=127.0.0.1 port={port} user=shots password={PASSWORD} dbname=postgres"
            create = [programs[-1] / "psql", address, "-f", ROOT / "docker/databases.sql"]
            wait_until(lambda: subprocess.call(create) == 0, "Postgres")
            try:
                yield
            finally:
                server.send_signal(signal.SIGQUIT)  # Its children leave the process group.
                server.wait()


def test_dropped_files_reach_the_warehouse_although_a_worker_is_killed(built_site, tmp_path):
    site = Site(tmp_path)
    shutil.copytree(built_site.data, site.data)
    site.home.create()
    read_settings(built_site.config).save(site.home.settings_file)
    shutil.copytree(ROOT / "docker", site.home.dagster)

    with ExitStack() as stack:
        deployment = Deployment(site, stack)
        stack.enter_context(postgres(deployment.ports[5432], tmp_path / "postgres.log"))
        for name in ("code", "webserver", "scheduler"):
            deployment.start(name)
        for name in ("code", "webserver", "scheduler"):
            deployment.wait_for(name)
        # The others start while the daemon's sensor waits to see that the files stand still.
        deployment.start("daemon")
        deployment.start("mlflow")
        workers = [deployment.start("worker", "--host", "127.0.0.1") for _ in range(2)]
        for name in ("worker", "mlflow"):
            deployment.wait_for(name)

        wait_until(lambda: list(site.home.games.glob("*/corrected_shots")), "shots", every_s=0.01)
        os.killpg(workers[0].pid, signal.SIGKILL)
        deployment.wait_for("daemon")
        wait_until(
            lambda: deployment.run_statuses()["catch_up"] != "STARTED", "the run", 900, every_s=1
        )
        statuses = deployment.run_statuses()
        alias = requests.get(
            f"http://127.0.0.1:{deployment.ports[5050]}/api/2.0/mlflow/registered-models/alias",
            params={"name": "shot_model", "alias": "champion"},
        ).json()

    assert statuses == {"catch_up": "SUCCESS"}
    assert site.tables() == built_site.tables()
    assert {"key": "model_id", "value": champion(site.home).id} in alias["model_version"]["tags"]
    assert not tracker_is_behind(site.home)
    assert not (site.home.mlflow / "mlflow.db").exists()
