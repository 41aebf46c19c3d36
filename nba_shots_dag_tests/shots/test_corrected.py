from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.graphs.shot_graphs import SHOT_CLOCK, ShotGraphs
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game
from nba_shots_dag_tests.shots.scenes import (
    DEFENDER,
    SHOOTER,
    TEAM_MATE,
    at_the_far_end,
    jump_shot,
    lift,
    logged,
    scene,
)

STANDING = {SHOOTER: 18, TEAM_MATE: 2.5, DEFENDER: 15}
SWISH = [*jump_shot(5, 18), (6.7, 0, 5)]
RIM_OUT = [*jump_shot(5, 18), (6.6, 3, 12), (7.4, 8, 4)]
BLOCKED = [*lift(5, 18), (5.1, 17, 10), (5.7, 25, 3)]
TIPPED_IN = [
    *jump_shot(5, 18),
    (6.6, 1.5, 12),
    (7, 2.5, 9.6),
    (7.4, 1, 11),
    (7.7, 0, 10),
    (8, 0, 5),
]
RELEASE = ["status", "release_unix_ms", "x_ft", "y_ft", "closest_defender_ft", "release_certainty"]


@pytest.mark.parametrize("ball", [SWISH, RIM_OUT, BLOCKED])
def test_makes_misses_and_blocks_are_taken_at_the_same_moment(ball):
    (shot,) = correct_shots(scene(ball, STANDING), logged((7, SHOOTER))).itertuples()
    assert (shot.status, shot.release_unix_ms, shot.release_clock) == ("ok", 5000, 595)
    assert (shot.basket, shot.x_ft, shot.y_ft, shot.closest_defender_ft) == (0, 18, 0, 3)
    assert (shot.shot_clock, shot.opponent_id, shot.covered) == (19, 200, True)


def test_a_shot_blocked_below_nine_feet_is_taken_before_the_block():
    ball = [(4.6, 4, 4), (5, 3.5, 8.2), (5.5, 12, 2)]
    shots = correct_shots(scene(ball, {SHOOTER: 4, DEFENDER: 2}), logged((7, SHOOTER)))
    assert 4850 < shots["release_unix_ms"].item() < 5000


@pytest.mark.parametrize("rate_hz", [25, 25 / 3])
def test_a_tip_in_has_its_own_frame(rate_hz):
    tracking = scene(TIPPED_IN, STANDING, rate_hz=rate_hz)
    shots = correct_shots(tracking, logged((9, SHOOTER), (9, TEAM_MATE)))
    assert shots["release_unix_ms"].tolist() == pytest.approx([5000, 7000], abs=120)


def test_a_bounce_on_the_rim_is_a_release_only_if_a_second_attempt_is_logged():
    ball = [*lift(5, 2.5), (5.4, 1, 11.5), (5.7, 0.5, 10.3), *TIPPED_IN[4:]]
    tracking = scene(ball, {SHOOTER: 2.5})
    once = correct_shots(tracking, logged((10, SHOOTER)))
    twice = correct_shots(tracking, logged((8, SHOOTER), (10, SHOOTER)))
    assert once["release_unix_ms"].tolist() == [5000]
    assert twice["release_unix_ms"].tolist() == pytest.approx([5000, 7000], abs=80)


def test_an_alley_oop_is_taken_at_the_catch():
    ball = [*lift(5, 18), (5.5, 10, 13), (6, 2.6, 10.6), (6.2, 0, 10.4), (6.5, 0, 4)]
    shots = correct_shots(scene(ball, STANDING), logged((8, TEAM_MATE)))
    assert shots["release_unix_ms"].item() == 6000


def test_lifting_the_ball_out_of_the_net_is_no_shot_but_putting_back_an_air_ball_is():
    ball = [*jump_shot(5, 18), (6.6, 0, 6), (7.2, -3, 9.5), (7.7, -4, 4)]
    air_ball = [(time_s, out_ft - 1, height_ft) for time_s, out_ft, height_ft in ball]
    for path, status in ((ball, "no flight from the shooter"), (air_ball, "ok")):
        shots = correct_shots(scene(path, {SHOOTER: 18, TEAM_MATE: -4}), logged((9, TEAM_MATE)))
        assert shots["status"].item() == status


def test_an_and_one_is_not_given_its_free_throw():
    ball = [*jump_shot(5, 14), (6.7, 0, 5), *jump_shot(12, 14), (13.7, 0, 5)]
    tracking = scene(ball, {SHOOTER: 14}, clock_stops_s=4.8)
    assert correct_shots(tracking, logged((5, SHOOTER)))["release_unix_ms"].item() == 5000


def test_a_flight_that_nobody_logged_stays_unmatched():
    ball = [*jump_shot(2, 18), (4, 8, 4), *jump_shot(8, 18), (9.7, 0, 5)]
    shots = correct_shots(scene(ball, STANDING), logged((10, SHOOTER)))
    assert shots["release_unix_ms"].item() == 8000


def test_a_short_history_does_not_cost_the_shot():
    tracking = scene(SWISH, STANDING).take(slice(115, None))
    (shot,) = correct_shots(tracking, logged((7, SHOOTER))).itertuples()
    assert (shot.release_unix_ms, shot.covered) == (5000, False)


