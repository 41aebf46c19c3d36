import gzip
import json
import shutil
import subprocess
import sys

import pytest

from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.pipeline import game_stages
from nba_shots_dag.pipeline.project import last_settings
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.warehouse.connection import connect
from nba_shots_dag_tests.homes import Site, nba_shots

SHOTS_ONLY = ("--only", "shots")


@pytest.fixture
def site(tmp_path):
    """Three tiny games that have not been run."""
    site = Site(tmp_path).configure()
    simulate_league(site.data, 3, plays_per_game=6, teams=4, formats=[".json"])
    return site


@pytest.fixture(autouse=True)
def _without_release_plots(monkeypatch):
    """They take longer than all else in a tiny run, and have tests of their own."""
    monkeypatch.setattr("nba_shots_dag.reports.releases.SHOTS_PLOTTED", 0)


@pytest.fixture
def work(monkeypatch):
    """The games that each stage has worked on since it was last asked."""
    done = []
    for stage in ("tracking", "shots", "graphs"):
        build = getattr(game_stages, f"_store_{stage}")

        def spy(*arguments, stage=stage, build=build):
            done.append((stage, int(arguments[-1].parents[1].name[-1])))
            return build(*arguments)

        monkeypatch.setattr(game_stages, f"_store_{stage}", spy)

    def since_last_asked():
        found = list(done)
        done.clear()
        return found

    return since_last_asked


def test_a_second_run_does_nothing(built_site, tmp_path):
    site = built_site.copy(tmp_path / "copy")
    written = site.home.warehouse.stat().st_mtime_ns
    assert "Nothing to do" in site.run()
    assert site.home.warehouse.stat().st_mtime_ns == written


def test_each_change_redoes_exactly_what_depends_on_it(site, work):
    late = site.game_files[-1]
    late_id = json.loads(late.read_text())["gameid"]
    kept_aside = late.rename(site.folder / late.name)
    site.run(*SHOTS_ONLY)
    assert len(work()) == 6

    kept_aside.rename(late)
    site.run(*SHOTS_ONLY)
    number = int(late_id[-1])
    assert work() == [("tracking", number), ("shots", number), ("graphs", number)]

    late.touch()
    assert "Nothing to do" in site.run(*SHOTS_ONLY)

    late = late.rename(late.with_name("renamed.json"))
    site.run(*SHOTS_ONLY)
    assert work() == [("tracking", number)]
    assert site.query(f"SELECT source_file FROM games WHERE game_id = '{late_id}'") == [
        (late.name,)
    ]

    (site.data / "events" / f"{late_id}.csv").unlink()
    site.run(*SHOTS_ONLY)
    assert work() == [("shots", number), ("graphs", number)]

    site.configure(graphs={"neighbours": 2}).run(*SHOTS_ONLY)
    assert work() == [("graphs", 1), ("graphs", 2), ("graphs", 3)]

    late.unlink()
    assert "Removed 1" in site.run(*SHOTS_ONLY)
    assert work() == []
    for table in ("games", "shots"):
        assert site.query(f"FROM {table} WHERE game_id = '{late_id}'") == []


def test_a_bad_file_rejects_that_game_alone(site):
    cut_short = site.game_files[0]
    cut_short.write_bytes(cut_short.read_bytes()[:2000])
    (site.data / "[red]it's empty.7z").touch()
    (site.data / "notes.json").write_text('{"about": "something else"}')
    (site.data / "._hidden twin.json").touch()

    printed = site.run(*SHOTS_ONLY)

    reasons = dict(site.query("SELECT source_file, reason FROM games WHERE status = 'rejected'"))
    assert reasons.keys() == {cut_short.name, "[red]it's empty.7z", "notes.json"}
    assert "cut short" in reasons[cut_short.name]
    assert all(f"Rejected {name}: {reason}" in printed for name, reason in reasons.items())
    assert site.query("SELECT count(DISTINCT game_id) FROM shots") == [(2,)]
    assert "Nothing to do" in site.run(*SHOTS_ONLY)


def test_a_game_without_labels_is_rejected_with_the_fix(site):
    shutil.rmtree(site.data / "shots")
    (site.data / "events" / "0091500002.csv").unlink()
    site.run(*SHOTS_ONLY)
    [(reason,)] = site.query("SELECT reason FROM games WHERE status = 'rejected'")
    assert "events/0091500002.csv" in reason


