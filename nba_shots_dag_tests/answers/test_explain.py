import pytest

from nba_shots_dag.answers.explain import explain
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.errors import InputError
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import changed_home


def test_the_page_explains_the_prediction_that_the_warehouse_holds(warehouse, shot):
    answer = explain(warehouse, shot)
    unmoved = answer.what_if[answer.what_if["moved_ft"] == 0]
    assert unmoved["p_make"].tolist() == pytest.approx([answer.shot["p_make"]] * 5, abs=1e-4)
    shares = answer.attention
    assert shares["attention"].sum() == pytest.approx(1)
    assert shares.query("role == 'shooter'")["name"].item() == answer.shot["shooter"]
    closest_ft = shares.query("role == 'defender'")["from_shooter_ft"].min()
    assert closest_ft == pytest.approx(answer.shot["closest_defender_ft"], abs=0.01)
    assert answer.page.count("<figure>") == 3
    assert "association" in answer.page
    assert f"{similar_plays(warehouse, shot).plays['shot'][0]}<" in answer.page


def test_a_model_that_this_version_cannot_run_asks_for_a_new_one(built_home, tmp_path, shot):
    home = changed_home(built_home, tmp_path, "UPDATE provenance SET embedding_model_id = 'older'")
    with Warehouse(home) as warehouse, pytest.raises(InputError, match="to train a new one"):
        explain(warehouse, shot)


def test_a_shot_can_be_explained_alone(warehouse, shot):
    assert "nearest play" not in explain(warehouse, shot, beside_nearest=False).page
