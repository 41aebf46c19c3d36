"""One small home that the real command has built, shared by every test that needs one."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

QUICK_SETTINGS = {
    "preset": "quick",
    "shooters": {"quantiles": [0.5], "folds": 3, "target_ess": 100, "max_r_hat": 1.05},
}
SEASON = "2015-16"


def pytest_configure():
    """A developer's own home, cluster or MLflow server must never see a test."""
    for name in list(os.environ):
        if name.startswith("NBA_SHOTS_") and name != "NBA_SHOTS_TEST_DATA":
            del os.environ[name]
    os.environ["NBA_SHOTS_DEVICE"] = "cpu"


def nba_shots(*arguments, status=0, **environment):
    """Call the command in this process, without workers, and return all that it printed."""
    from typer.testing import CliRunner

    from nba_shots_dag.cli.main import app

    environment = {"NBA_SHOTS_WORKERS": "1", "COLUMNS": "500", **environment}
    result = CliRunner().invoke(app, map(str, arguments), env=environment, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@dataclass(frozen=True)
class Site:
    """A data folder, a settings file and a home, side by side in `folder`."""

    folder: Path

    @property
    def data(self):
        return self.folder / "data"

    @property
    def config(self):
        return self.folder / "settings.json"

    @property
    def home(self):
        from nba_shots_dag.home import Home

        return Home(self.folder / "home")

    @property
    def game_files(self):
        from nba_shots_dag.storage.catalog import game_paths

        return game_paths(self.data)

    def configure(self, **sections):
        self.folder.mkdir(exist_ok=True)
        self.config.write_text(json.dumps(QUICK_SETTINGS | sections))
        return self

    def arguments(self, *options):
        return ["run", self.data, "--home", self.home.root, "--config", self.config, *options]

    def run(self, *options, **expected):
        return nba_shots(*self.arguments(*options), **expected)

    def query(self, sql):
        from nba_shots_dag.warehouse.connection import connect

        with connect(self.home) as warehouse:
            return warehouse.execute(sql).fetchall()

    def tables(self):
        """Every row of every table, to compare one warehouse with another."""
        return {name: self.query(f"FROM {name}") for (name,) in self.query("SHOW TABLES")}

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        return Site(folder)


@pytest.fixture(scope="session")
def built_site(tmp_path_factory):
    """Eight simulated games and one season, run with quick settings. Copy it before changing it."""
    from nba_shots_dag.simulation.league import league_roster, simulate_league
    from nba_shots_dag.simulation.season import simulate_season

    shared = tmp_path_factory.getbasetemp()
    site = Site((shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "built")
    with FileLock(site.folder.with_suffix(".lock")):
        if not site.home.warehouse.exists():
            simulate_league(site.data, 8, plays_per_game=80, teams=4)
            simulate_season(site.data, SEASON, roster=league_roster(teams=4))
            site.configure().run()
    return site


@pytest.fixture(scope="session")
def built_home(built_site):
    return built_site.home
