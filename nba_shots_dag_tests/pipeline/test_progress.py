"""What is redone after a change, and what is kept after damage or a bad file."""

import json
import shutil

import pytest

from nba_shots_dag.pipeline.stage import STAGES, Grain
from nba_shots_dag.pipeline.stages import all_stages
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.storage.games import TRACKING_FILE
from nba_shots_dag_tests.homes import Site, nba_shots

GAME = "0091500002"
PER_GAME = [stage.name for stage in all_stages() if stage.grain == Grain.GAME]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("progress")).configure()
    simulate_league(site.data, 2, plays_per_game=6, teams=4, formats=[".json"])
    site.run("--only", "shots")
    return site


@pytest.fixture
def site(finished, tmp_path, without_pages):
    site = finished.copy(tmp_path / "copy")
    assert site.refresh("shots") == {}
    return site


def game_work(site):
    return {name: keys for name, keys in site.refresh("shots").items() if name in PER_GAME}


def file_of(site, game_id):
    return next(p for p in site.game_files if json.loads(p.read_text())["gameid"] == game_id)


def test_each_change_redoes_exactly_what_depends_on_it(site):
    path = file_of(site, GAME)
    kept_aside = path.rename(site.folder / path.name)
    assert game_work(site) == {}
    for table in ("games", "shots"):
        assert site.query(f"FROM {table} WHERE game_id = '{GAME}'") == []

    kept_aside.rename(path)
    assert game_work(site) == {name: [GAME] for name in PER_GAME}

    path.touch()
    assert site.refresh("shots") == {}

    path.rename(path.with_name("renamed.json"))
    assert game_work(site) == {"raw_tracking": [GAME]}
    assert site.query(f"SELECT source_file FROM games WHERE game_id = '{GAME}'") == [
        ("renamed.json",)
    ]

    (site.data / "events" / f"{GAME}.csv").unlink()
    assert game_work(site) == {name: [GAME] for name in PER_GAME if name != "raw_tracking"}
    [(doubts,)] = site.query(f"SELECT doubts FROM games WHERE game_id = '{GAME}'")
    assert any("play-by-play" in doubt for doubt in doubts)

    assert game_work(site.configure(graphs={"neighbours": 2})).keys() == {"shot_graphs"}
    assert len(list(site.home.games.glob("*/shot_graphs/*/graphs.npz"))) == 2


def test_new_code_redoes_its_stage_for_the_games_of_every_folder(site, tmp_path):
    other = Site(tmp_path / "other").configure()
    shutil.copytree(site.data, other.data)
    shutil.move(site.home.root, other.home.root)
    file_of(other, GAME).unlink()
    shutil.rmtree(site.data)
    other.refresh("shots")
    stage = STAGES["corrected_shots"]
    try:
        object.__setattr__(stage, "version", stage.version + 1)
        assert len(other.refresh("shots")["corrected_shots"]) == 2
    finally:
        object.__setattr__(stage, "version", stage.version - 1)


def test_a_stray_file_is_named_and_changes_no_result(site):
    before = site.query("FROM shots")
    (site.data / "shots" / "new.csv").touch()
    assert "Not used: shots/new.csv" in site.run("--only", "shots")
    assert site.query("FROM shots") == before
    assert site.query("SELECT source_file FROM unused_files") == [("shots/new.csv",)]


@pytest.mark.parametrize("damaged", ["tracking", "play-by-play"])
def test_a_file_that_goes_bad_is_named_and_the_last_good_results_stay(site, damaged):
    path = file_of(site, GAME) if damaged == "tracking" else site.data / "events" / f"{GAME}.csv"
    before, whole = site.tables(), path.read_bytes()
    path.write_bytes(whole[:2000] if damaged == "tracking" else b"\0\1\2")
    printed = site.run("--only", "shots")
    assert path.name in printed
    assert "last good results" in printed
    assert site.query("FROM shots") == before["shots"]

    path.write_bytes(whole)
    site.refresh("shots")
    assert site.tables() == before


def test_poorer_copies_in_another_folder_do_not_take_over(site, tmp_path):
    before, copies = site.query("FROM shots"), tmp_path / "copies"
    shutil.copytree(site.data, copies)
    (copies / "events" / f"{GAME}.csv").unlink()
    excerpt = copies / file_of(site, "0091500001").name
    game = json.loads(excerpt.read_text())
    excerpt.write_text(json.dumps(game | {"events": game["events"][:-2]}))
    printed = nba_shots("run", copies, "--home", site.home.root, "--only", "shots")
    assert f"Game {GAME} stays as {site.data} has it" in printed
    assert "fewer frames" in printed
    assert site.query("FROM shots") == before


def _lose_a_table(site):
    (site.stored("corrected_shots", GAME).folder / "shots.parquet").unlink()
    site.home.warehouse.unlink()


def _cut_the_warehouse(site):
    site.home.warehouse.write_bytes(site.home.warehouse.read_bytes()[:20_000])


def _cut_the_tracking(site):
    (site.stored("raw_tracking", GAME).folder / TRACKING_FILE).write_bytes(b"PK")


def _garble_a_pointer(site):
    (site.stored("game_log", GAME).folder.parent / "current.json").write_text("{")


@pytest.mark.parametrize(
    "damage", [_lose_a_table, _cut_the_warehouse, _cut_the_tracking, _garble_a_pointer]
)
def test_damage_is_noticed_and_rebuilt(site, damage):
    before = site.tables()
    damage(site)
    assert site.refresh("shots")
    assert site.tables() == before
    assert all(site.stored(name, GAME) for name in PER_GAME)
    assert site.refresh("shots") == {}


def test_an_impossible_value_rejects_its_game_and_no_other(site, monkeypatch):
    from nba_shots_dag.pipeline import games

    def correct(tracking, *arguments, correct=games.correct_shots):
        shots = correct(tracking, *arguments)
        return shots.assign(points=4) if tracking.game_id == GAME else shots

    monkeypatch.setattr(games, "correct_shots", correct)
    site.refresh("shots", redo=["corrected_shots"])
    [(game_id, reason)] = site.query("SELECT game_id, reason FROM games WHERE status <> 'ok'")
    assert game_id == GAME
    assert "hold 4 as points" in reason
    assert site.query(f"FROM shooting_fouls WHERE game_id = '{GAME}'") == []
