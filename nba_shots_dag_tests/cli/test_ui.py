import socket

import psutil
import requests

from nba_shots_dag.pipeline.stages import all_stages
from nba_shots_dag_tests.homes import nba_shots
from nba_shots_dag_tests.servers import COMMAND, free_port, has_ended, running, wait_until


def test_both_servers_show_the_home_on_loopback_and_end_with_the_command(built_site, tmp_path):
    home, log = built_site.copy(tmp_path / "copy").home, tmp_path / "ui.log"
    port, mlflow_port = free_port(), free_port()
    options = ["--manual", "--home", home.root, "--port", port, "--mlflow-port", mlflow_port]
    with running([COMMAND, "ui", *options], log) as ui:
        try:
            wait_until(lambda: ui.poll() is not None or "Ctrl-C" in log.read_text(), "the servers")
            assert ui.poll() is None, log.read_text()
            query = {"query": "{ assetNodes { description } }"}
            assets = requests.post(f"http://127.0.0.1:{port}/graphql", json=query).json()["data"]
            models = requests.get(
                f"http://127.0.0.1:{mlflow_port}/api/2.0/mlflow/registered-models/search"
            ).json()
            servers = psutil.Process(ui.pid).children(recursive=True)
            listening = {
                tuple(connection.laddr)
                for server in servers
                for connection in server.net_connections()
                if connection.status == psutil.CONN_LISTEN
            }
        finally:
            ui.terminate()
            status = ui.wait()

    assert len(assets["assetNodes"]) == len(all_stages())
    assert [model["name"] for model in models["registered_models"]] == ["shot_model"]
    assert listening == {("127.0.0.1", port), ("127.0.0.1", mlflow_port)}
    assert status == 0
    wait_until(lambda: all(map(has_ended, servers)), "the servers to end", seconds=30)


def test_a_taken_port_is_named_with_its_option(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        printed = nba_shots("ui", "--home", tmp_path, "--port", port, status=1)
    assert f"Port {port} is taken" in printed
    assert "--port" in printed
