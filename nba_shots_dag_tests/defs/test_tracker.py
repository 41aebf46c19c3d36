import subprocess
import sys

import numpy as np
import pytest

from nba_shots_dag.defs.tracker import TrackerResource, connect_client, embedded_store
from nba_shots_dag.pipeline.registry import champion
from nba_shots_dag.storage.games import GRAPHS_FILE, game_store
from nba_shots_dag.storage.tracker_queue import RunRecord, queue_run, queued_runs
from nba_shots_dag_tests.servers import free_port

PREDICT = """
import sys, mlflow
mlflow.set_tracking_uri(sys.argv[1])
predictions = mlflow.pyfunc.load_model("models:/shot_model@champion").predict(sys.argv[2])
print(*predictions.query("model == 'shot_quality'").sort_values("event_id").p_make)
"""


def runs_of(home, experiment):
    client = connect_client(embedded_store(home))
    return client, client.search_runs([client.get_experiment_by_name(experiment).experiment_id])


def test_each_loss_has_a_run_with_settings_scores_curves_and_figures(built_home):
    client, runs = runs_of(built_home, "shot_model")
    by_loss = {run.data.params["loss"]: run for run in runs if "loss" in run.data.params}
    assert by_loss.keys() == {"brier", "log_loss"}
    card = champion(built_home).card
    for loss, run in by_loss.items():
        assert run.data.params["data_fingerprint"] == card["data_fingerprint"]
        assert run.data.params["neighbours"] == str(card["graphs"]["neighbours"])
        assert run.data.metrics["brier"] == pytest.approx(card["scores"][f"gnn_{loss}"]["brier"])
        curve = client.get_metric_history(run.info.run_id, "train_loss")
        assert [point.value for point in curve] == pytest.approx(card["train_loss"][f"gnn_{loss}"])
        assert [file.path for file in client.list_artifacts(run.info.run_id)] == [f"gnn_{loss}.png"]
        assert run.info.run_name == f"gnn_{loss} (champion)"


def test_the_registered_champion_predicts_in_a_new_process_without_pickle(built_site, tmp_path):
    home, game_id = built_site.home, "0091500003"
    graphs = game_store(home, game_id, "shot_graphs").current().folder / GRAPHS_FILE
    command = [sys.executable, "-c", PREDICT, embedded_store(home), graphs]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()[-1]
    stored = built_site.query(f"SELECT p_make FROM shot_quality WHERE game_id = '{game_id}'")
    np.testing.assert_allclose(np.array(printed.split(), float), np.ravel(stored), atol=1e-5)
    suffixes = {path.suffix for path in home.root.rglob("*")}
    assert suffixes.isdisjoint({".pkl", ".pickle", ".pt", ".pth"})


def test_each_fit_of_the_shooters_has_a_run_with_its_posterior(built_home):
    client, runs = runs_of(built_home, "shooters")
    files = {file.path for run in runs for file in client.list_artifacts(run.info.run_id)}
    assert files == {"balqr-0.5.nc", "blasso.nc"}
    assert all(run.data.metrics["min_ess"] >= 100 for run in runs)


def test_a_copied_home_stands_alone(built_site, tmp_path):
    original = set(built_site.home.mlflow.rglob("*.yaml"))
    home = built_site.copy(tmp_path / "a copy").home
    queue_run(home, RunRecord("key", "shot_model", "name", files=["settings.yaml"]))
    TrackerResource().send_queued(home)
    assert set(built_site.home.mlflow.rglob("*.yaml")) == original
    assert list(home.mlflow.rglob("settings.yaml"))
    client, runs = runs_of(home, "shot_model")
    [version] = client.search_model_versions()
    places = [client.get_model_version_download_uri(version.name, version.version)]
    places += [run.info.artifact_uri for run in runs]
    assert all(place.startswith(home.mlflow.as_uri()) for place in places)


def test_an_outage_loses_no_run_and_doubles_none(built_site, tmp_path, caplog):
    home = built_site.copy(tmp_path / "copy").home
    record = RunRecord("key", "trial", "name", metrics={"score": 1.0, "unknown": float("nan")})
    queue_run(home, record)

    TrackerResource(uri=f"http://127.0.0.1:{free_port()}").send_queued(home)
    assert "the next run sends them" in caplog.text
    assert len(queued_runs(home)) == 1

    TrackerResource().send_queued(home)
    (home.mlflow / "sent" / "key.json").unlink()  # As if killed just before it was written.
    queue_run(home, record)
    TrackerResource().send_queued(home)
    assert [run.data.metrics for run in runs_of(home, "trial")[1]] == [{"score": 1.0}]
    assert queued_runs(home) == []