def test_the_far_end_in_overtime_gives_the_same_scene():
    near = scene(SWISH, STANDING, period=5)
    far = at_the_far_end(near)
    at_near, at_far = (correct_shots(t, logged((7, SHOOTER), period=5)) for t in (near, far))
    assert at_far["basket"].item() == 1
    pd.testing.assert_frame_equal(at_near[RELEASE], at_far[RELEASE])


def test_another_court_clock_and_kind_of_id_give_the_same_scene(tmp_path):
    court = replace(NBA.court, length_ft=84, width_ft=44, basket_from_baseline_ft=6.5)
    school = replace(NBA, name="School", court=court, shot_clock_s=35.0)
    game_id = "2026-03-14 Northfield at St. Mary's"
    attempts = logged((7, SHOOTER)).assign(game_id=game_id, event_id=1, made=True, points=2)
    nodes = []
    for competition in (NBA, school):
        tracking = at_the_far_end(scene(SWISH, STANDING, competition=competition))
        graphs = build_graphs(tracking, correct_shots(tracking, attempts), GraphSettings())
        graphs.save(tmp_path / "graphs.npz")
        assert ShotGraphs.load(tmp_path / "graphs.npz").shots["game_id"].tolist() == [game_id]
        assert (graphs.nodes[..., SHOT_CLOCK] == competition.shot_clock_s - 5).all()
        nodes.append(np.delete(graphs.nodes, SHOT_CLOCK, axis=-1))
    np.testing.assert_allclose(*nodes, atol=1e-4)


def test_each_lost_attempt_has_its_reason():
    tracking = scene(SWISH, STANDING)
    attempts = logged((7, 99), (7, DEFENDER + 1), (60, SHOOTER))
    shots = correct_shots(tracking, attempts)
    reasons = ["shooter not tracked", "no flight from the shooter", "not tracked"]
    assert shots["status"].tolist() == reasons
    assert shots[["basket", *RELEASE[1:]]].isna().all(axis=None)
    no_ball = replace(tracking, ball=tracking.ball * np.nan)
    assert correct_shots(no_ball, logged((7, SHOOTER)))["status"].item() == "ball not tracked"
    assert correct_shots(tracking, attempts[:0]).dtypes.equals(shots.dtypes)


@pytest.mark.filterwarnings("error")
@given(st.integers(0, 2**32), st.floats(0, 1), st.floats(0, 1))
def test_any_holes_in_the_tracking_leave_a_sound_table(seed, frames_lost, values_lost):
    rng = np.random.default_rng(seed)
    whole = scene(TIPPED_IN, STANDING)
    tracking = whole.take(np.r_[0, 1 + np.flatnonzero(rng.random(len(whole) - 1) >= frames_lost)])
    absent = rng.random(tracking.player_ids.shape) < values_lost
    tracking.player_ids[absent], tracking.positions[absent] = 0, np.nan
    for values in (tracking.ball, tracking.game_clock):
        values[rng.random(len(tracking)) < values_lost] = np.nan
    shots = correct_shots(tracking, logged((8, SHOOTER), (9, TEAM_MATE)))
    found = shots[shots["status"] == "ok"]
    assert len(shots) == 2
    assert (np.diff(found["release_unix_ms"].to_numpy(int)) > 0).all()
    assert found[["x_ft", "release_clock"]].notna().all(axis=None)


@pytest.fixture(scope="module")
def simulated(small_league):
    labels = LabelSource(small_league.folder)
    return [(read_game(path), labels.attempts(id_)) for id_, path in small_league.files.items()]


def test_the_simulators_releases_are_found(small_league, simulated):
    shots = pd.concat(correct_shots(*game) for game in simulated)
    both = small_league.truth.merge(shots, on=["game_id", "event_id"], suffixes=("_true", ""))
    assert len(both) == len(small_league.truth)
    assert (both["status"] == "ok").all()
    assert (both["basket"] == both["basket_true"]).all()
    error_ms = both["release_unix_ms"] - both["release_unix_ms_true"]
    assert error_ms.between(-120, 0).all()
    exact = both[error_ms == 0]
    assert len(exact) >= 0.95 * len(both)
    for name in ("x_ft", "y_ft", "closest_defender_ft"):
        np.testing.assert_allclose(exact[name], exact[f"{name}_true"], atol=0.2)


def test_nothing_but_period_clock_and_shooter_moves_a_release(simulated):
    tracking, attempts = simulated[0]
    known = ["period", "logged_clock", "shooter_id"]
    scrambled = attempts.sample(frac=1, random_state=0, ignore_index=True)
    scrambled[known] = attempts[known]
    retold, shots = correct_shots(tracking, scrambled), correct_shots(tracking, attempts)
    frames = ["status", "release_unix_ms", "release_certainty"]
    pd.testing.assert_frame_equal(retold[frames], shots[frames])
    kept = retold["x_ft"].notna()
    pd.testing.assert_frame_equal(retold[RELEASE][kept], shots[RELEASE][kept])
