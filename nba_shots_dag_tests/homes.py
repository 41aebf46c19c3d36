"""One small home that the real command has built, shared by every test that needs one."""

import gc
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

from nba_shots_dag.threads import keep_process_to_one_thread
from nba_shots_dag.warehouse.connection import connect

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
    keep_process_to_one_thread()


def pytest_collection_finish():
    """The libraries' objects last, and searching them for garbage would slow every test."""
    gc.freeze()
    gc.set_threshold(50_000)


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
        return sorted(p for p in self.data.iterdir() if p.name.endswith((".7z", ".json", ".gz")))

    def configure(self, **sections):
        self.folder.mkdir(exist_ok=True)
        self.config.write_text(json.dumps(QUICK_SETTINGS | sections))
        return self

    def arguments(self, *options):
        return ["run", self.data, "--home", self.home.root, "--config", self.config, *options]

    def run(self, *options, **expected):
        return nba_shots(*self.arguments(*options), **expected)

    def refresh(self, *branches, map_jobs=map, **options):
        """What a run does, without Dagster and MLflow. It returns what each stage redid."""
        from nba_shots_dag.pipeline.progress import Progress
        from nba_shots_dag.pipeline.project import Project
        from nba_shots_dag.pipeline.stage import Machine
        from nba_shots_dag.pipeline.stages import all_stages
        from nba_shots_dag.settings import read_settings

        project = Project(self.home, self.data.resolve(), read_settings(self.config), **options)
        project.begin()
        stages = [stage for stage in all_stages() if stage.branch in (*branches, "warehouse")]
        held = {s.grain: project.adopt(s.grain).origins for s in stages if s.reads_data}
        progress, machine = Progress(project, held), Machine(map_jobs)
        redone = {
            s.name: progress.refresh(s, progress.keys(s.grain), machine, project.forces(s))
            for s in stages
        }
        return {name: keys for name, keys in redone.items() if keys}

    def launch(self, job, *assets, partitions=(), **project):
        """A run as the UI launches it, with the launchpad's config for the project."""
        import dagster as dg

        from nba_shots_dag.definitions import defs
        from nba_shots_dag.defs.instance import open_instance

        ends = dict(zip(("start", "end"), [*partitions[:1], *partitions[-1:]], strict=False))
        config = {
            "project": {"config": {"home": str(self.home.root), "data": str(self.data), **project}},
            "executor": {"config": {"processes": 1}},
        }
        with open_instance(self.home) as instance:
            return defs.resolve_job_def(job).execute_in_process(
                {"resources": config, "loggers": {"console": {"config": {"log_level": "ERROR"}}}},
                instance,
                asset_selection=[dg.AssetKey(name) for name in assets] or None,
                tags={f"dagster/asset_partition_range_{end}": key for end, key in ends.items()},
                raise_on_error=False,
            )

    def stored(self, stage, key=""):
        from nba_shots_dag.pipeline.stages import all_stages

        return next(s for s in all_stages() if s.name == stage).store(self.home, key).current()

    def query(self, sql):
        with connect(self.home) as warehouse:
            return warehouse.execute(sql).fetchall()

    def tables(self):
        """Every row of every table, to compare one warehouse with another."""
        with connect(self.home) as warehouse:
            names = warehouse.execute("SHOW TABLES").fetchall()
            return {name: warehouse.table(name).fetchall() for (name,) in names}

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        return Site(folder)


@pytest.fixture
def without_pages(monkeypatch):
    """The shots' pages take most of a small run. `built_site` and their own tests write them."""
    for writer in (
        "releases.write_release_report",
        "possessions.write_possession_report",
        "model_report.write_model_report",
        "ratings.write_ratings_report",
    ):
        monkeypatch.setattr(f"nba_shots_dag.reports.{writer}", lambda *_, **__: None)


@pytest.fixture
def tiny_site(tmp_path, without_pages):
    """Three tiny games that have not been run."""
    from nba_shots_dag.simulation.league import simulate_league

    site = Site(tmp_path / "tiny").configure()
    simulate_league(site.data, 3, plays_per_game=6, teams=4, formats=[".json"])
    return site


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
