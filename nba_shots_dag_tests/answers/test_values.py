"""Answers count free throws where a home has them, and go on without where it has none."""

import pytest

from nba_shots_dag.answers.charts import shot_chart
from nba_shots_dag.answers.credit import ratings_of
from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.answers.selection import select
from nba_shots_dag.answers.shots import find_shot
from nba_shots_dag.basketball.season import Season
from nba_shots_dag.explorer.app import create_app
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import WITHOUT_VALUES, changed_home


def test_a_chart_adds_up_to_every_shot_and_its_free_throws(warehouse, shot):
    found = find_shot(warehouse, shot)
    chart = shot_chart(select(warehouse, Filters(team=found["team_id"])))
    values = warehouse.table("FROM shot_values WHERE team_id = $id", id=found["team_id"])
    assert values["fouled_miss"].any()
    assert chart.with_free_throws
    assert (chart.valued, chart.expected_points, chart.actual_points) == pytest.approx(
        (len(values), values["expected_points"].mean(), values["points_scored"].mean())
    )
    assert found["expected_points"] == pytest.approx(found["p_make"] * found["points"])


def test_a_players_ratings_rest_on_his_own_shots(warehouse, shot):
    found = find_shot(warehouse, shot)
    rows = ratings_of(warehouse, Season.of(found), "player", found["shooter_id"], "attack")
    values = warehouse.table("FROM shot_values")
    beyond = values["points_scored"] - values["whistle_points"]
    own = beyond[values["shooter_id"] == found["shooter_id"]]
    [making] = (row for row in rows if row["rating"] == "making")
    assert (making["shots"], making["unshrunk_per_100"]) == pytest.approx(
        (len(own), 100 * (own.mean() - beyond.mean()))
    )
    assert not any("conceded" in row["rating"] for row in rows)


def test_a_fouled_miss_replays_but_has_no_similar_plays(built_home, warehouse):
    [row] = warehouse.rows("FROM shot_values WHERE tracked AND fouled_miss LIMIT 1")
    shot, client = "{game_id}:{event_id}".format_map(row), create_app(built_home).test_client()
    page = client.get(f"/shot/{shot}").text
    assert f"Fouled {row['points']}" in page
    assert f"It yielded {row['points_scored']}." in page
    assert client.get(f"/shot/{shot}/replay.json").json["players"][0]["id"] == row["shooter_id"]
    with pytest.raises(NotFoundError, match="is a fouled miss"):
        similar_plays(warehouse, shot)


def test_a_home_without_values_answers_without_free_throws(built_home, shot, tmp_path):
    home = changed_home(built_home, tmp_path, WITHOUT_VALUES)
    with Warehouse(home) as warehouse:
        found = find_shot(warehouse, shot)
        chart = shot_chart(select(warehouse, Filters(team=found["team_id"])))
    assert found["full_expected_points"] == found["expected_points"]
    assert chart.valued == chart.sample.shots
    client, pages = create_app(home).test_client(), []
    for address in ("/player/{shooter_id}", "/team/{team_id}/defence", "/shot/{shot}"):
        pages.append(client.get(address.format_map(found)).text)
    assert all("without free throws" in page and "None" not in page for page in pages)
