import json
import socket
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from nba_shots_dag.answers.names import teams
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.answers.shots import find_shot, records
from nba_shots_dag.cli.main import app
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import (
    MARKUP,
    WITHOUT_MODEL,
    a_shot,
    changed_home,
    home_full_of_markup,
    losing_tracking,
)
from nba_shots_dag_tests.homes import nba_shots


@pytest.fixture(scope="module")
def asked(built_home):
    """An argument that each command can answer."""
    with Warehouse(built_home) as warehouse:
        shot = find_shot(warehouse, a_shot(built_home))
    return {
        "similar-plays": [shot["shot"]],
        "similar-players": [shot["shooter_id"], "--min-shots", 5],
        "explain": [shot["shot"]],
        "scout": [shot["team_id"]],
    }


def rows_of(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert "Warning: Simulated data" in result.stderr
    return json.loads(result.stdout)


def test_the_command_gives_what_the_function_gives(built_home, tmp_path):
    shot, clips = a_shot(built_home), tmp_path / "clips.csv"
    with Warehouse(built_home) as warehouse:
        team = teams(warehouse)[0].abbreviation
        plays = similar_plays(warehouse, shot, count=4, opponent=team, made=False, points=2).plays
    options = ["-n", 4, "--opponent", team, "--outcome", "Missed", "--points", 2, "--csv", clips]
    assert rows_of("similar-plays", shot, *options, "--home", built_home.root) == records(plays)
    assert len(clips.read_text().splitlines()) == 5


def test_filters_that_nothing_passes_give_an_empty_list(built_home):
    with Warehouse(built_home) as warehouse:
        team = teams(warehouse)[0].abbreviation
    options = ["--team", team, "--opponent", team, "--home", built_home.root]
    assert rows_of("similar-plays", a_shot(built_home), *options) == []


def test_ratings_become_columns(built_home, asked, tmp_path):
    arguments = ["similar-players", *asked["similar-players"], "--home", built_home.root]
    first, second, *_ = rows_of(*arguments)
    (tmp_path / "rapm.csv").write_text(f"Player,RAPM,2016\n{first['player_name']},1.25,[red]\n")
    arguments += ["--ratings", tmp_path / "rapm.csv"]
    assert [row["rapm"] for row in rows_of(*arguments)[:2]] == [1.25, None]
    printed = nba_shots(*arguments)
    assert "1.25  [red]" in printed
    assert f"rapm.csv has no row for {second['player_name']}" in printed
    assert f"{first['query_shots']} tracked shots in {first['query_games']} games" in printed


@pytest.mark.parametrize("command", ["explain", "scout"])
def test_a_page_goes_where_it_is_asked_to(built_home, asked, tmp_path, command):
    page = tmp_path / "new" / "page.html"
    assert rows_of(command, *asked[command], "-o", page, "--home", built_home.root)
    assert "Simulated data" in page.read_text(encoding="utf-8")


def test_names_holding_markup_stay_text(built_home, asked, tmp_path):
    home = home_full_of_markup(built_home, tmp_path)
    for command, arguments in asked.items():
        printed = nba_shots(command, *arguments, "--home", home.root)
        assert MARKUP.replace("\x1b", " ") in printed
        assert "\x1b" not in printed
    pages = [*home.reports.glob("explain-*"), *home.reports.glob("scout-*")]
    assert len(pages) == 2
    for page in (path.read_text(encoding="utf-8") for path in pages):
        assert "&lt;img src=x" in page
        assert "<img src=x" not in page
    printed = nba_shots("similar-players", "onerror", "--home", home.root, status=1)
    assert "[bold]O'Neal" in printed
    assert "\x1b" not in printed


def test_an_empty_home_is_told_how_to_fill_it_and_stays_empty(asked, tmp_path):
    for command, arguments in {**asked, "explore": []}.items():
        printed = nba_shots(command, *arguments, "--home", tmp_path, status=1)
        assert "no warehouse here yet. Build one with `nba-shots run DATA`" in printed
    assert not list(tmp_path.iterdir())


def test_a_home_without_a_model_says_so(built_home, asked, tmp_path):
    home = changed_home(built_home, tmp_path, WITHOUT_MODEL)
    for command in ("similar-plays", "explain"):
        printed = nba_shots(command, *asked[command], "--home", home.root, status=1)
        assert "no shot model" in printed


@pytest.mark.parametrize("command", ["similar-plays", "explain"])
def test_shots_that_cannot_be_answered(built_home, tmp_path, command):
    shot = a_shot(built_home)
    home = ["--home", changed_home(built_home, tmp_path, losing_tracking(shot)).root]
    assert "ball not tracked" in nba_shots(command, shot, *home, status=1)
    assert "There is no shot 1:1" in nba_shots(command, "1:1", *home, status=1)
    assert "GAME:EVENT" in nba_shots(command, "[/b]", *home, status=2)


def test_the_explorer_names_a_port_that_is_taken(built_home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        printed = nba_shots("explore", "--port", port, "--home", built_home.root, status=1)
    assert f"Port {port} is taken" in printed


def test_similarity_questions_load_nothing_slow(built_home, asked):
    calls = [
        [command, *map(str, asked[command]), "--home", str(built_home.root)]
        for command in ("similar-plays", "similar-players")
    ]
    script = f"""import sys
from nba_shots_dag.cli.main import app
for call in {calls!r}: app(call, standalone_mode=False)
print(sorted({{"torch", "sklearn", "scipy", "matplotlib", "dagster"}} & set(sys.modules)))"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.endswith("[]\n"), result.stdout + result.stderr
