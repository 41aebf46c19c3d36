import io
import os
import pickle
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home
from nba_shots_dag.sources import folder
from nba_shots_dag.sources.game_log import NO_PLAY_BY_PLAY
from nba_shots_dag.sources.nba import label_tables
from nba_shots_dag.storage import catalog
from nba_shots_dag.storage.catalog import folder_state, read_catalog
from nba_shots_dag.storage.game_copies import UNREADABLE
from nba_shots_dag_tests.sources.tiny_games import game, write
from nba_shots_dag_tests.sources.tiny_labels import (
    ATTEMPTS,
    GAME,
    OTHER_GAME,
    changed,
    chart,
    facts,
    play_by_play,
    save,
)

EVENTS, CHART = f"events/{GAME}.csv", "shots/shots.csv"
LOG, BOTH_CHARTS = play_by_play(), pd.concat([chart(), chart(OTHER_GAME)], ignore_index=True)


@pytest.fixture
def data(tmp_path):
    data = tmp_path / "data"
    save(data / EVENTS, LOG)
    save(data / CHART, BOTH_CHARTS)
    write(data / "one.7z", game())
    write(data / "two.json", game() | {"gameid": OTHER_GAME})
    return data


@pytest.fixture
def look(data, tmp_path):
    return lambda where=data: read_catalog(Home(tmp_path / "home"), where)


def digests(found):
    return [found.labels(game_id).digest for game_id in (GAME, OTHER_GAME)]


def move_into_zip(data, *names):
    with zipfile.ZipFile(data / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._one.7z", b"twin")
        for name in names:
            archive.write(data / name, f"inner/{name}")
            (data / name).unlink()


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("season.csv", lambda path: save(path, pd.concat([play_by_play("0021500009"), LOG]))),
        ("events/pbp.csv.gz", lambda path: save(path, LOG)),
        ("events/pbp.txt", lambda path: save(path, LOG, sep="\t", encoding="utf-16")),
        ("Events/WAS at TOR.csv", lambda path: save(path, LOG, encoding="cp1252")),
        (f"shots/{OTHER_GAME}.csv", lambda path: save(path, LOG)),
        ("pbp.json", LOG.to_json),
    ],
)
def test_a_play_by_play_is_known_by_its_content(data, look, name, saved):
    before, expected = digests(look()), look().labels(GAME).read_log()
    (data / EVENTS).unlink()
    saved(data / name)
    found = look()
    assert (list(found.games), found.unused, digests(found)) == ([GAME, OTHER_GAME], {}, before)
    log = pickle.loads(pickle.dumps(found.labels(GAME))).read_log()
    pd.testing.assert_frame_equal(log.attempts, expected.attempts)
    pd.testing.assert_frame_equal(log.events, expected.events)


