import json
import time
import zlib

import numpy as np
import pandas as pd
import pytest
from nba_api.stats.static.teams import get_teams
from typer.testing import CliRunner

from nba_shots_dag.cli.main import app
from nba_shots_dag.home import Home
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.simulation.marker import mark_as_simulated
from nba_shots_dag.simulation.season import simulate_season
from nba_shots_dag.sources.files import download, github
from nba_shots_dag.sources.nba import nba_stats
from nba_shots_dag.sources.nba.history import read_history
from nba_shots_dag.sources.nba.seasons import read_season
from nba_shots_dag_tests.cli.stand_in_services import serving

CHART, FIRST_EVENTS = "shots/shots.csv", "events/0091500001.csv"
SEASON = "seasons/2015-16"
EMPTY_7Z = b"7z\xbc\xaf\x27\x1c\0\3" + zlib.crc32(bytes(20)).to_bytes(4, "little") + bytes(20)
ATTEMPTS = download.Client().attempts


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """One game a day; the third archive is empty, like a few in the mirror."""
    folder = tmp_path_factory.mktemp("published")
    simulate_league(folder, 5, plays_per_game=4, teams=2, formats=[".7z"])
    sorted(folder.glob("*.7z"))[2].write_bytes(EMPTY_7Z)
    for season in ("2014-15", "2015-16"):
        simulate_season(folder, season)
    return folder


