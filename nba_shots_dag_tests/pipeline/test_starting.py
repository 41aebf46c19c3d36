"""Starting from another home, and homes of several competitions."""

import shutil
from unittest.mock import Mock

import pytest

from nba_shots_dag.basketball.competition import FIBA
from nba_shots_dag.errors import InputError, SettingsError
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline import recipes, scores, training
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.registry import shot_model
from nba_shots_dag.pipeline.scores import shot_quality
from nba_shots_dag.pipeline.stage import Grain, Machine
from nba_shots_dag.settings import Settings
from nba_shots_dag.simulation.league import TABLES, simulate_league
from nba_shots_dag.storage.export import export_game
from nba_shots_dag.storage.models import champion
from nba_shots_dag.storage.starting_model import model_to_start_from, starting_model
from nba_shots_dag.warehouse.tables.model import SHOT_QUALITY
from nba_shots_dag_tests.homes import nba_shots

TINY = {"preset": "quick", "model": {"losses": ["brier"], "epochs": 1}}


def trained(home, data, settings=None, up_to=shot_quality, **options):
    """The model's facts, and the games that have a shot quality."""
    project = Project(
        home, data, Settings().with_changes(TINY).with_changes(settings or {}), **options
    )
    project.begin()
    progress = Progress(project, {Grain.GAME: project.adopt(Grain.GAME).origins})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nba_shots_dag.reports.calibration_figures.model_figures", lambda _: {})
        for stage in up_to.lineage:
            progress.refresh(stage, progress.keys(stage.grain), Machine(), project.forces(stage))
    scored = SHOT_QUALITY.read(progress.result(shot_quality).folder)
    return progress.result(shot_model).facts, set(scored["game_id"])


def files_of(home):
    return {path: path.stat().st_mtime_ns for path in home.root.rglob("*")}


@pytest.fixture(scope="module")
def nba(tmp_path_factory):
    """A home whose graphs and network are not of the default shape."""
    folder = tmp_path_factory.mktemp("nba")
    simulate_league(folder / "data", 3, plays_per_game=40, teams=4, formats=[".json"])
    trained(
        Home(folder / "home"), folder / "data", {"graphs": {"neighbours": 2}, "model": {"width": 8}}
    )
    return Home(folder / "home")


@pytest.fixture(scope="module")
def fiba_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fiba")
    simulate_league(
        folder, 2, seed=1, plays_per_game=40, teams=4, formats=(TABLES,), competition=FIBA
    )
    return folder


def test_a_home_on_another_court_adapts_a_model_and_outlives_its_home(nba, fiba_data, tmp_path):
    other, home = Home(shutil.copytree(nba.root, tmp_path / "other")), Home(tmp_path / "home")
    before, theirs = files_of(other), champion(other).load()
    facts, scored = trained(home, fiba_data, start_from=other)
    assert files_of(other) == before
    first = champion(home)
    model = first.load()
    assert (model.neighbours, model.settings.width, len(scored)) == (2, 8, 2)
    assert model.earlier_games == theirs.training_games
    assert facts["started from"] == str(other.root)
    assert not first.checkpoints.exists()

    predictions = first.predictions()
    shutil.rmtree(other.root)
    trained(home, fiba_data, redo=["shot_model"])
    assert champion(home) == first
    assert first.predictions().equals(predictions)
    with pytest.raises(SettingsError, match=r"model\.width is 12, but .* has 8"):
        trained(home, fiba_data, {"model": {"width": 12}})
    (starting_model(home).folder / "model" / "model.json").write_text("{")
    with pytest.raises(InputError, match="damaged"):
        trained(home, fiba_data)


def test_a_game_that_any_earlier_home_has_under_another_id_is_refused(nba, fiba_data, tmp_path):
    home = Home(tmp_path / "home")
    trained(home, fiba_data, start_from=nba)
    shots = champion(nba).learned_shots()
    old = shots["game_id"][0]
    renamed = shots.replace({"game_id": {old: "new"}})
    for theirs in (champion(nba), champion(home)):
        recipes.require_no_renamed_games(shots, theirs)
        recipes.require_no_renamed_games(renamed.assign(made=renamed["event_id"] % 3 == 0), theirs)
        with pytest.raises(InputError, match=f"game new under the id {old}"):
            recipes.require_no_renamed_games(renamed, theirs)


def test_a_renamed_game_is_also_refused_when_it_comes_after_the_training(nba, tmp_path):
    home, data = Home(tmp_path / "home"), tmp_path / "data"
    *early, late = champion(nba).card["games"]
    for game_id in early:
        export_game(nba, game_id, data)
    trained(home, data, start_from=nba)
    for file in export_game(nba, late, data).glob("*.toml"):
        file.write_text(file.read_text().replace(late, "new"))
    with pytest.raises(InputError, match=f"game new under the id {late}"):
        trained(home, data)


def test_a_home_that_will_not_do_is_refused_and_left_alone(nba, fiba_data, tmp_path):
    home, empty = Home(tmp_path / "home"), tmp_path / "empty"
    empty.mkdir()
    for other, simulated, cause in (
        (home, True, "itself"),
        (Home(empty), True, "not a home with a trained shot model"),
        (nba, False, "are simulated, and yours are real"),
    ):
        with pytest.raises(InputError, match=cause):
            model_to_start_from(other, home, simulated)
    assert list(empty.iterdir()) == []
    options = ("--home", home.root, "--start-from", nba.root, "--only", "shots")
    assert "leaves out the model" in nba_shots("run", fiba_data, *options, status=2)


def test_competitions_train_together_only_when_a_setting_says_so(nba, fiba_data, tmp_path):
    home = Home(shutil.copytree(nba.root, tmp_path / "home"))
    facts, scored = trained(home, fiba_data, redo=["shot_model"])
    assert scored == set(champion(home).card["games"]) == set(champion(nba).card["games"])
    assert "Games of FIBA have no shot quality" in facts["warnings"][0]

    facts, both = trained(home, fiba_data, {"model": {"competitions": ["nba", "FIBA"]}})
    assert (facts["competitions"], facts["warnings"], len(both)) == (["FIBA", "NBA"], [], 5)
    with pytest.raises(SettingsError, match="choose from NBA, FIBA"):
        trained(home, fiba_data, {"model": {"competitions": ["ACB"]}})


def test_the_nbas_heights_explain_no_other_leagues_shots(fiba_data, tmp_path, monkeypatch):
    listed = Mock(height_in={7: 80.0}, warnings=[])
    monkeypatch.setattr(training, "read_heights", lambda _: listed)
    monkeypatch.setattr(scores, "shot_facts", facts := Mock(wraps=scores.shot_facts))
    trained(Home(tmp_path), fiba_data, up_to=scores.shot_reasons)
    assert facts.call_args.args[1] == {}
