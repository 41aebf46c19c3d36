import pytest

from nba_shots_dag_tests.cli.stand_in_services import lfs_pointer, serving
from nba_shots_dag_tests.homes import nba_shots

ENDINGS = ("game_data.json", "dynamic_events.json", "tracking_data.jsonl.gz")
GAMES = [f"data/matches/{game}/{game}_{ending}" for game in (11, 12) for ending in ENDINGS]
WANTED = {name: name.encode() for name in ["LICENSE", "data/player_id_aliases.csv", *GAMES]}
TRACKING = GAMES[2]


@pytest.fixture
def services(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(tmp_path / "nothing") as services:
        services.files = WANTED | dict.fromkeys(
            ["README.md", "data/matches/../1_game_data.json"], b""
        )
        for name in GAMES[2::3]:
            services.move_to_lfs(name)
        yield services


@pytest.fixture
def fetch(services, tmp_path):
    urls = {"listing": "tree", "files": "files", "lfs": "lfs", "stats": "stats"}
    local = [f"--{option}-url={services.url}/{path}" for option, path in urls.items()]
    arguments = ["fetch", tmp_path, "--source=skillcorner", "--pause=0", *local]
    return lambda *options, status=0: nba_shots(*arguments, *options, status=status)


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def test_the_games_arrive_once_with_their_credit(fetch, services, tmp_path):
    assert "Credit SkillCorner" in fetch("--games=1")
    assert len(contents(tmp_path)) == 5
    assert "Files downloaded: 3 (0.0 MB). Already there: 5." in fetch()
    assert contents(tmp_path) == WANTED
    assert services.names.count("lfs") == 2


def test_a_clones_pointer_is_replaced_but_not_one_to_another_file(fetch, tmp_path):
    pointers = {TRACKING: lfs_pointer(WANTED[TRACKING]), GAMES[5]: lfs_pointer(b"newer")}
    for name, pointer in pointers.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(pointer)
    assert "12_tracking_data.jsonl.gz differs" in fetch()
    assert contents(tmp_path) == WANTED | {GAMES[5]: pointers[GAMES[5]]}


@pytest.mark.parametrize("body", [WANTED[TRACKING][:-1], WANTED[TRACKING].upper()])
def test_a_file_that_is_not_the_pointers_is_not_kept(fetch, services, tmp_path, body):
    services.lfs_files[TRACKING] = body
    assert "does not match the published checksum" in fetch(status=1)
    assert contents(tmp_path).keys() == WANTED.keys() - {TRACKING}


def test_the_nbas_options_are_refused(fetch, services):
    assert "NBA's data only" in fetch("--season=2015-16", status=2)
    assert not services.requests
