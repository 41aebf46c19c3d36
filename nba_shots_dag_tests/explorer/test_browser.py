"""The explorer and the printed page, in headless Chromium."""

import re
import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from nba_shots_dag.answers.names import teams
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.answers.replay import replay
from nba_shots_dag.answers.scout import scout
from nba_shots_dag.explorer.server import explorer_server
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import a_shot, changed_home, doubting, home_full_of_markup

pytestmark = pytest.mark.xdist_group("browser")
expect.set_options(timeout=60_000)  # The first attention waits for torch to load.


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def exploring(browser, home):
    """A page on the explorer, which must raise no error and ask nothing of any other address."""
    problems = []
    with explorer_server(home, 0) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"
        threading.Thread(target=server.serve_forever).start()
        address = f"http://127.0.0.1:{server.port}"
        page = browser.new_page(base_url=address, viewport={"width": 1440, "height": 900})
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("request", lambda r: r.url.startswith(address) or problems.append(r.url))
        try:
            yield page
        finally:
            page.close()
            server.shutdown()
    assert not problems


def shooter_at(page, stage):
    place = page.locator(f"#{stage} g.shooter").get_attribute("transform")
    return [float(feet) for feet in place.removeprefix("translate(").removesuffix(")").split()]


def test_from_a_game_to_a_shot_to_a_similar_play(browser, built_home):
    with exploring(browser, built_home) as page, Warehouse(built_home) as warehouse:
        page.goto("/")
        page.locator("a[href^='/game/']").first.click()
        every_shot = page.locator(".chart a").count()
        page.get_by_text("Threes").click()
        threes = page.locator(".chart a:not([hidden], :has(.doubted))")
        listed = page.locator("#shots tr[data-points='3']")
        expect(page.locator("#shown")).to_have_text(str(listed.count()))
        assert 0 < threes.count() < every_shot

        threes = threes.filter(has=page.locator(".made"))
        shot = threes.last.get_attribute("data-shot")
        answer = similar_plays(warehouse, shot)
        threes.last.hover()
        expect(page.locator("#tip")).to_contain_text(answer.shot["shooter"])
        threes.last.click()
        expect(page).to_have_url(f"/shot/{shot}")
        expect(page.locator("#own .status")).to_contain_text("Release")
        spot = [answer.shot["x_ft"], answer.shot["y_ft"]]
        assert shooter_at(page, "own") == pytest.approx(spot, abs=0.02)
        expect(page.locator("#own .attention")).to_contain_text("Most attention")
        expect(page.locator("#own .halo:not([r='0'])")).to_have_count(11)

        page.get_by_role("button", name="Play", exact=True).click()
        expect(page.locator("#seconds")).to_contain_text("-")
        page.get_by_role("button", name="Pause").click()
        assert shooter_at(page, "own") != pytest.approx(spot, abs=0.02)
        page.get_by_role("button", name="Release").click()

        second = answer.plays.iloc[1]
        page.keyboard.press("ArrowRight")
        expect(page).to_have_url(f"/shot/{shot}?beside={second['shot']}")
        expect(page.locator("#beside .attention")).to_contain_text("Most attention")
        flip = replay(warehouse, shot)["side"] * replay(warehouse, second["shot"])["side"]
        on_same_side = flip * second["y_ft"]
        assert shooter_at(page, "beside") == pytest.approx([second["x_ft"], on_same_side], abs=0.02)
        page.reload()
        expect(page.locator("#beside")).to_contain_text("Similar play 2 of 20")
        page.get_by_role("link", name="Open").click()
        expect(page).to_have_url(f"/shot/{second['shot']}")
        expect(page.locator("#own h2")).to_contain_text(second["shooter"])

        page.get_by_label("Outcome").select_option("made")
        expect(page).to_have_url(re.compile("outcome=made"))
        expect(page.locator("#plays a .made")).to_have_count(20)


def test_a_doubted_shot_says_why_on_the_chart_and_still_replays(browser, built_home, tmp_path):
    shot = a_shot(built_home)
    sql = doubting(shot, "x_ft = 38, y_ft = 0, closest_defender_ft = NULL")
    home = changed_home(built_home, tmp_path, sql, doubts=["far from the scorer's spot"])
    with exploring(browser, home) as page:
        page.goto(f"/game/{shot[:10]}")
        dot = page.locator(f".chart a[data-shot='{shot}']")
        dot.hover()
        expect(page.locator("#tip")).to_contain_text("far from the scorer's spot")
        dot.click()
        expect(page.locator("#doubts")).to_contain_text("far from the scorer's spot")
        expect(page.locator("#own .status")).to_contain_text("Release")
        assert page.get_by_role("link", name="Explain").count() == 0


def test_a_long_list_grows_as_it_is_scrolled(browser, built_home, tmp_path):
    home = changed_home(
        built_home, tmp_path, "UPDATE shots SET team_id = (FROM teams SELECT min(team_id))"
    )
    with exploring(browser, home) as page:
        page.goto("/")
        page.locator("a[href^='/team/']").click()
        listed = page.locator("#shots tbody tr:not([hidden])")
        expect(listed).to_have_count(250)
        listed.last.scroll_into_view_if_needed()
        expect(listed).to_have_count(500)


def test_scripts_show_names_holding_markup_as_text(browser, built_home, tmp_path):
    shot = a_shot(built_home)
    with exploring(browser, home_full_of_markup(built_home, tmp_path)) as page:
        page.goto(f"/game/{shot[:10]}")
        page.locator(".chart a").last.hover()
        expect(page.locator("#tip")).to_contain_text("<img src=x")
        page.goto(f"/shot/{shot}")
        page.get_by_label("Next similar play").click()
        expect(page.locator("#beside .attention")).to_contain_text("<img src=x")
        expect(page.locator("#beside text.shooter")).to_contain_text("onerror=")
        assert page.locator("main img").count() == 0
        assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("passed", [True, False])
def test_the_scouting_report_prints_on_one_page(browser, built_home, tmp_path, paper, passed):
    sql = (
        f"UPDATE model_checks SET passed = {passed}; UPDATE provenance SET simulated = {not passed}"
    )
    with Warehouse(changed_home(built_home, tmp_path, sql)) as warehouse:
        report = scout(warehouse, teams(warehouse)[0].id)
    with browser.new_page() as page:
        page.set_content(report.page)
        assert page.locator(".lead svg").count() == 2
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
