import json
import subprocess
import sys
import threading

import pytest

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import FORMAT_VERSION, Home
from nba_shots_dag.warehouse.connection import connect
from nba_shots_dag_tests.homes import nba_shots

HOLD_THE_LOCK = """
import sys
from nba_shots_dag.home import Home
with Home(sys.argv[1]).lock():
    print("held", flush=True)
    input()
"""


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("command", ["run", "demo", "ui", "settings"])
def test_a_newer_home_is_refused_untouched(tmp_path, small_league, command):
    (tmp_path / "nba-shots-home.json").write_text(json.dumps({"format": FORMAT_VERSION + 1}))
    before = contents(tmp_path)
    data = [small_league.folder] * (command == "run")
    assert "Upgrade nba-shots" in nba_shots(command, *data, "--home", tmp_path, status=1)
    assert contents(tmp_path) == before


def test_a_folder_with_someone_elses_files_does_not_become_a_home(tmp_path):
    (tmp_path / "models").mkdir()
    with pytest.raises(InputError, match="already holds models"):
        Home(tmp_path).create()
    assert [path.name for path in tmp_path.iterdir()] == ["models"]


def test_the_demo_leaves_a_home_of_real_games_alone(tmp_path):
    home = Home(tmp_path)
    home.create()
    home.remember(tmp_path / "data", simulated=False)
    before = contents(tmp_path)
    assert "these games are simulated" in nba_shots("demo", "--home", tmp_path, status=1)
    assert contents(tmp_path) == before


def test_an_empty_home_says_how_to_fill_it(tmp_path):
    with pytest.raises(InputError, match="nba-shots run DATA"):
        connect(Home(tmp_path))


def test_the_lock_keeps_a_second_writer_out_until_the_first_is_killed(tmp_path):
    entered = threading.Event()

    def write():
        with Home(tmp_path).lock(), Home(tmp_path).lock():
            entered.set()

    command = [sys.executable, "-c", HOLD_THE_LOCK, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        assert first.stdout.readline() == b"held\n"
        threading.Thread(target=write, daemon=True).start()
        assert not entered.wait(0.3)
        first.kill()
        assert entered.wait(30)
