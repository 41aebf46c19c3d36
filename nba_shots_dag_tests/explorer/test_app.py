import html
import re

import pytest

from nba_shots_dag.answers.names import players
from nba_shots_dag.answers.shots import find_shot
from nba_shots_dag.explorer.app import create_app
from nba_shots_dag.explorer.colours import QUALITY_SCALE, UNSCORED, quality_colour
from nba_shots_dag.home import Home
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import (
    WITHOUT_MODEL,
    a_shot,
    changed_home,
    home_full_of_markup,
    losing_tracking,
)

PAGES = ["/", "/game/{game_id}", "/player/{shooter_id}", "/team/{team_id}/defence", "/shot/{shot}"]


@pytest.fixture(scope="module")
def shot(built_home):
    with Warehouse(built_home) as warehouse:
        return find_shot(warehouse, a_shot(built_home))


def text_at(home, address, status=200):
    response = create_app(home).test_client().get(address, follow_redirects=True)
    assert response.status_code == status, response.text
    return response.text


def test_every_kind_of_link_leads_somewhere(built_home):
    client, waiting, seen = create_app(built_home).test_client(), ["/"], set()
    while waiting:
        address = waiting.pop()
        if (kind := re.sub(r"\d+", "", address)) not in seen:
            seen.add(kind)
            with client.get(address) as response:
                assert response.status_code == 200, address
                links = re.findall(r'(?:href|src)="(/[^"#]*)', response.text)
            waiting += map(html.unescape, links)
    assert {
        "/reports/calibration.html",
        "/team//scout?season=NBA+-+regular+season",
        "/shot/:/explain",
    } <= seen
    assert "/shot/:/clips.csv" in seen


@pytest.mark.parametrize(
    ("page", "column"),
    [
        ("/game/{}", "game_id"),
        ("/player/{}", "shooter_id"),
        ("/team/{}", "team_id"),
        ("/team/{}/defence", "opponent_id"),
    ],
)
def test_a_chart_has_a_dot_in_its_colour_for_each_tracked_shot(built_home, shot, page, column):
    with Warehouse(built_home) as warehouse:
        shots = warehouse.rows(
            f"FROM shot_values WHERE tracked AND {column} = $value",
            value=shot[column],
        )
    text = text_at(built_home, page.format(shot[column]))
    assert dict(re.findall(r'data-shot="([\d:]+)".*class="\w+" .*color="(#\w+)"', text)) == {
        "{game_id}:{event_id}".format_map(s): quality_colour(s["expected_points"]) for s in shots
    }


def test_colours_follow_the_legend():
    assert [quality_colour(points - 1e-9) for points in QUALITY_SCALE] == [*QUALITY_SCALE.values()]
    assert [quality_colour(x) for x in (0, 3, None)] == [
        *map(QUALITY_SCALE.get, (0.7, 1.5)),
        UNSCORED,
    ]


def test_search_goes_straight_to_one_match_and_lists_several(built_home, shot):
    client = create_app(built_home).test_client()
    goes_to = {
        shot["shooter"].lower(): "/player/{shooter_id}",
        shot["team"]: "/team/{team_id}",
        shot["game_id"].lstrip("0"): "/game/{game_id}",
        shot["shot"]: "/shot/{shot}",
    }
    for typed, address in goes_to.items():
        assert client.get("/search", query_string={"q": typed}).location == address.format_map(shot)
    with Warehouse(built_home) as warehouse:
        first = players(warehouse)[0]
    assert f"/player/{first.id}" in text_at(built_home, f"/search?q={first.name[0]}")
    assert "No player or team is called “&lt;xz&gt;”" in text_at(built_home, "/search?q=<xz>")


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("/shot/1:1", "game 1 is not in this home"),
        ("/shot/1:1/replay.json", "game 1 is not in this home"),
        ("/shot/<i>", "&lt;i&gt;&#34; does not name a shot"),
        ("/game/7", "There is no game"),
        ("/player/" + "9" * 30, "No player"),
        ("/reports/..%2Fwarehouse.duckdb", "no such page"),
    ],
)
def test_what_is_unknown_gets_a_clear_page(built_home, address, message):
    assert message in text_at(built_home, address, 404)


def test_a_shot_without_tracking_keeps_its_address(built_home, tmp_path, shot):
    home = changed_home(built_home, tmp_path, losing_tracking(shot["shot"]))
    assert "ball not tracked" in text_at(home, f"/shot/{shot['shot']}")
    assert text_at(home, f"/game/{shot['game_id']}").count('class="untracked"') >= 1


def test_an_empty_home_says_how_to_fill_it(tmp_path):
    assert "nba-shots run DATA" in text_at(Home(tmp_path), "/", 503)


def test_charts_and_replays_need_no_model(built_home, tmp_path, shot):
    home = changed_home(built_home, tmp_path, WITHOUT_MODEL)
    *_, shot_page = [text_at(home, page.format_map(shot)) for page in PAGES]
    assert "no shot model here yet" in shot_page
    assert "times_s" in text_at(home, f"/shot/{shot['shot']}/replay.json")


def test_names_holding_markup_stay_text(built_home, tmp_path, shot):
    home = home_full_of_markup(built_home, tmp_path)
    for page in [*PAGES, "/search?q=onerror", "/shot/{shot}?shooter=%22%3E%3Cb%3E"]:
        text = text_at(home, page.format_map(shot))
        assert "&lt;img src=x" in text
        assert not re.search("<img src=x|<b>", text)


def test_a_rebuild_shows_in_the_next_request_and_disturbs_none_under_way(
    built_home, tmp_path, shot
):
    home = changed_home(built_home, tmp_path / "served", "SELECT 1")
    rebuilt = changed_home(built_home, tmp_path / "next", "UPDATE teams SET name = 'Rebuilt'")
    client = create_app(home).test_client()
    assert "Rebuilt" not in client.get("/").text
    with Warehouse(home) as under_way:
        rebuilt.warehouse.replace(home.warehouse)
        assert "Rebuilt" in client.get("/").text
        assert not under_way.rows("FROM teams WHERE name = 'Rebuilt'")


def test_only_this_machines_names_are_served(built_home):
    client = create_app(built_home).test_client()
    assert client.get("/", headers={"Host": "elsewhere.test"}).status_code == 400
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
