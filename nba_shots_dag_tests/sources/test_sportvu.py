import codecs
import copy
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.sportvu.reader import peek_game_id, read_game
from nba_shots_dag_tests.sources.tiny_games import (
    AWAY,
    AWAY_ID,
    HOME,
    HOME_ID,
    event,
    game,
    moment,
    side,
    write,
)

ARRAYS = ["period", "unix_ms", "game_clock", "shot_clock", "ball", "player_ids", "positions"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("games")


@pytest.fixture(scope="module")
def read(folder):
    return lambda document: read_game(write(folder / "game.json", document))


def assert_same(one, other):
    for name in ("game_id", "game_date", "home", "away"):
        assert getattr(one, name) == getattr(other, name)
    assert one.roster.to_dict("list") == other.roster.to_dict("list")
    for name in ARRAYS:
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name), strict=True)


@pytest.mark.parametrize("name", ["any name.7z", "GAME.7Z", "game.json", "game.json.gz"])
def test_every_format_gives_the_game(tmp_path, name):
    path = write(tmp_path / name, game())
    tracking = read_game(path)
    assert peek_game_id(path) == tracking.game_id == "0021500001"
    assert (tracking.home.team_id, tracking.away.team_id) == (HOME_ID, AWAY_ID)
    assert tracking.roster.iloc[0].tolist() == [11, "A Né 11", HOME_ID, "G-F"]
    assert tracking.game_clock.tolist() == [700, 699.96, 699.92]
    assert tracking.ball[2].tolist() == [50.25, 2, 4.5]
    assert tracking.player_ids[2].tolist() == HOME + AWAY
    assert tracking.positions[2].tolist() == [[id_, 2] for id_ in HOME + AWAY]


@given(st.lists(st.lists(st.integers(0, 20)), min_size=1).filter(any), st.randoms())
def test_the_order_and_overlap_of_events_and_rows_have_no_effect(read, events, rng):
    shuffled = [[moment(number) for number in numbers] for numbers in events]
    for moments in shuffled:
        for each in moments:
            rng.shuffle(each[5])
    clean = [moment(number) for number in sorted(set().union(*events))]
    assert_same(read(game(*map(event, shuffled))), read(game(event(clean))))


def test_what_a_frame_lacks_is_marked_absent_and_survives_storing(read, tmp_path):
    moments = [moment(number) for number in range(6)]
    del moments[0][5][0]
    del moments[1][5][2]
    moments[2][2:4] = None, None
    moments[3][5] = []
    moments[4][5][1][2] = 1e9
    moments[5][5] += [moments[5][5][1], [HOME_ID, 99, 1, 1, 0]]
    tracking = read(game(event(moments)))
    assert np.isnan(tracking.ball[:, 2]).tolist() == [True, False, False, True, False, False]
    assert tracking.player_ids[1].tolist() == [11, 13, 14, 15, 0, *AWAY]
    assert np.isnan([tracking.shot_clock[2], tracking.game_clock[2]]).all()
    assert np.count_nonzero(tracking.player_ids, axis=1).tolist() == [10, 9, 10, 0, 9, 10]
    assert (np.isnan(tracking.positions[..., 0]) == (tracking.player_ids == 0)).all()
    tracking.save(tmp_path / "frames.npz")
    assert_same(Tracking.load(tmp_path / "frames.npz"), tracking)


def test_of_two_copies_of_a_frame_the_fuller_counts(read):
    lacking = moment(0)
    del lacking[5][0]
    for copies in ([lacking, moment(0)], [moment(0), lacking]):
        assert read(game(event(copies))).ball[0, 2] == 4.5


def test_the_roster_joins_every_event_and_overtime_is_kept(read):
    overtime = event([moment(9, period=6)]) | {"home": side(HOME_ID, [16])}
    tracking = read(game(event([moment(0)]), overtime))
    assert tracking.roster["player_id"].tolist() == [*HOME, 16, *AWAY]
    assert tracking.period.tolist() == [1, 6]


def test_a_single_event_response_is_a_game(read):
    whole = game()
    response = {"gameid": whole["gameid"], "gamedate": whole["gamedate"], **whole["events"][0]}
    assert_same(read(response), read(whole))


