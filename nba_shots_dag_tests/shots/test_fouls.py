import pandas as pd
import pytest

from nba_shots_dag.basketball.events import Event, to_frame
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.fouls import add_fouls, read_shooting_fouls
from nba_shots_dag_tests.shots.scenes import (
    DEFENDER,
    SHOOTER,
    START_CLOCK,
    TEAM_MATE,
    jump_shot,
    lift,
    logged,
    scene,
)

STANDING = {SHOOTER: 4, TEAM_MATE: 18, DEFENDER: 2}
LAY_UP = [*lift(5, 4), (5.4, 2, 11.5), (5.8, 1, 10.3), (6.5, 5, 3)]
FOUL = {"kind": "foul", "detail": "shooting", "team_id": 200, "player_id": DEFENDER}
FOUL |= {"other_player_id": SHOOTER}
BASKET = {"kind": "shot", "team_id": 100, "player_id": SHOOTER, "made": True}


def throws(*made, player_id=SHOOTER, **more):
    throw = {"kind": "free_throw", "team_id": 100, "player_id": player_id, **more}
    return [throw | {"made": m, "free_throws_left": len(made) - 1 - n} for n, m in enumerate(made)]


def log(*events, at_s=6):
    when = {"period": 1, "logged_clock": START_CLOCK - at_s}
    return to_frame("game", [Event(n, **when | event) for n, event in enumerate(events)])


@pytest.mark.parametrize(
    ("events", "and_ones", "misses"),
    [
        ([FOUL, *throws(True, False)], {}, [[0, SHOOTER, 2, 1]]),
        ([FOUL, *throws(True, True, True)], {}, [[0, SHOOTER, 3, 3]]),
        ([BASKET, FOUL, *throws(True)], {0: 1}, []),
        ([FOUL, BASKET, *throws(False)], {1: 0}, []),
        ([BASKET, FOUL], {0: 0}, []),
        ([*throws(True, True), FOUL], {}, [[2, SHOOTER, 2, 2]]),
        (
            [FOUL, *throws(True, detail="technical"), *throws(False, False)],
            {},
            [[0, SHOOTER, 2, 0]],
        ),
        ([FOUL, *throws(True, False), BASKET], {}, [[0, SHOOTER, 2, 1]]),
        ([BASKET, FOUL, *throws(False), FOUL, *throws(True, True)], {0: 0}, [[3, SHOOTER, 2, 2]]),
        ([FOUL, *throws(True, True, player_id=TEAM_MATE)], {}, [[0, SHOOTER, 2, 2]]),
        ([FOUL | {"other_player_id": None}, *throws(True, True)], {}, [[0, SHOOTER, 2, 2]]),
        ([FOUL | {"detail": "personal"}, *throws(True, True)], {}, []),
        ([BASKET | {"logged_clock": START_CLOCK}, FOUL], {}, []),
    ],
)
def test_the_free_throws_tell_an_and_one_from_a_fouled_miss(events, and_ones, misses):
    fouls = read_shooting_fouls(log(*events))
    assert fouls.and_ones == and_ones
    told = fouls.misses[["event_id", "shooter_id", "points", "free_throws_made"]]
    assert told.to_numpy().tolist() == misses


def corrected(tracking, *attempts, whistle_s=6):
    shots = correct_shots(tracking, logged(*attempts).assign(event_id=99))
    return add_fouls(tracking, shots, log(FOUL, *throws(True, True), at_s=whistle_s))


@pytest.mark.parametrize("rate_hz", [25, 25 / 3])
@pytest.mark.parametrize("clock_stops_s", [4.8, 5.6])
def test_a_fouled_miss_has_the_frame_and_scene_of_the_same_shot_logged(rate_hz, clock_stops_s):
    tracking = scene(LAY_UP, STANDING, rate_hz=rate_hz, clock_stops_s=clock_stops_s)
    shot = correct_shots(scene(LAY_UP, STANDING, rate_hz=rate_hz), logged((7, SHOOTER)))
    _, miss = corrected(tracking, whistle_s=round(clock_stops_s))
    same = ["status", "release_unix_ms", "x_ft", "defender_id", "shot_clock", "doubts", "basket"]
    pd.testing.assert_frame_equal(miss[same], shot[same])


def test_a_ball_that_is_knocked_down_or_cut_off_by_the_whistle_is_found():
    knocked_down = scene([(4.6, 4, 3), (5, 4, 6.5), (5.4, 9, 1)], STANDING, clock_stops_s=5.6)
    assert 4600 < corrected(knocked_down)[1]["release_unix_ms"].item() < 5000
    cut_off = scene(LAY_UP, STANDING).take(slice(125))
    assert 4800 < corrected(cut_off, whistle_s=5)[1]["release_unix_ms"].item() < 5000


def test_a_free_throw_is_not_taken_for_the_shot():
    tracking = scene(jump_shot(12, 14), {SHOOTER: 14}, clock_stops_s=6)
    assert corrected(tracking)[1]["status"].item() == "no flight from the shooter"


def test_a_logged_shot_keeps_its_flight_and_a_fouled_putback_comes_after_it():
    shots, misses = corrected(scene(LAY_UP, STANDING, clock_stops_s=6), (6, SHOOTER))
    assert shots["release_unix_ms"].tolist() == [5000]
    assert misses["status"].tolist() == ["no flight from the shooter"]
    putback = scene([*LAY_UP, *lift(7.4, 4), (7.8, 2, 11)], STANDING, clock_stops_s=8)
    shots, misses = corrected(putback, (7, SHOOTER), whistle_s=8)
    assert (shots["release_unix_ms"].item(), misses["release_unix_ms"].item()) == (5000, 7400)


def test_without_play_by_play_nothing_is_said_of_fouls():
    tracking = scene(LAY_UP, STANDING)
    shots = correct_shots(tracking, logged((7, SHOOTER)).assign(event_id=1))
    shots, misses = add_fouls(tracking, shots, log())
    assert shots[["fouled", "free_throws_made"]].isna().all(axis=None)
    assert misses.empty
