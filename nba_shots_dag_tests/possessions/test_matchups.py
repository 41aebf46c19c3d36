import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.possessions.actions import read_half_court
from nba_shots_dag_tests.possessions.half_court_scenes import (
    HANDLER,
    HELPER,
    HOLDS,
    ON_BALL,
    PARTNER,
    scene,
    screen_paths,
)

OWN_MEN = [(10 + attacker, attacker) for attacker in range(1, 6)]


def matchups_of(paths, **view):
    rows = read_half_court(*scene(paths, HOLDS, **view)).matchups
    return rows.set_index(["defender_id", "attacker_id"])


def test_each_defender_has_his_man_for_the_whole_possession():
    rows = matchups_of({})
    assert rows.index.tolist() == OWN_MEN
    assert rows["seconds"].tolist() == [6.0] * 5
    assert rows["on_ball_seconds"].tolist() == [6.0, 0, 0, 0, 0]
    assert rows["distance_ft"].tolist() == [3.0] * 5


@pytest.mark.parametrize("coverage", ["over", "under"])
def test_fighting_through_a_screen_changes_nothing(coverage):
    assert matchups_of(screen_paths(coverage)).index.tolist() == OWN_MEN


def test_a_defender_who_helps_in_the_lane_keeps_his_man():
    assert matchups_of({13: {1: -19j, 2: 3, 4: 3, 5: -19j}}).index.tolist() == OWN_MEN


@pytest.mark.parametrize("hz", [8, 25])
def test_a_switch_exchanges_two_men_at_the_screen(hz):
    seconds = matchups_of(screen_paths("switch"), hz=hz)["seconds"]
    assert seconds[HELPER, HANDLER] == seconds[ON_BALL, PARTNER] == pytest.approx(3, abs=0.6)


SPOTS = st.builds(complex, st.floats(2, 35), st.floats(-24, 24))


@given(st.lists(st.tuples(SPOTS, SPOTS), min_size=10, max_size=10))
def test_however_they_move_everyone_has_one_opponent_at_a_time(moves):
    players = [player for pair in OWN_MEN for player in pair]
    paths = {
        player: {0: start, 6: end} for player, (start, end) in zip(players, moves, strict=True)
    }
    seconds = matchups_of(paths)["seconds"]
    for role in ("defender_id", "attacker_id"):
        assert seconds.groupby(role).sum().tolist() == pytest.approx([6] * 5)


@pytest.mark.parametrize("ended_by", ["shot", "lost"])
def test_nobody_is_guarded_once_the_attack_has_given_up_the_ball(ended_by):
    tracking, tie, touches = scene({}, [(HANDLER, 0, 2, ended_by), (HELPER, 3, 6, "pass")])
    touches.loc[1, "team_id"] = tracking.away.team_id
    assert read_half_court(tracking, tie, touches).matchups["seconds"].tolist() == [2.1] * 5