@pytest.fixture
def services(published, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    monkeypatch.setattr(nba_stats, "get_teams", lambda: get_teams()[:3])
    with serving(published) as services:
        yield services


@pytest.fixture
def data(tmp_path):
    return tmp_path / "[red] data"


@pytest.fixture
def fetch(services, data):
    def fetch(*options):
        urls = {
            "--listing-url": "tree",
            "--files-url": "files",
            "--lfs-url": "lfs",
            "--stats-url": "stats",
        }
        local = [f"{option}={services.url}/{path}" for option, path in urls.items()]
        arguments = ["fetch", str(data), *local, "--pause=0", *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return fetch


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_folder_gets_all_that_is_published_and_then_nothing(fetch, services, data, published):
    result = fetch()
    assert result.exit_code == 0
    assert f"Next: nba-shots run '{data}'" in result.output
    mirrored = {name: body for name, body in contents(data).items() if ".json" not in name}
    assert mirrored.items() <= contents(published).items()
    assert len(mirrored) == 4 + 4 + 1
    assert result.output.count("is empty in the mirror itself") == 1
    assert sum(name.endswith(".7z") for name in services.names) == 4
    fetched, original = read_season(data, "2015-16"), read_season(published, "2015-16")
    for name, table in original.tables.items():
        pd.testing.assert_frame_equal(fetched[name], table)

    services.requests.clear()
    assert "Files downloaded: 0 (0.0 MB). Already there: 31." in fetch().output
    assert services.names == ["tree"]


def test_tables_are_asked_for_by_season_as_players_totals(fetch, services, data):
    assert fetch("--season=2014-15").exit_code == 0
    assert [path.name for path in data.iterdir()] == ["seasons"]
    assert len(services.requests) == 16
    for request in services.requests:
        query = request["query"]
        assert query["Season"] == "2014-15"
        assert list(query) == sorted(query)
        assert request["headers"]["Referer"].endswith("nba.com/")
        if request["name"] == "player_index":
            assert query["Historical"] == "1"
        else:
            assert (query["PerMode"], query["SeasonType"]) == ("Totals", "Regular Season")
            assert query.get("PlayerOrTeam", "Player") == "Player"


def test_earlier_seasons_charts_come_by_team_and_resume(fetch, services, data):
    services.faults["chart of 2014-15"] = [None, *[b'{"resultSets": []}'] * ATTEMPTS]
    result = fetch("--games=0", "--no-tables", "--history=1")
    assert result.exit_code == 1
    assert "The 2014-15 shot charts stopped at 2014-15-BOS" in result.output
    assert list(contents(data)) == ["shots/2014-15-ATL.json"]

    services.requests.clear()
    assert fetch("--games=0", "--no-tables", "--history=1").exit_code == 0
    assert len({request["query"]["TeamID"] for request in services.requests}) == 2
    attempts, warnings = read_history(data / "shots" / "2014-15-BOS.json")
    assert (set(attempts["made"]), warnings) == ({True, False}, [])
    assert set(attempts["game_date"]) == {pd.Timestamp("2014-12-01")}


def test_a_few_games_are_the_earliest_with_their_labels(fetch, services, data, published):
    services.files["data/01.01.2016.A.at.B.7z"] = b"sorts first by name"
    assert fetch("--games=1", "--no-tables").exit_code == 0
    assert set(contents(data)) == {next(published.glob("10.27.*")).name, FIRST_EVENTS, CHART}


def test_only_expected_names_are_taken_from_the_listing(fetch, services, tmp_path):
    for path in (
        "data/../outside.7z",
        "data/a\\b.7z",
        "data/setup.sh",
        "data/shots/shots_fixed.csv",
    ):
        services.files[path] = b"unwanted"
    assert fetch("--no-tables").exit_code == 0
    assert b"unwanted" not in contents(tmp_path).values()


@pytest.mark.parametrize("fault", [503, 429, "cut", "hang", b"", b"<html>Sign in</html>"])
def test_a_passing_fault_is_retried(fetch, services, data, published, fault):
    services.faults.update(tree=[fault], **{CHART: [fault]})
    assert fetch("--games=1", "--no-tables", "--timeout=0.25").exit_code == 0
    assert (data / CHART).read_bytes() == (published / CHART).read_bytes()


def test_a_lasting_fault_leaves_no_file_and_the_next_run_resumes(fetch, services, data):
    services.faults[FIRST_EVENTS] = ["cut"] * ATTEMPTS
    result = fetch("--games=2", "--no-tables")
    assert result.exit_code == 1
    assert f"{FIRST_EVENTS}: the connection failed" in result.output
    assert [path.name for path in (data / "events").iterdir()] == ["0091500002.csv"]

    services.requests.clear()
    assert fetch("--games=2", "--no-tables").exit_code == 0
    assert services.names == ["tree", FIRST_EVENTS]


def test_a_refusal_is_not_repeated_and_a_dead_mirror_is_left_alone(fetch, services, published):
    services.faults.update({path.name: [403] for path in published.glob("*.7z")})
    services.files.update({path: b"a game" for path in services.files if path.endswith(".7z")})
    result = fetch("--no-tables")
    assert "403 Forbidden" in result.output
    assert "Gave up on the mirror, with 2 to go" in result.output
    assert len(services.requests) == 2 + 3


@pytest.mark.parametrize(("games", "status"), [(1, 0), (0, 1)])
def test_a_hanging_stats_server_is_asked_once_and_fails_no_game(fetch, services, games, status):
    services.faults["base"] = ["hang"]
    result = fetch(f"--games={games}", "--history=2", "--timeout=0.25")
    assert result.exit_code == status
    assert "no answer came within 0.25 s" in result.output
    assert "--no-tables" in result.output
    assert services.names[-1] == "base"
    assert services.names.count("base") == 1


def _changed(body, rows=None, season="2015-16"):
    response = json.loads(body)
    response["parameters"]["Season"] = season
    response["resultSets"][0]["rowSet"] = response["resultSets"][0]["rowSet"][:rows]
    return json.dumps(response).encode()


def test_only_a_good_reply_replaces_a_table(fetch, services, data):
    fetch("--games=0")
    good, base = contents(data), data / SEASON / "base.json"
    empty, other = (
        _changed(base.read_bytes(), rows=0),
        _changed(base.read_bytes(), season="2024-25"),
    )
    services.faults["base"] = [b"{}", 500, empty, other]
    result = fetch("--games=0", "--refresh")
    assert (result.exit_code, contents(data)) == (1, good)
    assert "the reply is about 2024-25" in result.output

    services.faults["base"] = [newer := _changed(base.read_bytes(), rows=300)]
    assert fetch("--games=0", "--refresh").exit_code == 0
    assert base.read_bytes() == newer


def test_the_users_own_files_are_kept(fetch, data):
    for name in (CHART, f"{SEASON}/Base.csv"):
        (data / name).parent.mkdir(parents=True)
        (data / name).write_text("mine")
    result = fetch("--games=1", "--refresh", "--history=0")
    assert result.exit_code == 0
    assert f"{data / CHART} differs from the copy in the mirror, and was kept" in result.output
    assert list(contents(data).values()).count(b"mine") == 2
    assert not (data / SEASON / "base.json").exists()


def test_requests_are_paced_and_wait_as_long_as_the_server_asks(fetch, services):
    services.faults["tree"] = [(429, {"Retry-After": 1})]
    assert fetch("--games=1", "--no-tables", "--pause=0.05").exit_code == 0
    gaps_s = np.diff([request["at"] for request in services.requests])
    assert gaps_s[0] >= 1
    assert gaps_s.min() >= 0.05


def at_the_limit(seconds):
    return 403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time() + seconds)}


