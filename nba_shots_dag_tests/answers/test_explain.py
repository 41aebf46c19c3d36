import subprocess
import sys

import pytest

from nba_shots_dag.answers.explain import explain
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.errors import InputError
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import changed_home


def test_the_reasons_add_up_to_the_stored_rating_and_quote_the_scene(warehouse):
    shots = warehouse.rows(
        """SELECT game_id || ':' || event_id AS shot, player_name AS defender, closest_defender_ft
        FROM shots JOIN shot_reasons USING (game_id, event_id)
        JOIN players ON player_id = defender_id ORDER BY abs(contest) DESC LIMIT 3"""
    )
    for shot in shots:
        answer = explain(warehouse, shot["shot"], beside_nearest=False)
        reasons, p_make = answer.reasons.set_index("reason"), answer.shot["p_make"]
        assert reasons["change"].sum() == pytest.approx(p_make, abs=1e-12)
        assert f"{reasons['percent'].sum()}%" == f"{p_make:.0%}"
        said = "{defender} was {closest_defender_ft:.1f} ft away".format_map(shot)
        assert reasons["sentence"]["The contest"].startswith(said)
        assert "nearest play" not in answer.page


def test_the_attention_is_drawn_beside_the_nearest_play(warehouse, shot):
    answer = explain(warehouse, shot)
    shares = answer.attention
    assert shares["attention"].sum() == pytest.approx(1)
    assert shares.query("role == 'shooter'")["name"].item() == answer.shot["shooter"]
    closest_ft = shares.query("role == 'defender'")["from_shooter_ft"].min()
    assert closest_ft == pytest.approx(answer.shot["closest_defender_ft"], abs=0.01)
    assert answer.page.count("<svg") == 3
    assert f"replay {similar_plays(warehouse, shot).plays['shot'][0]}" in answer.page


def test_the_full_page_starts_from_the_rating_that_the_warehouse_holds(warehouse, shot):
    answer = explain(warehouse, shot, full=True)
    unmoved = answer.what_if[answer.what_if["moved_ft"] == 0]
    assert unmoved["p_make"].tolist() == pytest.approx([answer.shot["p_make"]] * 5, abs=1e-4)
    assert answer.features["shooter"].sum() == pytest.approx(1)
    assert "association" in answer.page


def test_the_usual_page_loads_no_heavy_library(built_home, shot):
    code = """import sys
from nba_shots_dag.answers.explain import Warehouse, explain
explain(Warehouse(sys.argv[1]), sys.argv[2])
print({"torch", "matplotlib", "sklearn"} & set(sys.modules))"""
    loaded = subprocess.check_output([sys.executable, "-c", code, built_home.root, shot])
    assert loaded.strip() == b"set()"


def test_a_home_that_stored_neither_gets_the_same_attention_and_asks_for_a_run(
    built_home, warehouse, tmp_path, shot
):
    home = changed_home(built_home, tmp_path, "DELETE FROM shot_reasons")
    for stored in home.games.glob("*/embeddings/*/attention.npz"):
        stored.unlink()
    with Warehouse(home) as older:
        answer = explain(older, shot)
    assert answer.reasons.empty
    assert "One `nba-shots run DATA` adds them" in answer.page
    expected = explain(warehouse, shot).attention["attention"].tolist()
    assert answer.attention["attention"].tolist() == pytest.approx(expected, abs=1e-5)


def test_a_model_that_this_version_cannot_run_asks_for_a_new_one(built_home, tmp_path, shot):
    home = changed_home(built_home, tmp_path, "UPDATE provenance SET embedding_model_id = 'older'")
    with Warehouse(home) as warehouse, pytest.raises(InputError, match="to train a new one"):
        explain(warehouse, shot)
