import html
import re
from functools import cache

import pytest

from nba_shots_dag.answers.filters import FILTERS
from nba_shots_dag.answers.names import players
from nba_shots_dag.answers.relations import RELEASES, SOUND
from nba_shots_dag.answers.shots import find_shot
from nba_shots_dag.explorer.app import create_app
from nba_shots_dag.explorer.marks import QUALITY_SCALE, UNSCORED, quality_colour
from nba_shots_dag.home import Home
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import (
    WITHOUT_MODEL,
    a_shot,
    changed_home,
    home_full_of_markup,
    losing_tracking,
)

PAGES = [
    "/",
    "/game/{game_id}/shots",
    "/clips",
    "/player/{shooter_id}",
    "/team/{team_id}/defence",
    "/shot/{shot}",
]


@pytest.fixture(scope="module")
def shot(built_home):
    with Warehouse(built_home) as warehouse:
        return find_shot(warehouse, a_shot(built_home))


@cache
def client_of(home):
    """One app a home, as each compiles the templates anew."""
    return create_app(home).test_client()


def text_at(home, address, status=200):
    response = client_of(home).get(address, follow_redirects=True)
    assert response.status_code == status, response.text
    return response.text


def test_every_kind_of_link_leads_somewhere_with_a_way_back(built_home, shot):
    client, seen = client_of(built_home), set()
    waiting = ["/", f"/shot/{shot['shot']}"]
    while waiting:
        address = waiting.pop()
        if (kind := re.sub(r"\d+|\?.*", "", address)) not in seen:
            seen.add(kind)
            with client.get(address) as response:
                assert response.status_code == 200, address
                links = re.findall(r'(?:href|src)="(/[^"#]*)', response.text)
                is_page = response.mimetype == "text/html"
            assert not is_page or "/" in links, f"{address} has no way back"
            waiting += map(html.unescape, links)
    assert {
        "/reports/calibration.html",
        "/scout/team/",
        "/scout/player/",
        "/game/",
        "/game//shots",
        "/clips",
        "/clips.csv",
        "/shot/:/explain",
        "/shot/:/clips.csv",
    } <= seen


@pytest.mark.parametrize(
    ("page", "column"),
    [
        ("/game/{}/shots", "game_id"),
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
    assert dict(re.findall(r'/shot/([\d:]+)"[^>]*><circle class="\w+" .*color="(#\w+)"', text)) == {
        "{game_id}:{event_id}".format_map(s): quality_colour(s["expected_points"]) for s in shots
    }


def listed_shots(text):
    return re.findall(r'<td><a href="/shot/([\d:]+)"', text)


def test_a_players_chart_takes_filters_and_an_order_from_its_address(built_home, shot):
    with Warehouse(built_home) as warehouse:
        worst_first = warehouse.rows(
            f"""SELECT game_id || ':' || event_id AS shot
            FROM shot_values JOIN (FROM {RELEASES} WHERE {SOUND}) AS own USING (game_id, event_id)
            WHERE own.shooter_id = $id AND own.points = 2 ORDER BY expected_points""",
            id=shot["shooter_id"],
        )
    worst_first = [row["shot"] for row in worst_first]
    address = f"/player/{shot['shooter_id']}?points=2"
    text = text_at(built_home, f"{address}&sort=expected")
    assert listed_shots(text)[: len(worst_first)] == worst_first
    assert html.escape(f"{address}&sort=-expected") in text
    assert listed_shots(text_at(built_home, f"{address}&sort=-expected"))[0] == worst_first[-1]
    assert "sort must be one of" in text_at(built_home, f"{address}&sort=luck", 400)


@pytest.mark.parametrize("page", ["/team/{team_id}?", "/clips?team={team_id}&"])
def test_a_long_list_goes_on_over_pages(built_home, shot, page):
    first, second = (
        set(
            re.findall(
                r'(?:<td><a href|data-address)="/shot/([\d:]+)"', text_at(built_home, address)
            )
        )
        for address in (f"{page}page={number}".format_map(shot) for number in (1, 2))
    )
    assert first
    assert second
    assert len(first & second) == 0


def test_the_form_shows_the_team_that_a_part_of_a_name_was_taken_for(built_home, shot):
    text = text_at(built_home, f"/shot/{shot['shot']}?opponent={shot['team'].lower()}")
    assert re.findall(r'<option value="(\d+)" selected>', text) == [str(shot["team_id"])]
    assert {*re.findall(r'<(?:select|input) name="([\w-]+)"', text)} == {
        declared.name for declared in FILTERS.values()
    } - {"show"}


@pytest.mark.parametrize("kind", ["action", "possession"])
def test_an_action_or_a_possession_plays_alone(built_home, shot, kind):
    address = f"/{kind}/{shot['game_id']}:{shot['possession_id']}"
    assert f'data-address="{address}"' in text_at(built_home, address)
    assert "times_s" in text_at(built_home, f"{address}/replay.json")
    for missing in (f"{address}999", f"{address}999/replay.json"):
        assert f"has no {kind}" in text_at(built_home, missing, 404)


def test_a_blocked_shot_says_so_and_one_shot_is_singular(built_home, tmp_path, shot):
    sql = "UPDATE shots SET made = false, blocked = game_id || ':' || event_id = $shot"
    home = changed_home(built_home, tmp_path, sql, shot=shot["shot"])
    text = text_at(home, f"/game/{shot['game_id']}/shots?outcome=blocked")
    assert f">Blocked {shot['points']}<" in text
    assert "1 tracked shot, of 1 logged attempt." in text


def test_colours_follow_the_legend():
    assert [quality_colour(points - 1e-9) for points in QUALITY_SCALE] == [*QUALITY_SCALE.values()]
    assert [quality_colour(x) for x in (0, 3, None)] == [
        *map(QUALITY_SCALE.get, (0.7, 1.5)),
        UNSCORED,
    ]


def test_search_goes_straight_to_one_match_and_lists_several(built_home, shot):
    client = client_of(built_home)
    goes_to = {
        shot["shooter"].lower(): "/player/{shooter_id}",
        shot["team"]: "/team/{team_id}",
        shot["game_id"].lstrip("0"): "/game/{game_id}",
        shot["shot"]: "/shot/{shot}",
        "{team} v {opponent} {date}".format_map(shot): "/game/{game_id}",
    }
    for typed, address in goes_to.items():
        assert client.get("/search", query_string={"q": typed}).location == address.format_map(shot)
    with Warehouse(built_home) as warehouse:
        first = players(warehouse)[0]
    assert f"/player/{first.id}" in text_at(built_home, f"/search?q={first.name[0]}")
    assert "No player, team or game is called “&lt;xz&gt;”" in text_at(built_home, "/search?q=<xz>")


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("/shot/1:1", "game 1 is not in this home"),
        ("/shot/1:1/replay.json", "game 1 is not in this home"),
        ("/shot/<i>", "&lt;i&gt;&#34; does not name a shot"),
        ("/clips?team=zzzzzz", "Team: zzzzzz"),
        ("/action/7:1", "There is no game"),
        ("/possession/7:" + "9" * 50, "no such page"),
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
    assert text_at(home, f"/game/{shot['game_id']}/shots").count('class="untracked"') >= 1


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
    client = client_of(built_home)
    assert client.get("/", headers={"Host": "elsewhere.test"}).status_code == 400
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
