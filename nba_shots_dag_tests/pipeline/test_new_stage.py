import importlib
import sys

import dagster as dg
import pytest

from nba_shots_dag.defs.environment import resources_for
from nba_shots_dag.defs.jobs import definitions
from nba_shots_dag.pipeline.stage import STAGES
from nba_shots_dag_tests.servers import COMMAND, free_port, running

MODULE = "nba_shots_dag_tests.pipeline.extra_stage"
EXPECTED = "SELECT game_id, count(*) FILTER (made) FROM shots GROUP BY ALL ORDER BY ALL"


@pytest.fixture
def site(tiny_site, monkeypatch):
    importlib.import_module(MODULE)
    monkeypatch.setattr("nba_shots_dag.definitions.defs", definitions(resources_for()))
    yield tiny_site
    del STAGES["count_makes"], sys.modules[MODULE]


def assert_counted(site):
    assert site.query("FROM makes") == site.query(EXPECTED) != []


def test_it_runs_from_the_command_on_dask(site, pytestconfig):
    dask, address = COMMAND.with_name("dask"), f"tcp://127.0.0.1:{(port := free_port())}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [sys.executable, "-m", "dask", "worker", address, "--no-nanny", *local]
    with (
        running([dask, "scheduler", "--port", port, *local], site.folder / "scheduler.log"),
        running(worker, site.folder / "worker.log", cwd=pytestconfig.rootpath),
    ):
        site.run("--only", "shots", NBA_SHOTS_DASK=address)
    assert_counted(site)


def test_it_runs_from_a_backfill(site):
    from nba_shots_dag.defs.instance import open_instance

    games = [f"009150000{number}" for number in (1, 2, 3)]
    site.home.create()
    with open_instance(site.home) as instance:
        instance.add_dynamic_partitions("games", games)
    assert site.launch("games", partitions=games).success
    assert site.launch("league").success
    assert_counted(site)
    with open_instance(site.home) as instance:
        assert instance.get_materialized_partitions(dg.AssetKey("count_makes")) == set(games)


def test_it_runs_from_the_sensor(site):
    from nba_shots_dag.definitions import defs

    assert site.launch(defs.resolve_sensor_def("process_changes").job_name).success
    assert_counted(site)
