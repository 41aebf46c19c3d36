"""Every claim of the game report, worked out again from the tables in plain SQL."""

import html
import json
import re
import shutil
import subprocess
import sys
from statistics import NormalDist
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from nba_shots_dag.answers.clips import find_clips
from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.game import game_report
from nba_shots_dag.answers.game_score import in_tenths
from nba_shots_dag.answers.game_words import usual_range, verdict
from nba_shots_dag.reports.page import as_served
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import (
    MARKUP,
    WITHOUT_MODEL,
    changed_home,
    without_play_by_play,
)
from nba_shots_dag_tests.homes import nba_shots

# An offensive rebound is told here by who missed, and in the report by whose possession it was.
COUNTS = """
WITH log AS (
    SELECT *, lag(team_id) OVER (ORDER BY sequence) AS missed_by FROM events
    WHERE game_id = $game AND kind IN ('shot', 'free_throw', 'rebound', 'turnover')
), box AS (
    SELECT team_id, sum(points * made::INT) AS points,
        count(*) FILTER (kind = 'shot') AS attempts,
        count(*) FILTER (kind = 'shot' AND made) AS made,
        sum(points) FILTER (kind = 'shot' AND made) AS field_points,
        count(*) FILTER (kind = 'free_throw') AS free_throws,
        count(*) FILTER (kind = 'free_throw' AND made) AS free_throws_made,
        count(*) FILTER (kind = 'free_throw' AND detail IS NULL AND free_throws_left = 0) AS visits,
        count(*) FILTER (kind = 'turnover') AS turnovers,
        count(*) FILTER (kind = 'rebound' AND detail IS NULL AND missed_by = team_id
            AND NOT (player_id IS NULL AND logged_clock < 1)) AS offensive_rebounds
    FROM log GROUP BY ALL
), valued AS (
    SELECT team_id, sum(points * p_make) AS expected_field_points, sum(p_make) AS expected_made,
        count(*) FILTER (fouled) AS and_ones
    FROM shot_values WHERE game_id = $game AND NOT fouled_miss GROUP BY ALL
)
SELECT *, visits - and_ones AS trips,
    sum(expected_field_points) OVER () / sum(attempts) OVER () AS shot,
    shot * sum(offensive_rebounds) OVER () / sum(attempts - made) OVER () AS miss,
    miss * (expected_made - made) AS second_chances,
    expected_field_points - shot * attempts AS shot_quality,
    field_points - expected_field_points + second_chances AS shot_making,
    points - shot_making AS deserved_points
FROM box JOIN valued USING (team_id)"""


@pytest.fixture(scope="module")
def game_id(built_home):
    with Warehouse(built_home) as warehouse:
        return warehouse.rows("SELECT min(game_id) AS id FROM games")[0]["id"]


@pytest.fixture
def report(warehouse, game_id):
    return game_report(warehouse, game_id)


@pytest.fixture
def counts(warehouse, game_id):
    return {row["team_id"]: row for row in warehouse.rows(COUNTS, game=game_id)}


def test_the_score_and_the_gap(warehouse, report, counts, game_id):
    for team, opponent in (report.teams, report.teams[::-1]):
        own, other = counts[team["team_id"]], counts[opponent["team_id"]]
        shared = team.keys() & own.keys()
        assert len(shared) == 12
        assert {key: team[key] for key in shared} == pytest.approx({k: own[k] for k in shared})
        more, shot = {key: own[key] - other[key] for key in own}, own["shot"]
        used = more["attempts"] + more["trips"] + more["turnovers"] - more["offensive_rebounds"]
        assert team["gap"] == pytest.approx(
            {
                "shot_quality": more["shot_quality"],
                "shot_making": more["shot_making"],
                "turnovers": -shot * more["turnovers"],
                "rebounds": shot * more["offensive_rebounds"] - more["second_chances"],
                "free_throws": more["free_throws_made"] - shot * more["trips"],
                "possessions": shot * used,
            }
        )
        assert abs(used) <= 4
        assert sum(team["gap"].values()) == pytest.approx(more["points"])
        [spread] = warehouse.rows(
            """SELECT sqrt(sum(variance) FILTER (team_id = $team)) AS own,
                sqrt(sum(variance)) AS both
            FROM (SELECT team_id, p_make * (1 - p_make) * (points - $miss) ** 2 AS variance
                FROM shot_values WHERE game_id = $game AND NOT fouled_miss)""",
            team=team["team_id"],
            miss=own["miss"],
            game=game_id,
        )
        assert team["deserved_sd"] == pytest.approx(spread["own"])
        losing = NormalDist(more["deserved_points"], spread["both"]).cdf(0)
        assert team["win_chance"] == pytest.approx(1 - losing)


