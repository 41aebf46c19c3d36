"""Whatever stops a run, the last warehouse opens and the next run ends as if nothing had."""

import errno
import os
from itertools import count

from nba_shots_dag.pipeline.game_stages import graphs_jobs, run_jobs, shots_jobs, tracking_jobs
from nba_shots_dag.pipeline.origins import adopt

from nba_shots_dag.defs.instance import open_instance
from nba_shots_dag.pipeline.project import load_project
from nba_shots_dag.pipeline.publish import publish
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.storage.catalog import game_files
from nba_shots_dag_tests.homes import Site
from nba_shots_dag_tests.servers import COMMAND, running, wait_until


def run_stages(site):
    project = load_project(site.home, site.data)
    site.home.create()
    adopt(project)
    for stage in (tracking_jobs, shots_jobs, graphs_jobs):
        run_jobs(stage(project, game_files(site.home, site.data)), map)
    publish(site.home)


def test_a_full_disk_at_any_write_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # Hundreds would be slow.
    start = Site(tmp_path / "start")
    simulate_league(start.data, 1, plays_per_game=4, formats=[".json"])
    run_stages(start)
    before = start.tables()
    simulate_league(start.data, 1, plays_per_game=5, formats=[".json"])
    uninterrupted = start.copy(tmp_path / "uninterrupted")
    run_stages(uninterrupted)
    after = uninterrupted.tables()
    assert before != after

    for room in count():
        site, writes = start.copy(tmp_path / str(room)), count()

        def fsync(descriptor, room=room, writes=writes):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patched:
            patched.setattr(os, "fsync", fsync)
            try:
                run_stages(site)
                break
            except OSError:
                assert site.tables() in (before, after)
        run_stages(site)
        assert site.tables() == after
    assert room > 10


def test_a_killed_run_and_then_two_at_once_give_the_same_tables(built_site, tmp_path):
    site = Site(tmp_path / "site").configure()
    site.data.symlink_to(built_site.data)
    command = [COMMAND, *site.arguments("--only", "shots")]
    one_process = os.environ | {"NBA_SHOTS_WORKERS": "1"}

    with running(command, tmp_path / "killed.log", env=one_process):
        wait_until(lambda: list(site.home.games.glob("*/corrected_shots")), "shots", every_s=0.01)
    with (
        running(command, tmp_path / "first.log") as first,
        running(command, tmp_path / "second.log") as second,
    ):
        assert (first.wait(), second.wait()) == (0, 0)

    printed = (tmp_path / "first.log").read_text() + (tmp_path / "second.log").read_text()
    assert printed.count("Nothing to do") == 1
    for table in ("games", "shots", "shooting_fouls", "players", "teams"):
        assert site.query(f"FROM {table}") == built_site.query(f"FROM {table}")
    with open_instance(site.home) as instance:
        assert [run.status.name for run in instance.get_runs()] == ["SUCCESS", "SUCCESS", "FAILURE"]


def test_a_failed_stage_ends_with_status_1_and_the_cause(built_site, tmp_path, monkeypatch):
    def fill_the_disk(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    site = built_site.copy(tmp_path / "copy").configure(graphs={"neighbours": 2})
    before = site.tables()
    monkeypatch.setattr("nba_shots_dag.graphs.shot_graphs.ShotGraphs.save", fill_the_disk)
    printed = site.run(status=1)
    assert "shot_graphs failed. [Errno 28] No space left on device" in printed
    assert "Stack Trace" not in printed
    assert site.tables() == before
