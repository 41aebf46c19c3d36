import gzip
import random
import zipfile
from contextlib import suppress

import py7zr
import pytest

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files import archive
from nba_shots_dag.sources.files.archive import MAX_UNPACKED_BYTES, members, unpack, unpack_start
from nba_shots_dag_tests.sources.tiny_games import game, write, write_7z


@pytest.mark.parametrize("name", ["game.7z", "game.json.gz"])
def test_a_file_cut_short_is_refused(tmp_path, name):
    path = write(tmp_path / name, game())
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"not a whole|cut short"):
        unpack(path)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({}, "archive is empty"),
        ({"notes.txt": b"x"}, "holds 0 JSON files"),
        ({"a.json": b"{}", "b.json": b"{}"}, "holds 2 JSON files"),
    ],
)
def test_an_archive_must_hold_one_game(tmp_path, members, cause):
    with pytest.raises(InputError, match=cause):
        unpack(write_7z(tmp_path / "game.7z", members))


def test_other_members_are_passed_over(tmp_path):
    members = {"__MACOSX/._game.json": b"twin", "read me": b"x", "folder/GAME.JSON": b"[1]"}
    assert unpack(write_7z(tmp_path / "game.7z", members)) == b"[1]"


def test_a_password_a_missing_file_and_no_bytes_are_named(tmp_path):
    with py7zr.SevenZipFile(tmp_path / "locked.7z", "w", password="pick and roll") as packed:
        packed.writestr(b"{}", "game.json")
    (tmp_path / "empty.json").touch()
    causes = {"locked.7z": "has a password", "gone.7z": "cannot be read", "empty.json": "is empty"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            unpack(tmp_path / name)


@pytest.mark.parametrize("member", ["game.json", "../game.json", "{tmp_path}/game.json"])
def test_no_path_inside_an_archive_reaches_the_disk(tmp_path, monkeypatch, member):
    inside = tmp_path / "inside"
    inside.mkdir()
    monkeypatch.chdir(inside)
    with py7zr.SevenZipFile(inside / "game.7z", "w") as packed:
        packed.writestr(b"{}", "game.json")
        packed.header.files_info.files[0]["filename"] = member.format(tmp_path=tmp_path)
    try:
        assert unpack(inside / "game.7z") == b"{}"
    except InputError:
        assert member != "game.json"
    assert sorted(tmp_path.rglob("*")) == [inside, inside / "game.7z"]


def test_a_plain_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "game.json").open("wb") as sparse:
        sparse.truncate(MAX_UNPACKED_BYTES + 1)
    with pytest.raises(InputError, match="limit of 750 MB"):
        unpack(tmp_path / "game.json")


def test_a_7z_past_the_limit_is_refused_from_its_header(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(InputError, match="limit of 1 MB"):
        unpack_start(write_7z(tmp_path / "game.7z", {"game.json": bytes(1_000_001)}), 1)


def test_a_gzip_file_is_given_up_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1_000_000)
    # Reading on would reach the missing end, and give another error.
    (tmp_path / "game.json.gz").write_bytes(gzip.compress(bytes(5_000_000))[:-8])
    with pytest.raises(InputError, match="limit of 1 MB"):
        unpack(tmp_path / "game.json.gz")


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_with_any_byte_damaged_gives_its_content_or_a_refusal(tmp_path, method):
    path, content = tmp_path / "games.zip", b"[1, 2, 3]" * 20
    with zipfile.ZipFile(path, "w", method) as packed:
        packed.writestr("in/game.json", content)
    sound, read = path.read_bytes(), []
    for place in range(len(sound)):
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 0x81]) + sound[place + 1 :])
        with suppress(InputError):
            read += [bytes(unpack(member)) for member in members(path)]
    assert set(read) == {content}


def test_a_peek_unpacks_only_the_start(tmp_path):
    content = random.Random(0).randbytes(500_000)
    start = unpack_start(write_7z(tmp_path / "game.7z", {"game.json": content}), 100)
    assert 100 <= len(start) < 100_000
    assert content.startswith(start)