def test_who_created(warehouse, report, game_id):
    sql = """
    WITH log AS (FROM events WHERE game_id = $game), valued AS (
        FROM shot_values LEFT JOIN (
            SELECT game_id, event_id, touch_seconds FROM shots
            UNION SELECT game_id, event_id, touch_seconds FROM fouled_misses
        ) USING (game_id, event_id) WHERE game_id = $game
    ), fed AS (FROM valued WHERE passer_id = $id AND touch_seconds <= 2)
    SELECT (SELECT coalesce(sum(points), 0) FROM log WHERE player_id = $id AND made) AS points,
        (SELECT count(*) FROM log WHERE player_id = $id AND kind = 'shot') AS attempts,
        (SELECT count(*) FROM shots WHERE game_id = $game AND assister_id = $id) AS assists,
        (SELECT coalesce(sum(points * p_make), 0) FROM valued
            WHERE shooter_id = $id AND NOT fouled_miss)
            + (SELECT count(*) FROM log WHERE player_id = $id AND kind = 'free_throw' AND made)
            AS expected_points,
        (SELECT count(*) FROM fed) AS set_up,
        (SELECT coalesce(sum(expected_points), 0) FROM fed) AS set_up_points,
        (SELECT avg(tracked::INT) FROM valued WHERE shooter_id = $id) AS tracked_share"""
    team = report.teams[0]
    for player in team["players"]:
        [row] = warehouse.rows(sql, game=game_id, id=player["player_id"])
        assert {key: player[key] for key in row} == pytest.approx(row)
    created = [player["expected_points"] + player["set_up_points"] for player in team["players"]]
    assert created == sorted(created, reverse=True)
    assert sum(player["points"] for player in team["players"]) == team["points"]


def test_line_ups(warehouse, report, game_id):
    team = report.teams[1]
    rows = warehouse.rows(
        """SELECT list_sort(if(team_id = $team, attackers, defenders)) AS player_ids,
            count(*) AS possessions, sum(if(team_id = $team, points, opponent_points)) AS points,
            sum(if(team_id = $team, opponent_points, points)) AS opponent_points
        FROM possessions WHERE game_id = $game AND counted GROUP BY ALL ORDER BY player_ids""",
        team=team["team_id"],
        game=game_id,
    )
    fives = sorted(team["line_ups"], key=lambda five: five["player_ids"])
    assert [{key: five[key] for key in rows[0]} for five in fives] == rows
    deserved = sum(five["deserved_margin"] for five in fives)
    assert deserved == pytest.approx(team["deserved_margin"], abs=1)  # A buzzer shot is in none.


def test_the_shots_to_look_at_again(warehouse, report, game_id):
    def events(condition, order, count):
        rows = warehouse.rows(
            f"""SELECT event_id FROM shot_values WHERE game_id = $game AND tracked AND {condition}
            ORDER BY {order} DESC LIMIT {count}""",
            game=game_id,
        )
        return [row["event_id"] for row in rows]

    team, cost = report.teams[0], "waiting_points - shooter_expected_points"
    own, conceded = (f"{side} = {team['team_id']}" for side in ("team_id", "opponent_id"))
    decisions = events(f"{own} AND NOT fouled AND {cost} > 0", cost, 3)
    twos, threes = (events(f"{conceded} AND points = {n}", "expected_points", 2) for n in (2, 3))
    assert [shot["event_id"] for shot in team["worst_decisions"]] == decisions != []
    assert [shot["event_id"] for shot in team["worst_looks_conceded"]] == twos + threes


def test_a_count_on_the_page_leads_to_that_many_clips(warehouse, report):
    page = as_served(report.page)
    assert "127.0.0.1" not in page
    checked = set()
    for query, text in re.findall(r'href="/clips\?(.*?)".*?>(.*?)</a>', page):
        filters = Filters.from_query(parse_qsl(html.unescape(query)))
        kinds = {"ended_by", "with_players", "passer", "shooter"}
        kind = next((name for name in kinds - checked if getattr(filters, name)), None)
        if kind:
            clips = find_clips(warehouse, filters)
            if kind == "shooter":
                assert f"{text.replace('/', ' of ')} made" in clips.summary
            else:
                assert clips.total == int(text.split()[0])
            checked.add(kind)
    assert checked == kinds


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_page_fits_a_phone_and_one_sheet(report):
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.set_content(report.page)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 1