def test_games_and_labels_are_read_from_a_zip_or_a_subfolder(data, look):
    before = look()
    (data / "October").mkdir()
    (data / "two.json").rename(data / "October" / "two")
    move_into_zip(data, "one.7z", EVENTS, CHART)
    found = look()
    files = [pickle.loads(pickle.dumps(file)) for (file,) in found.games.values()]
    assert [file.name for file in files] == ["all.zip/inner/one.7z", "October/two"]
    assert [file.digest for file in files] == [file.digest for (file,) in before.games.values()]
    assert [file.read_tracking().game_id for file in files] == [GAME, OTHER_GAME]
    assert (digests(found), found.unused) == (digests(before), {})
    assert facts(found.labels(GAME).read_log().attempts) == facts(ATTEMPTS)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("shots/new.csv", "", "the file is empty"),
        (f"events/{GAME}.json", "{}", "holds no table"),
        (f"events/{GAME} notes.csv", "when,note\nQ1,zone\n", "not a game, a play-by-play or"),
        ("notes.json", '{"GAME_ID": 1}', "holds no table"),
        ("events/header.csv", LOG[:0].to_csv(), "a header but no rows"),
        ("events/v1.csv", LOG.filter(regex="^(?!PLAYER)").to_csv(), "the v1 layout"),
        ("shots/few.csv", chart().drop(columns="TEAM_ID").to_csv(), "no column TEAM_ID"),
        ("shots/cut.csv", chart().to_csv()[:-12], "line 81 has"),
        ("shots/copy of shots.csv", BOTH_CHARTS.to_csv(), "adds nothing"),
        ("events/later.csv", play_by_play("0021500009").to_csv(), "no game that is tracked"),
        ("seasons/2016-2017/base.csv", "PLAYER_ID\n1\n", "like seasons/2015-16"),
        ("shots.xlsx", "PK", "Save it as CSV"),
        ("games.zip", "PK", "cut short or damaged"),
        ("caf\udce9.png", "\x89PNG", "not a game"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_stray_file_is_listed_and_changes_no_game(data, look, name, content, reason):
    before = look()
    (data / name).parent.mkdir(parents=True, exist_ok=True)
    (data / name).write_text(content)
    found = look()
    ((listed, why),) = found.unused.items()
    assert listed == name.replace("\udce9", r"\udce9")
    assert reason in why
    assert (found.games, digests(found)) == (before.games, digests(before))


def test_a_games_digest_follows_its_own_rows_alone(data, look):
    before = digests(look())
    save(data / CHART, changed(BOTH_CHARTS, 80, LOC_X=5)[::-1])
    after = digests(look())
    assert (after[0] == before[0], after[1] == before[1]) == (True, False)


@pytest.mark.parametrize("name", [EVENTS, CHART, "all.zip"])
def test_a_file_that_can_no_longer_be_read_holds_its_game_back(data, look, name, monkeypatch):
    if name == "all.zip":
        move_into_zip(data, EVENTS)
    before, sound = digests(look())[0], (data / name).read_bytes()
    for damage in (b"", b"<html>Not found</html>"):
        (data / name).write_bytes(damage)
        labels = look().labels(GAME)
        assert labels.digest != before
        with pytest.raises(InputError, match=name):
            labels.read_log()
        monkeypatch.setattr(catalog, "READER_VERSION", "next")
    (data / name).write_bytes(sound)
    assert digests(look())[0] == before


def test_a_game_whose_play_by_play_is_removed_says_so(data, look):
    assert look().labels(GAME).has_play_by_play
    (data / EVENTS).unlink()
    labels = look().labels(GAME)
    assert (labels.has_play_by_play, labels.has_chart) == (False, True)
    assert labels.read_log().doubts == [NO_PLAY_BY_PLAY]


def test_a_broken_game_stays_under_its_id_if_it_ever_showed_one(data, look):
    (before,) = look().games[GAME]
    (data / "one.7z").write_bytes(b"")
    (data / "three.7z").write_bytes(b"")
    games = look().games
    assert games[GAME][0].digest != before.digest
    assert list(games)[2].startswith(f"{UNREADABLE}three-7z")


def test_a_second_look_opens_no_file_in_either_of_two_folders(data, look, tmp_path, monkeypatch):
    other = shutil.copytree(data, tmp_path / "other")
    before = [look(), look(other)]
    monkeypatch.setattr(catalog, "examine", None)
    assert [look(), look(other)] == before


def test_a_chart_is_parsed_once_for_all_its_games(data, look, monkeypatch):
    found, paths = look(), []

    def read_table(path, read=label_tables.read_table, **options):
        paths.append(path)
        return read(path, **options)

    monkeypatch.setattr(label_tables, "read_table", read_table)
    for game_id in found.games:
        found.labels(game_id).read_log()
    assert paths.count(data / CHART) == 1


@pytest.mark.parametrize("damage", ["", "[1]", '{"one.7z": {"state": 3}}'])
def test_a_damaged_cache_is_rebuilt(look, tmp_path, damage):
    before = look()
    (cache,) = (tmp_path / "home").rglob("*.json")
    sound = cache.read_text()
    cache.write_text(damage)
    assert (look(), cache.read_text()) == (before, sound)


def test_looks_at_once_agree_and_need_no_home_to_write_to(data, look, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        looks = list(pool.map(look, [data] * 3))
    assert looks == [read_catalog(Home(data / "one.7z" / "home"), data)] * 3


@pytest.mark.parametrize("place", ["home", "."])
def test_a_home_in_the_data_folder_is_not_input(data, place):
    state, home = folder_state(data), Home(data / place)
    home.create()
    save(home.reports / "shots.csv", changed(chart(), 0, LOC_X=5))
    home.warehouse.touch()
    read_catalog(home, data)
    assert (read_catalog(home, data).unused, folder_state(data)) == ({}, state)


def test_the_simulators_files_are_not_input_and_never_pass_for_real(data, look):
    (data / "SIMULATED.txt").touch()
    save(data / "truth" / "shots.csv", changed(chart(), 0, LOC_X=5))
    assert (look().unused, len(look().labels(GAME).files)) == ({}, 2)
    real = data.parent / "real"
    shutil.copytree(data, real / "demo")
    assert look(real).games == {}
    assert "it is simulated" in look(real).unused["demo/one.7z"]


def test_a_seasons_digest_follows_its_tables(data, look):
    path = save(data / "seasons/2015-16/base.csv", pd.DataFrame({"GP": [1]}))
    before = look().seasons
    os.utime(path, (0, 0))
    assert look().seasons == before
    save(path, pd.DataFrame({"GP": [2]}))
    assert list(look().seasons) == ["2015-16"]
    assert look().seasons != before


def test_links_are_followed_once_and_a_pipe_is_not_opened(data, look):
    (data / "events" / "loop").symlink_to(data)
    os.mkfifo(data / "pipe.csv")
    found = look()
    assert ([len(files) for files in found.games.values()], found.unused) == ([1, 1], {})


def test_a_members_name_cannot_lead_out_of_its_zip(data, look, tmp_path):
    outside = save(tmp_path / "outside.csv", changed(chart(), 0, LOC_X=5))
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in (str(outside), "../../outside.csv"):
            archive.writestr(zipfile.ZipInfo(name), "a note")
    (data / "notes.zip").write_bytes(packed.getvalue())
    assert len(look().labels(GAME).files) == 2


def test_a_folder_past_the_limit_is_refused(look, monkeypatch):
    monkeypatch.setattr(folder, "MAX_FILES", 3)
    with pytest.raises(InputError, match="limit of 3 files"):
        look()
