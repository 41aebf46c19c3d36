import html

import pytest

from nba_shots_dag.answers.charts import shot_chart
from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.selection import select
from nba_shots_dag.answers.shots import find_shot
from nba_shots_dag.explorer.app import create_app
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import a_shot, changed_home, doubting
from nba_shots_dag_tests.homes import nba_shots

DOUBTS = ["two players on <one> point", "little lead-up"]
SHOWN = "; ".join(DOUBTS)


@pytest.fixture(scope="module")
def shot(built_home):
    with Warehouse(built_home) as warehouse:
        return find_shot(warehouse, a_shot(built_home))


@pytest.fixture(scope="module")
def home(built_home, shot, tmp_path_factory):
    unknown = ("x_ft", "y_ft", "shot_distance_ft", "closest_defender_ft", "shot_clock")
    sql = doubting(shot["shot"], ", ".join(f"{name} = NULL" for name in unknown))
    sql += "; UPDATE games SET doubts = ['its points <fall> short']"
    return changed_home(built_home, tmp_path_factory.mktemp("doubts"), sql, doubts=DOUBTS)


@pytest.mark.parametrize("command", ["similar-plays", "explain"])
def test_the_command_gives_the_doubts_and_other_shots_to_try(home, shot, command):
    doubts, others = nba_shots(command, shot["shot"], "--home", home.root, status=1).split(
        "include"
    )
    assert SHOWN in doubts
    assert shot["game_id"] in others
    assert shot["shot"] not in others.replace(".", ",").replace(" ", "").split(",")


def test_what_was_mended_shows_with_the_shot(built_home, shot, tmp_path):
    sql = "UPDATE shots SET mended = ['a clock', 'a spot']"
    home, clips = changed_home(built_home, tmp_path / "home", sql), tmp_path / "clips.csv"
    printed = nba_shots("similar-plays", shot["shot"], "--csv", clips, "--home", home.root)
    assert printed.count("a clock; a spot") == clips.read_text().count(",,a clock; a spot") == 10
    page = create_app(home).test_client().get(f"/shot/{shot['shot']}").text
    assert "Mended: a clock; a spot" in page


def test_a_doubted_shot_is_listed_but_not_as_tracked(built_home, home, shot):
    charts = []
    for each in built_home, home:
        with Warehouse(each) as warehouse:
            charts.append(shot_chart(select(warehouse, Filters(games=shot["game_id"]))))
    before, after = charts
    assert len(after.attempts) == len(before.attempts)
    assert (after.sample.shots, after.doubted) == (before.sample.shots - 1, before.doubted + 1)
    assert (after.valued, after.actual_points) == (before.valued, before.actual_points)


@pytest.mark.parametrize(
    "page", ["/game/{game_id}/shots", "/player/{shooter_id}", "/team/{team_id}", "/shot/{shot}"]
)
def test_every_page_that_shows_the_shot_shows_its_doubts(home, shot, page):
    response = create_app(home).test_client().get(page.format_map(shot))
    assert response.status_code == 200
    assert html.escape(SHOWN) in response.text
    assert "None" not in response.text
    assert ("its points &lt;fall&gt; short" in response.text) == page.startswith("/game")
