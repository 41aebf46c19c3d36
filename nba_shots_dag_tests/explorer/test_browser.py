"""The explorer in headless Chromium."""

import re
import shutil
import threading
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.answers.replay import replay
from nba_shots_dag.answers.scout import scout_player, scout_team
from nba_shots_dag.answers.shots import records
from nba_shots_dag.explorer.server import explorer_server
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import a_shot, changed_home, home_full_of_markup

pytestmark = pytest.mark.xdist_group("browser")
expect.set_options(timeout=30_000)
PHONE, TABLET, DESKTOP = (390, 844), (1024, 768), (1440, 900)


@contextmanager
def serving(home):
    with explorer_server(home, 0) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.port}"
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def home(built_home, tmp_path_factory):
    """Its names are long and full of markup, and its games have video links."""
    return home_full_of_markup(built_home, tmp_path_factory.mktemp("browser"))


@pytest.fixture(scope="module")
def tab(home):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with serving(home) as address, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page, problems = browser.new_page(base_url=address), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("request", lambda r: r.url.startswith(address) or problems.append(r.url))
        yield page, problems


@pytest.fixture
def page(tab):
    """It must raise no error, run no name as a script, and ask nothing of any other address."""
    page, problems = tab
    problems.clear()
    resize(page, DESKTOP)
    yield page
    assert not problems
    assert page.evaluate("window.ran") is None


@pytest.fixture(scope="module")
def similar(home):
    with Warehouse(home) as warehouse:
        return similar_plays(warehouse, a_shot(home))


@pytest.fixture
def shot(similar):
    return similar.shot


def resize(page, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))


def open_replays(page, address):
    page.goto(address)
    expect(page.locator(".stage:not(:has(.story button))")).to_have_count(0)


def shooter_at(page, stage):
    place = page.locator(f"#{stage} g.shooter").get_attribute("transform")
    return [float(feet) for feet in re.findall(r"-?[\d.]+", place)]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def seconds(page):
    return float(page.locator("#time").input_value())


def test_from_a_chart_to_a_shot_to_a_similar_play(page, home, similar, shot):
    page.goto(f"/game/{shot['game_id']}/shots")
    dot = page.locator(f".chart a[href='/shot/{shot['shot']}']")
    dot.dispatch_event("pointermove")
    expect(page.locator("#tip")).to_contain_text("<img src=x")
    page.locator("#shots tr", has=page.locator(f"[href='/shot/{shot['shot']}']")).click()
    expect(page.locator("#own text.shooter")).to_contain_text("onerror=")
    assert shooter_at(page, "own") == pytest.approx([shot["x_ft"], shot["y_ft"]], abs=0.02)
    expect(page.locator("#own .story [aria-current]")).to_contain_text("shoots")
    page.get_by_label("Attention").check()
    expect(page.locator("#own .halo:not([r='0'])")).to_have_count(11)

    second = records(similar.plays)[1]
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"/shot/{shot['shot']}?beside={second['shot']}")
    with Warehouse(home) as warehouse:
        flip = replay(warehouse, shot["shot"])["side"] * replay(warehouse, second["shot"])["side"]
    page.reload()
    expect(page.locator("#beside")).to_contain_text("Similar play 2 of 20")
    expect(page.locator("#beside g.shooter")).to_have_count(1)
    on_same_side = [second["x_ft"], flip * second["y_ft"]]
    assert shooter_at(page, "beside") == pytest.approx(on_same_side, abs=0.02)
    assert page.locator("main img").count() == 0


def test_after_back_the_form_says_what_the_list_shows(page, shot):
    opponent = str(shot["opponent_id"])
    page.goto(f"/shot/{shot['shot']}")
    button(page, "Filter").click()
    page.keyboard.press("ArrowDown")
    page.locator("[name=team]").select_option("")
    page.locator("[name=opponent]").select_option(opponent)
    button(page, "Apply").click()
    expect(page).to_have_url(f"/shot/{shot['shot']}?opponent={opponent}")
    button(page, "Filter").click()
    page.locator("[name=outcome]").select_option("made")
    button(page, "Apply").click()
    expect(page.locator(".play .made")).to_have_count(20)

    page.go_back()
    expect(page.locator(".play .missed").first).to_be_visible()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("[name=outcome]")).to_have_value("")
    expect(page.locator("[name=opponent]")).to_have_value(opponent)


