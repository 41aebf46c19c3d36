"""Whatever stops a run, the last warehouse opens and the next run ends as if nothing had."""

import errno
import os
import random
import threading
from contextlib import suppress
from itertools import count

from nba_shots_dag.defs.instance import open_instance
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag_tests.homes import QUICK_SETTINGS, Site
from nba_shots_dag_tests.servers import COMMAND, running, wait_until


def test_a_full_disk_at_any_write_loses_nothing(tmp_path, monkeypatch, without_pages):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # Hundreds would be slow.
    start = Site(tmp_path / "start").configure()
    simulate_league(start.data, 1, plays_per_game=4, formats=[".json"])
    start.refresh("shots")
    before = start.tables()
    simulate_league(start.data, 1, plays_per_game=5, formats=[".json"])
    uninterrupted = start.copy(tmp_path / "uninterrupted")
    writes = []
    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", writes.append)
        uninterrupted.refresh("shots")
    after = uninterrupted.tables()
    assert before != after

    # Every stage writes in the same way, so a seeded sample of their writes stands for them all.
    last = len(writes) - 1
    for room in {0, last - 1, last, *random.Random(0).sample(range(last), 4)}:
        site, writes = start.copy(tmp_path / str(room)), count()

        def fsync(descriptor, room=room, writes=writes):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patched:
            patched.setattr(os, "fsync", fsync)
            with suppress(OSError):
                site.refresh("shots")
        assert site.tables() in (before, after)
        site.refresh("shots")
        assert site.tables() == after
    assert last > 10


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
    assert printed.count("8 ready") == 2
    assert len(list(site.home.games.glob("*/touches/*/"))) == 8  # Neither redid the other's.
    for table in ("games", "shots", "shooting_fouls", "players", "teams"):
        assert site.query(f"FROM {table}") == built_site.query(f"FROM {table}")
    with open_instance(site.home) as instance:
        *later, killed = (run.status.name for run in instance.get_runs())
    assert (set(later), killed) == ({"SUCCESS"}, "FAILURE")


def test_a_failed_branch_keeps_its_tables_and_the_other_goes_on(built_site, tmp_path, monkeypatch):
    def fill_the_disk(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    site = built_site.copy(tmp_path / "copy")
    site.configure(graphs={"neighbours": 2}, shooters=QUICK_SETTINGS["shooters"] | {"folds": 4})
    before = site.tables()
    monkeypatch.setattr("nba_shots_dag.graphs.shot_graphs.ShotGraphs.save", fill_the_disk)
    printed = site.run(status=1)
    assert "shot_graphs failed. [Errno 28] No space left on device" in printed
    assert "Stack Trace" not in printed
    assert site.query("SELECT count(DISTINCT fold) FROM rating_predictions") == [(4,)]
    for table in ("shots", "shot_quality", "situation_embeddings", "model_checks"):
        assert site.query(f"FROM {table}") == before[table]


def test_the_branches_do_not_wait_for_each_other(built_site, tmp_path):
    site, held, done = built_site.copy(tmp_path / "copy"), threading.Event(), threading.Event()

    def work_on_games():
        with site.home.lock("games"):
            held.set()
            done.wait(300)

    worker = threading.Thread(target=work_on_games, daemon=True)
    worker.start()
    held.wait()
    assert "1 processed" in site.run("--only", "shooters", "--redo", "three_point_rating")
    assert worker.is_alive()
    done.set()