@pytest.mark.parametrize("limit", [(403, {"Retry-After": 0}), at_the_limit(0)])
def test_a_short_rate_limit_is_waited_out(fetch, services, limit):
    services.faults["tree"] = [limit]
    result = fetch("--games=1", "--no-tables")
    assert result.exit_code == 0
    assert "Waiting, as the server's rate limit" in result.output


def test_a_long_rate_limit_is_reported_with_its_end(fetch, services):
    services.faults["tree"] = [limit := at_the_limit(1800)]
    result = fetch("--no-tables")
    ends = time.strftime("%H:%M:", time.localtime(limit[1]["X-RateLimit-Reset"]))
    assert (result.exit_code, services.names) == (1, ["tree"])
    assert f"lasts until {ends}" in result.output
    assert "set GITHUB_TOKEN" in result.output


def test_nothing_more_is_asked_for_during_a_long_rate_limit(fetch, services):
    services.faults[CHART] = [(429, {"Retry-After": 600})]
    result = fetch("--no-tables")
    assert (result.exit_code, services.names) == (1, ["tree", CHART])
    assert result.output.count("10.0 min from now") == 1


def test_the_token_goes_to_githubs_api_alone(fetch, services, monkeypatch):
    def tokens():
        return {r["name"]: r["headers"]["Authorization"] for r in services.requests}

    monkeypatch.setenv("GITHUB_TOKEN", "made-up\n")
    fetch("--games=1", "--no-tables")
    assert set(tokens().values()) == {None}

    monkeypatch.setattr(github, "API_URL", services.url)
    services.faults["tree"] = [401]
    refused = fetch("--games=2", "--no-tables").output
    assert "Check GITHUB_TOKEN" in refused
    assert "made-up" not in refused
    fetch("--games=2", "--history=0")
    assert {name: token for name, token in tokens().items() if token} == {"tree": "Bearer made-up"}


def test_an_endless_reply_is_dropped(fetch, monkeypatch, data):
    monkeypatch.setattr(download, "MAX_REPLY_BYTES", 100)
    assert "the reply is larger than" in fetch("--no-tables").output
    assert not data.exists()


@pytest.mark.parametrize(
    "option",
    ["--season=2015", "--season=2015-17", "--season=2009-10", "--games=-1", "--source=nba"],
)
def test_a_wrong_call_asks_for_nothing(fetch, services, option):
    assert (fetch(option).exit_code, services.requests) == (2, [])


def test_the_next_step_avoids_the_demos_home(fetch, published, tmp_path):
    home = Home(tmp_path / "home")
    home.create()
    home.remember(published, simulated=True)
    result = fetch("--games=1", "--no-tables", f"--home={home.root}")
    assert result.stdout.endswith(f"--home {home.root}-real\n")


def test_real_games_are_not_fetched_among_simulated_ones(fetch, services, data):
    mark_as_simulated(data)
    result = fetch()
    assert (result.exit_code, services.requests) == (1, [])
    assert "it holds simulated games" in result.output
