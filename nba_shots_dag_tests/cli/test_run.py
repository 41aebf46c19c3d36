import errno
import gzip
import json
import shutil
import subprocess
import sys

import dagster as dg
import pytest

from nba_shots_dag.defs.instance import open_instance
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.pipeline.project import last_settings
from nba_shots_dag.warehouse.connection import connect
from nba_shots_dag_tests.homes import nba_shots

SHOTS_ONLY = ("--only", "shots")
GAME = "0091500001"


@pytest.fixture
def site(tiny_site):
    return tiny_site


def test_a_second_run_does_nothing(built_site, tmp_path):
    site = built_site.copy(tmp_path / "copy")
    written = site.home.warehouse.stat().st_mtime_ns
    assert "Nothing to do" in site.run()
    assert site.home.warehouse.stat().st_mtime_ns == written


def test_redo_computes_a_fresh_stage_again_and_a_wipe_does_not(site):
    site.run(*SHOTS_ONLY)
    before = site.stored("corrected_shots", GAME), site.stored("shot_graphs", GAME)
    with open_instance(site.home) as instance:
        instance.wipe_assets([dg.AssetKey("corrected_shots")])
    assert "0 processed" in site.run(*SHOTS_ONLY)
    assert site.stored("corrected_shots", GAME) == before[0]

    assert "3 processed" in site.run(*SHOTS_ONLY, "--redo", "corrected_shots")
    assert site.stored("corrected_shots", GAME).folder != before[0].folder
    assert site.stored("shot_graphs", GAME) == before[1]  # The shots came out the same.


def test_a_bad_file_rejects_that_game_alone(site):
    cut_short = site.game_files[0]
    cut_short.write_bytes(cut_short.read_bytes()[:2000])
    (site.data / "[red]it's empty.7z").touch()
    (site.data / "notes.json").write_text('{"about": "something else"}')
    (site.data / "._hidden twin.json").touch()

    printed = site.run(*SHOTS_ONLY)

    reasons = dict(site.query("SELECT source_file, reason FROM games WHERE status = 'rejected'"))
    assert reasons.keys() == {cut_short.name, "[red]it's empty.7z"}
    assert "Not used: notes.json" in printed
    assert "cut short" in reasons[cut_short.name]
    assert all(f"Rejected {name}: {reason}" in printed for name, reason in reasons.items())
    assert site.query("SELECT count(DISTINCT game_id) FROM shots") == [(2,)]
    assert "Nothing to do" in site.run(*SHOTS_ONLY)


def test_a_game_without_labels_is_rejected_with_the_fix(site):
    shutil.rmtree(site.data / "shots")
    (site.data / "events" / "0091500002.csv").unlink()
    site.refresh("shots")
    [(reason,)] = site.query("SELECT reason FROM games WHERE status = 'rejected'")
    assert "events/0091500002.csv" in reason


def test_a_game_present_twice_counts_once_from_its_fullest_file(site):
    whole = site.game_files[0]
    game = json.loads(whole.read_text())
    (site.data / "0 excerpt.json").write_text(json.dumps(game | {"events": game["events"][:1]}))
    (site.data / "0 cut short.json").write_bytes(whole.read_bytes()[:2000])
    (site.data / "z copy.json.gz").write_bytes(gzip.compress(whole.read_bytes()))
    site.refresh("shots")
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
    site.refresh("shots")
    printed = nba_shots("run", other, "--home", site.home.root, *SHOTS_ONLY)
    assert "keeps 2 from other data folders" in printed
    assert site.query("SELECT count(DISTINCT game_id) FROM shots") == [(3,)]


def test_settings_last_until_a_run_changes_them_and_says_so(site):
    printed = site.configure(graphs={"neighbours": 2}).run(*SHOTS_ONLY)
    assert f"graphs.neighbours: {GraphSettings().neighbours} → 2" in printed

    printed = nba_shots("run", site.data, "--home", site.home.root, *SHOTS_ONLY)
    assert "Nothing to do" in printed
    assert "Changed" not in printed

    site.config.write_text("graphs: {}")
    assert f"graphs.neighbours: 2 → {GraphSettings().neighbours}" in site.run(*SHOTS_ONLY)
    saved = last_settings(site.home)  # The branches that were left out keep theirs.
    assert (saved.preset, saved.shooters.folds, saved.graphs) == ("quick", 3, GraphSettings())

    site.home.settings_file.write_text("shooters: {seed: 7}  # Mine.")
    assert "shooters.seed: 0 → 7" in nba_shots(
        "run", site.data, "--home", site.home.root, *SHOTS_ONLY
    )
    assert "# Mine." in site.home.settings_file.read_text()


def test_a_damaged_run_history_is_named_and_costs_no_result(site):
    site.run(*SHOTS_ONLY)
    (site.home.dagster / "history" / "runs.db").write_text("not a database" * 100)
    assert "delete this folder" in site.run(*SHOTS_ONLY, status=1)
    shutil.rmtree(site.home.dagster)
    assert "3 ready, 0 processed" in site.run(*SHOTS_ONLY)


def test_a_home_that_may_not_be_written_is_named(site, monkeypatch):
    def refuse(lock, **_):
        raise PermissionError(errno.EACCES, "Permission denied", lock.lock_file)

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)  # Permissions don't bind root.
    assert f"{site.home.root}: you may not write to this home" in site.run(status=1)


def test_an_emptied_folder_removes_nothing(site):
    site.refresh("shots")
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
        ("--redo", "shot_model", "--only", "shots"),
        ("--season", "1999-00"),
        ("--retrain", "--only", "shots"),
    ],
)
def test_a_wrong_call_ends_with_status_2_and_makes_no_home(site, options):
    assert f"Invalid value for {options[0]}" in site.run(*options, status=2)
    assert not site.home.root.exists()


def test_simulated_and_real_games_never_share_a_home(site):
    site.refresh("shots")
    (site.data / "SIMULATED.txt").unlink()
    assert "these games are real" in site.run(*SHOTS_ONLY, status=1)
    assert site.query("SELECT simulated FROM provenance") == [(True,)]


def test_a_reader_keeps_its_warehouse_while_a_run_replaces_it(site):
    site.refresh("shots")
    with connect(site.home) as before:
        site.game_files[0].unlink()
        site.refresh("shots")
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