def test_a_game_present_twice_counts_once_from_its_fullest_file(site):
    whole = site.game_files[0]
    game = json.loads(whole.read_text())
    (site.data / "0 excerpt.json").write_text(json.dumps(game | {"events": game["events"][:1]}))
    (site.data / "0 cut short.json").write_bytes(whole.read_bytes()[:2000])
    (site.data / "z copy.json.gz").write_bytes(gzip.compress(whole.read_bytes()))
    site.run(*SHOTS_ONLY)
    rows = site.query(f"SELECT status, source_file FROM games WHERE game_id = '{game['gameid']}'")
    assert [name for status, name in rows if status == "ok"] == [whole.name]
    assert len(rows) == 4
    assert site.query("SELECT count(*) = count(DISTINCT (game_id, event_id)) FROM shots") == [
        (True,)
    ]


def test_running_another_folder_removes_nothing(site, tmp_path):
    other = tmp_path / "other"
    shutil.copytree(site.data, other)
    moved, *stay = site.game_files
    moved.unlink()
    for path in stay:
        (other / path.name).unlink()
    site.run(*SHOTS_ONLY)
    printed = nba_shots("run", other, "--home", site.home.root, *SHOTS_ONLY)
    assert "keeps 2 from other data folders" in printed
    assert site.query("SELECT count(DISTINCT game_id) FROM shots") == [(3,)]


def test_a_branch_that_is_left_out_keeps_its_settings(site):
    site.configure(graphs={"neighbours": 2}).run(*SHOTS_ONLY)
    nba_shots("run", site.data, "--home", site.home.root, *SHOTS_ONLY)
    saved = last_settings(site.home)
    assert (saved.preset, saved.shooters.folds, saved.graphs) == ("quick", 3, GraphSettings())


def test_a_damaged_run_history_is_named_and_costs_no_result(site, work):
    site.run(*SHOTS_ONLY)
    work()
    (site.home.dagster / "history" / "runs.db").write_text("not a database" * 100)
    assert "delete this folder" in site.run(*SHOTS_ONLY, status=1)
    shutil.rmtree(site.home.dagster)
    site.run(*SHOTS_ONLY)
    assert work() == []


def test_an_emptied_folder_removes_nothing(site):
    site.run(*SHOTS_ONLY)
    before = site.tables()
    shutil.rmtree(site.data)
    site.data.mkdir()
    assert "holds no games" in site.run(status=1)
    assert site.tables() == before


def test_too_few_games_give_their_shots_and_no_model(site):
    printed = site.run()
    assert "too few" in printed
    assert "Skipped: the data folder has no player tables" in printed
    assert site.query("SELECT count(*) > 0 FROM shots") == [(True,)]
    assert site.query("FROM shot_quality") == []
    assert "Nothing to do" in site.run()


def test_nothing_usable_ends_with_status_1(site):
    assert "nothing usable for shooters" in site.run("--only", "shooters", status=1)
    for path in site.game_files:
        path.write_text("")
    assert "nothing usable" in site.run(status=1)


@pytest.mark.parametrize(
    "options",
    [
        ("--only", "shot"),
        ("--preset", "fast"),
        ("--season", "1999-00"),
        ("--retrain", "--only", "shots"),
    ],
)
def test_a_wrong_call_ends_with_status_2_and_makes_no_home(site, options):
    assert f"Invalid value for {options[0]}" in site.run(*options, status=2)
    assert not site.home.root.exists()


def test_simulated_and_real_games_never_share_a_home(site):
    site.run(*SHOTS_ONLY)
    (site.data / "SIMULATED.txt").unlink()
    assert "these games are real" in site.run(*SHOTS_ONLY, status=1)
    assert site.query("SELECT simulated FROM provenance") == [(True,)]


def test_a_reader_keeps_its_warehouse_while_a_run_replaces_it(site):
    site.run(*SHOTS_ONLY)
    with connect(site.home) as before:
        site.game_files[0].unlink()
        site.run(*SHOTS_ONLY)
        assert before.execute("SELECT count(*) FROM games").fetchall() == [(3,)]
        assert site.query("SELECT count(*) FROM games") == [(2,)]


def test_the_command_and_the_definitions_import_no_heavy_library():
    heavy = {
        "torch",
        "torch_geometric",
        "pymc",
        "mlflow",
        "lightgbm",
        "sklearn",
        "numba",
        "matplotlib",
    }
    script = (
        "import sys, nba_shots_dag.cli.main, nba_shots_dag.cli.summary, nba_shots_dag.definitions;"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "dagster" in loaded
    assert heavy.isdisjoint(loaded)
