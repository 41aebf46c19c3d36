"""Games of another court and clock, under ids that are nothing like the NBA's."""

from dataclasses import replace

import pytest

from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.answers.scout import scout
from nba_shots_dag.answers.shots import ShotId, find_shot, moment
from nba_shots_dag.basketball.competition import NBA, RULE_BOOKS, Competition
from nba_shots_dag.explorer.app import create_app
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import a_shot, changed_home, home_of_other_games

SMALL_COURT = replace(
    NBA.court, length_ft=80.0, width_ft=44.0, three_point_radius_ft=20.0, corner_three_ft=19.0
)
HALVES = Competition("Halves", SMALL_COURT, 2, period_s=1200.0, overtime_s=240.0, shot_clock_s=30.0)
GAME = "cup:2024 final, Málaga-Lyon"
THREE_POINT_LINE = "M-5.25 -19.00L6.24 -19.00"


@pytest.fixture(autouse=True)
def _known(monkeypatch):
    monkeypatch.setitem(RULE_BOOKS, HALVES.name, HALVES)


@pytest.fixture(scope="module")
def home(built_home, tmp_path_factory):
    renamed = {ShotId.parse(a_shot(built_home)).game_id: GAME}
    real = changed_home(
        built_home, tmp_path_factory.mktemp("real"), "UPDATE provenance SET simulated = false"
    )
    folder = tmp_path_factory.mktemp("halves")
    return home_of_other_games(real, folder, renamed, competition=HALVES.name, season="2024")


@pytest.fixture
def shot(home, built_home):
    with Warehouse(home) as warehouse:
        return find_shot(warehouse, f"{GAME}:{ShotId.parse(a_shot(built_home)).event_id}")


def test_periods_are_named_by_the_competition(shot):
    assert [NBA.name_of(period) for period in (4, 5)] == ["Q4", "OT1"]
    assert [moment({**shot, "period": n, "clock": "19:59"}) for n in (2, 3)] == [
        "H2 19:59",
        "OT1 19:59",
    ]


def test_plays_keep_to_one_competition_and_only_the_nbas_link_to_its_video(home, shot):
    with Warehouse(home) as warehouse:
        own = similar_plays(warehouse, shot["shot"], count=100).plays
        asked_for = similar_plays(warehouse, shot["shot"], season="NBA").plays
    assert set(own["competition"]) == {shot["competition"]}
    assert own["video_url"].isna().all()
    assert set(asked_for["competition"]) == {"NBA"}
    assert asked_for["video_url"].notna().all()


def test_the_last_games_of_similar_plays_are_those_of_the_shots_competition(home, shot):
    with Warehouse(home) as warehouse:
        plays = similar_plays(warehouse, shot["shot"], last=1).plays
    assert set(plays["game_id"]) == {GAME}


def test_the_scouting_report_draws_the_competitions_court(home, shot):
    with Warehouse(home) as warehouse:
        page = scout(warehouse, shot["team_id"]).page
    assert "Halves 2024 regular season" in page
    assert THREE_POINT_LINE in page
    assert 'viewBox="-22.5 -5.75 45.0 35.25"' in page


def test_the_explorer_finds_the_game_and_draws_its_court(home, shot):
    client = create_app(home).test_client()
    game, play = (
        client.get("/search", query_string={"q": typed}).location for typed in (GAME, shot["shot"])
    )
    chart = client.get(f"{game}/shots").text
    assert THREE_POINT_LINE in chart
    assert 'viewBox="-6.25 -23.0 42.0 46.0"' in chart
    assert f"Shot {shot['shot']}" in client.get(play).text
    assert "times_s" in client.get(f"{play}/replay.json").json
    assert len(client.get(f"{play}/clips.csv").text.splitlines()) == 21