@given(st.lists(st.floats(-40, 40), min_size=1, max_size=6), st.integers(-50, 50))
def test_rounded_parts_still_add_up(parts, gap):
    parts = dict(enumerate([*parts, gap - sum(parts)]))
    rounded = in_tenths(parts)
    assert sum(rounded.values()) == pytest.approx(gap)
    assert rounded == pytest.approx(parts, abs=0.1 + 1e-9)


@pytest.mark.parametrize(
    ("margin", "words"),
    [
        (10, "The shots agree: with typical shooters, H win about 8 times in 10"),
        (-10, "say otherwise: with typical shooters, A win about 8 times in 10"),
        (1, "toss-up: with typical shooters, H win about 5 times in 10"),
        (60, "9 times in 10, and mostly finish between 47 up and 73 up"),
    ],
)
def test_the_verdict(margin, words):
    away, home = (
        {"name": name, "team": name[0], "points": points, "deserved_margin": lead, "margin_sd": 10}
        | {"win_chance": NormalDist().cdf(lead / 10)}
        for name, points, lead in (("Away", 90, -margin), ("Home", 93, margin))
    )
    assert verdict(away, home).startswith("Home won by 3.")
    assert words in verdict(away, home)
    assert usual_range(100, 10) == (87, 113)


@pytest.mark.parametrize(
    ("logged", "valued", "parts"),
    [
        (False, True, ["shot_quality", "shot_making", "attempts"]),
        (True, False, ["shooting", "turnovers", "rebounds", "free_throws", "possessions"]),
        (False, False, ["shooting", "attempts"]),
    ],
)
def test_what_is_missing_is_said(built_home, game_id, tmp_path, logged, valued, parts):
    changes = [without_play_by_play(game_id)] * (not logged) + [WITHOUT_MODEL] * (not valued)
    with Warehouse(changed_home(built_home, tmp_path, ";".join(changes))) as warehouse:
        report = game_report(warehouse, game_id)
        page = report.page
    away, home = report.teams
    score = "points" if logged else "field_points"
    assert list(home["gap"]) == parts
    assert sum(home["gap"].values()) == pytest.approx(home[score] - away[score])
    assert (home["points"] is not None, home["deserved_points"] is not None) == (logged, valued)
    assert ("no play-by-play" not in page, "no deserved score" not in page) == (logged, valued)
    assert home["win_chance"] is None
    assert not re.search(r"None\b(?! among)|\bnan\b", page)


def test_odd_names_and_rules_and_a_log_that_falls_short(built_home, game_id, tmp_path):
    sql = """UPDATE players SET player_name = $markup || player_id; UPDATE teams SET name = $markup;
        UPDATE games SET home_points = home_points + 2, competition = 'NCAA men';
        UPDATE shots SET competition = 'NCAA men';
        UPDATE fouled_misses SET competition = 'NCAA men'"""
    home = changed_home(built_home, tmp_path / "it's here", sql, markup=MARKUP)
    printed = nba_shots("game", game_id, "--home", home.root)
    assert MARKUP.replace("\x1b", " ") in printed
    assert re.search(r"Points not in the log +\w+ \+2\.0", printed)
    page = (home.reports / f"game-{game_id}.html").read_text(encoding="utf-8")
    assert "<img" not in page
    assert set(re.findall(r"▶ ([A-Z]+)\d", page)) <= {"H", "OT"}
    assert """/it'"'"'s here'""" in html.unescape(page)


def test_the_command_gives_each_teams_points_and_loads_nothing_slow(
    built_home, counts, game_id, tmp_path
):
    script = """import sys
from nba_shots_dag.cli.main import app
app(sys.argv[1:], standalone_mode=False)
assert not {"torch", "sklearn", "scipy", "matplotlib", "dagster", "pandas"} & set(sys.modules)"""
    asked = ["game", game_id, "--json", "--home", built_home.root, "-o", tmp_path / "game.html"]
    result = subprocess.run([sys.executable, "-c", script, *asked], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    points = {team["team_id"]: team["points"] for team in json.loads(result.stdout)}
    assert points == {team_id: row["points"] for team_id, row in counts.items()}