def test_the_keys_work_after_any_control_was_used(page, shot):
    open_replays(page, f"/shot/{shot['shot']}")
    controls = ["#time", "#to-key", "#speed", "[data-layer=paths]", "#own .story button"]
    for place, control in enumerate(controls, start=2):
        page.locator(control).first.click()
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_text("Pause")
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_text("Play")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#beside .label")).to_contain_text(f"Similar play {place} of")
    expect(page.locator("[data-layer=paths]")).not_to_be_checked()

    button(page, "Release").click()
    page.keyboard.press(",")
    assert seconds(page) == pytest.approx(-0.1)
    page.keyboard.press(".")
    page.evaluate("play.click(), play.click()")
    assert seconds(page) == pytest.approx(0), "play from the release must not start over"


@pytest.mark.parametrize("size", [PHONE, TABLET])
def test_on_a_small_screen_stepping_shows_the_replay_and_filtering_keeps_the_place(
    page, shot, size
):
    resize(page, size)
    open_replays(page, f"/shot/{shot['shot']}")
    arrow = button(page, "Next play")
    before = arrow.bounding_box()
    for _ in range(8):
        arrow.click()
    expect(page.locator("#beside .label")).to_contain_text("Similar play 9 of")
    expect(page.locator("#beside .court")).to_be_in_viewport(ratio=0.95)
    assert arrow.bounding_box() == before

    button(page, "Filter").click()
    scrolled = page.evaluate("scrollY")
    page.locator("[name=points]").select_option("2")
    button(page, "Apply").click()
    expect(page.locator(".chip")).to_be_in_viewport()
    assert page.evaluate("scrollY") == scrolled > 0


def test_nothing_is_cut_off_on_a_phone(page, shot):
    resize(page, PHONE)
    pages = "/", "/player/{shooter_id}", "/team/{team_id}", "/shot/{shot}", "/clips"
    for address in (*pages, "/clips?called=nothing"):
        page.goto(address.format_map(shot))
        wider = "es => es.filter(e => e.scrollWidth > e.clientWidth).map(e => e.className)"
        assert page.locator("html, .scroll").evaluate_all(wider) == [], address


def test_a_playlist_goes_on_to_the_next_clip_by_itself(page, shot):
    open_replays(page, f"/clips?show=actions&game={shot['game_id']}")
    expect(page.locator("#own .handler")).to_be_visible()
    expect(page.locator("#own .matchup:not([hidden])")).to_have_count(5)
    page.locator("#time").evaluate(
        "t => (t.value = t.max - 0.1, t.dispatchEvent(new Event('input')))"
    )
    button(page, "Play").click()
    expect(page).to_have_url(re.compile(f"&at={shot['game_id']}:2$"))
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("#own .label")).to_contain_text("Clip 2 of")


def test_a_link_that_leaves_says_so_and_names_the_event(page, shot):
    page.goto(f"/shot/{shot['shot']}")
    leaving = page.locator("#own a:not([href^='/'])")
    expect(leaving).to_have_text("Video on nba.com ↗")
    expect(leaving).to_have_attribute("target", "_blank")
    address = urlsplit(leaving.get_attribute("href"))
    assert address[:3] == ("https", "www.nba.com", "/stats/events")
    assert parse_qs(address.query) == {
        "GameEventID": [str(shot["event_id"])],
        "GameID": [shot["game_id"]],
        "Season": [shot["season"]],
        "flag": ["1"],
        "title": [shot["description"]],
    }


def test_a_scouting_report_is_narrowed_by_the_same_form(page, shot):
    page.goto(f"/scout/team/{shot['team_id']}")
    button(page, "Filter").click()
    page.locator("[name=last]").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".subtitle")).to_contain_text("last 2 games")
    page.get_by_role("link", name="Shot chart").click()
    expect(page).to_have_url(f"/team/{shot['team_id']}?last=2")


def test_the_forms_styles_leave_a_scouting_reports_tables_as_they_are(page, shot):
    page.goto(f"/scout/team/{shot['team_id']}")
    cells = page.locator(".sides td")
    widths = "cells => cells.map(cell => cell.offsetWidth)"
    served = cells.evaluate_all(widths)
    page.locator("link[href*=controls]").evaluate("link => link.remove()")
    assert served
    assert served == cells.evaluate_all(widths)


@pytest.mark.parametrize("passed", [True, False])
def test_a_scouting_report_prints_on_one_page(page, built_home, tmp_path, shot, passed):
    sql = (
        f"UPDATE model_checks SET passed = {passed}; UPDATE provenance SET simulated = {not passed}"
    )
    with Warehouse(changed_home(built_home, tmp_path, sql)) as warehouse:
        reports = (
            scout_team(warehouse, shot["team_id"]),
            scout_player(warehouse, shot["shooter_id"]),
        )
    for report, charts in zip(reports, (2, 1), strict=True):
        page.goto("about:blank")
        page.set_content(report.page)
        assert page.locator(".lead svg").count() == charts
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