@pytest.mark.parametrize("game_id", [21500001, 21500001.0, "21500001", "21500001.0"])
def test_a_game_id_may_have_lost_its_zeros(tmp_path, game_id):
    path = write(tmp_path / "game.json", game() | {"gameid": game_id})
    assert peek_game_id(path) == read_game(path).game_id == "0021500001"


def test_a_file_saved_again_by_another_tool_is_the_same_game(read, tmp_path):
    numbers_as_floats = json.loads(json.dumps(game()), parse_int=float)
    text = json.dumps(numbers_as_floats, indent=2, sort_keys=True).replace("\n", "\r\n")
    text = text.replace("Team ", " Team\N{NO-BREAK SPACE}").replace("10-27", "10-27T00:00:00")
    (tmp_path / "game.json").write_bytes(codecs.BOM_UTF8 + text.encode())
    assert_same(read_game(tmp_path / "game.json"), read(game()))
    assert peek_game_id(tmp_path / "game.json") == "0021500001"


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"shopping list": ["milk"]}, "not a SportVU game"),
        (game() | {"gameid": "../0021500001"}, "is not a number of up to ten digits"),
        (game() | {"gamedate": "01/02/2016"}, "is not year-month-day"),
        (game(event([[1, 0, 700, float("nan"), None, []]])), "holds NaN"),
        (game(event([]), event(None)), "hold no frames"),
        (game({"moments": [moment(0)]}), "name 0 home teams"),
        (game(event([moment(0)]), event([]) | {"home": side(7, HOME)}), "name 2 home teams"),
        (game(event([moment(0)]) | {"home": side(7, HOME)}), "do not show both of the teams"),
        (game(event([[*moment(1)[:5], [[-1, -1, 5]]]])), "frame at 1450000000040 has a row"),
    ],
)
def test_what_is_not_a_game_is_refused_with_the_cause(read, document, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(document)
    assert refusal.value.path.name == "game.json"


def assert_sound_or_refused(path):
    try:
        peeked, tracking = peek_game_id(path), read_game(path)
    except InputError as refusal:
        refused = refusal.path
    else:
        assert peeked == tracking.game_id
        assert (np.diff(tracking.unix_ms) > 0).all()
        tracking.save(path.with_name("frames.npz"))
        assert_same(Tracking.load(path.with_name("frames.npz")), tracking)
        return
    assert refused == path


@pytest.mark.parametrize("name", ["game.7z", "game.json", "game.json.gz"])
@settings(max_examples=100)
@given(at=st.floats(0, 1), dropped=st.integers(0, 8), inserted=st.binary(max_size=8))
def test_damaged_bytes_never_crash_the_reader(folder, name, at, dropped, inserted):
    path = write(folder / name, game())
    content = path.read_bytes()
    cut = int(at * len(content))
    path.write_bytes(content[:cut] + inserted + content[cut + dropped :])
    assert_sound_or_refused(path)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
ODD_VALUES = st.sampled_from(["nan", "inf", "-inf", "1e999", 1e308, -1, 2**63, [], {}]) | SCALARS


@pytest.mark.filterwarnings("error")
@settings(max_examples=300)
@given(st.data(), ODD_VALUES | st.lists(SCALARS, max_size=6))
def test_a_wrong_value_anywhere_never_crashes_the_reader(folder, data, value):
    node = document = game()
    for _ in range(data.draw(st.integers(1, 7))):
        if isinstance(node, dict | list):
            parent = node
            keys = list(node)[::-1] if isinstance(node, dict) else range(len(node))[::-1]
            key = data.draw(st.sampled_from(keys))
            node = parent[key]
    parent[key] = copy.deepcopy(value)
    assert_sound_or_refused(write(folder / "odd.json", document))


@pytest.mark.real
def test_the_untouched_originals(real_data):
    samples = real_data / "samples" / "tracking"
    for name, frames in {"0021500001-two-events": 603, "0041400235-single-event": 700}.items():
        tracking = read_game(samples / f"{name}.json")
        assert (tracking.game_id, len(tracking)) == (name[:10], frames)
    broken = {"01.14.2016.DET.at.MEM.7z": "is empty", "01.23.2016.CHI.at.CLE.7z": "hold no frames"}
    for name, cause in broken.items():
        with pytest.raises(InputError, match=cause):
            read_game(samples / name)
