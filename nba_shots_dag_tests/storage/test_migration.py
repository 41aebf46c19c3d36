"""A home that the first release's own code wrote."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from unittest.mock import Mock

import mlflow
import pytest

from nba_shots_dag.answers.explain import explain
from nba_shots_dag.home import FORMAT_VERSION
from nba_shots_dag.model.checks import Verdict
from nba_shots_dag.model.comparison import of_model
from nba_shots_dag.pipeline.games import load_graphs
from nba_shots_dag.pipeline.registry import champion
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.defs.test_tracker import runs_of
from nba_shots_dag_tests.homes import Site, nba_shots

RELEASE = "7837972"
# The pages are left out, for speed: a run draws them anew.
WRITE_A_HOME = """
import sys
from pathlib import Path
from nba_shots_dag.cli.main import app
from nba_shots_dag.reports import calibration_figures, model_report, releases
from nba_shots_dag.simulation.league import simulate_league
model_report.write_model_report = releases.write_release_report = lambda *_, **__: None
calibration_figures.model_figures = lambda _: {}
simulate_league(Path(sys.argv[2]), 6, plays_per_game=40, teams=4, formats=[".json"])
app()
"""


def test_a_home_of_format_1_answers_and_then_migrates_with_all_that_it_holds(
    tmp_path, pytestconfig, without_pages, monkeypatch
):
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=pytestconfig.rootpath, capture_output=True
    )
    if archive.returncode:
        pytest.skip("This copy has no history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path / "release", filter="data")
    old = Site(tmp_path / "old").configure()
    command = [sys.executable, "-c", WRITE_A_HOME, *old.arguments()]
    subprocess.run(
        command, cwd=tmp_path / "release", env=os.environ | {"NBA_SHOTS_WORKERS": "1"}, check=True
    )

    # The home moves, and one of its games is in no folder that can still be reached.
    site = Site(old.folder.rename(tmp_path / "moved"))
    site.game_files[0].unlink()
    home, shots = site.home, "SELECT game_id, event_id, season, made, release_unix_ms FROM shots"
    assert home.format == 1
    before, model = site.query(shots), champion(home)
    runs = {run.info.run_id for run in runs_of(home, "shot_model")[1]}
    [(shot, team)] = site.query(
        "SELECT game_id || ':' || event_id, abbreviation FROM shot_quality"
        " JOIN shots USING (game_id, event_id) JOIN teams USING (team_id) LIMIT 1"
    )

    def assert_answers():
        assert nba_shots("similar-plays", shot, "--json", "--home", home.root).count("event_id") > 1
        assert "scout" in nba_shots("scout", team, "--home", home.root)
        assert len(
            model.load().predict(load_graphs(home, shot.split(":")[0], model.graph_settings))
        )

    assert_answers()
    game_id = shot.split(":")[0]
    released = of_model(model.predictions()).query("game_id == @game_id")["p_make"].tolist()
    [old_graphs] = home.games.glob(f"{game_id}/shot_graphs/*/graphs.npz")
    old_graphs = shutil.copy(old_graphs, tmp_path)
    with Warehouse(home) as warehouse:
        assert explain(warehouse, shot, beside_nearest=False).page

    judge = Mock(return_value=Verdict(False, "As told."))
    monkeypatch.setattr("nba_shots_dag.pipeline.registry.judge_challenger", judge)
    monkeypatch.setattr("nba_shots_dag.model.judging.study.study_model", Mock())
    monkeypatch.setattr("nba_shots_dag.model.judging.study.Study.load", Mock())
    site.run()
    assert home.format == FORMAT_VERSION
    assert site.query(shots) == before
    assert {season for _, _, season, *_ in before} == {"2015-16"}
    assert site.query("SELECT count(DISTINCT game_id) FROM shot_quality") == [(6,)]
    challenger, defender, _, adds_heads = judge.call_args.args
    assert len(of_model(defender)) == len(of_model(challenger))
    assert adds_heads
    assert champion(home) == model
    [(rows, makes, fouls)] = site.query(
        "SELECT count(*), count(p_make), count(p_foul) FROM shot_chances"
    )
    assert (makes, fouls) == (rows, 0)
    assert rows > len(of_model(defender))
    assert runs < {run.info.run_id for run in runs_of(home, "shot_model")[1]}
    client, _ = runs_of(home, "shot_model")
    served = mlflow.pyfunc.load_model(client.get_model_version_download_uri("shot_model", "1"))
    for graphs in (old_graphs, load_graphs(home, game_id, model.graph_settings)):
        assert of_model(served.predict(graphs))["p_make"].tolist() == pytest.approx(
            released, abs=0.005
        )
    assert_answers()
    assert "Nothing to do" in site.run()
