"""Touches in plays drawn by hand, where the home team attacks the near basket."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.possessions.control import NOBODY
from nba_shots_dag.possessions.shot_touches import add_touches
from nba_shots_dag.possessions.tie import Tie
from nba_shots_dag.possessions.touches import find_touches, handlers_at
from nba_shots_dag.warehouse.tables.touches import TOUCHES
from nba_shots_dag_tests.shots.scenes import (
    DEFENDER,
    SHOOTER,
    TEAM_MATE,
    at_the_far_end,
    jump_shot,
    scene,
)

REBOUNDER = 7
STANDING = {TEAM_MATE: 36, DEFENDER: 26, SHOOTER: 16, REBOUNDER: 6}
PASS = [(0, 36, 4), (2, 36, 4), (2.6, 16, 4)]
MISS = [*jump_shot(6, 16), (7.6, 3, 11), (8, 6, 7), (8.4, 6, 4)]


def dribbles(count, from_s, at_ft):
    times_s = from_s + 0.3 * np.arange(2 * count + 1)
    return [(time_s, at_ft, 0.4 if step % 2 else 3.5) for step, time_s in enumerate(times_s)]


PLAY = [*PASS, *dribbles(3, 3.2, 16), *MISS]


def shots_at(tracking, *releases, basket=0):
    """Corrected shots of the home team, each as (seconds into the scene, shooter)."""
    stamps = tracking.unix_ms
    rows = [(stamps[stamps <= 1000 * time_s][-1], shooter) for time_s, shooter in releases]
    shots = pd.DataFrame(rows, columns=["release_unix_ms", "shooter_id"])
    return shots.assign(event_id=shots.index, team_id=100, basket=basket)


def touches_of(tracking, *releases, basket=0):
    zeros = np.zeros(len(tracking), int)
    return find_touches(tracking, Tie(zeros, zeros, zeros + basket), shots_at(tracking, *releases))


def lead_up(tracking, *releases):
    return add_touches(shots_at(tracking, *releases), tracking, None).iloc[-1]


@pytest.mark.parametrize("rate_hz", [25 / 3, 10, 25, 60])
def test_a_pass_past_a_defender_three_dribbles_a_miss_and_a_rebound(rate_hz):
    tracking = scene(PLAY, STANDING, rate_hz=rate_hz)
    touches, shot = touches_of(tracking, (6, SHOOTER)), lead_up(tracking, (6, SHOOTER))
    assert touches["player_id"].tolist() == [TEAM_MATE, SHOOTER, REBOUNDER]
    assert touches["team_id"].tolist() == [100, 100, 200]
    assert touches["ended_by"].tolist() == ["pass", "shot", "untracked"]
    assert touches["from_player_id"].fillna(0).tolist() == [0, TEAM_MATE, 0]
    assert touches["dribbles"].tolist() == [0, 3, 0]
    assert touches.loc[1, ["x_ft", "pass_ft"]].tolist() == pytest.approx([16, 20])
    assert touches["possession_id"].isna().all()
    assert (shot["passer_id"], shot["dribbles"]) == (TEAM_MATE, 3)
    assert [touches["seconds"][1], shot["touch_seconds"]] == pytest.approx([3.45] * 2, abs=0.15)
    handlers = handlers_at(touches, np.array([-1, 1000, 2300, 4000, 6500, 9000, 17_000]))
    assert handlers.tolist() == [NOBODY, TEAM_MATE, NOBODY, SHOOTER, NOBODY, REBOUNDER, NOBODY]


def test_either_end_gives_the_same_touches():
    near = scene(PLAY, STANDING)
    far = touches_of(at_the_far_end(near), (6, SHOOTER), basket=1)
    pd.testing.assert_frame_equal(far, touches_of(near, (6, SHOOTER)))


def test_touches_do_not_take_the_scorers_word_for_the_shooter():
    tracking = scene(PLAY, STANDING)
    wrong, right = (touches_of(tracking, (6, shooter)) for shooter in (TEAM_MATE, SHOOTER))
    pd.testing.assert_frame_equal(wrong, right)


def test_a_shot_that_is_not_logged_ends_a_touch_too():
    assert touches_of(scene(PLAY, STANDING))["ended_by"][1] == "shot"


def test_the_bounce_of_a_pass_is_no_dribble():
    tracking = scene([*PASS[:2], (2.52, 18.5, 0.4), (2.7, 16, 3), *MISS], STANDING)
    assert lead_up(tracking, (6, SHOOTER))["dribbles"] == 0


def test_a_defender_who_keeps_a_pass_has_taken_it():
    touches = touches_of(scene([*PASS[:2], (2.3, 26, 4)], STANDING))
    assert touches["player_id"].tolist() == [TEAM_MATE, DEFENDER]
    assert touches["ended_by"][0] == "lost"
    assert touches["from_player_id"].isna().all()


def test_a_put_back_has_no_passer():
    tracking = scene([*PLAY, *jump_shot(9.5, 6)], {SHOOTER: 16, TEAM_MATE: 36, 3: 6})
    shot = lead_up(tracking, (6, SHOOTER), (9.5, 3))
    assert pd.isna(shot["passer_id"])
    assert shot["touch_seconds"] == pytest.approx(1.6, abs=0.2)


def test_a_whistle_ends_a_touch_and_a_dead_ball_has_none():
    touches = touches_of(scene(PLAY, STANDING, clock_stops_s=4))
    assert touches["ended_by"].tolist() == ["pass", "stoppage"]
    assert touches["end_unix_ms"][1] == pytest.approx(4000, abs=150)


def test_a_throw_in_counts_though_the_clock_stands():
    tracking = scene(PLAY, STANDING)
    touches = touches_of(replace(tracking, game_clock=np.minimum(tracking.game_clock, 597.4)))
    assert touches["from_player_id"][1] == TEAM_MATE


def test_nothing_is_made_up_about_a_catch_that_was_not_tracked():
    tracking = scene(PLAY, STANDING)
    tracking = tracking.take((tracking.unix_ms < 1500) | (tracking.unix_ms > 4000))
    touches = touches_of(tracking, (6, SHOOTER))
    assert touches["ended_by"][0] == "untracked"
    assert touches["after_break"].tolist() == [True, True, False]
    assert touches["from_player_id"].isna().all()
    assert lead_up(tracking, (6, SHOOTER))[["passer_id", "dribbles", "touch_seconds"]].isna().all()


def test_slow_cameras_count_no_dribbles():
    shot = lead_up(scene(PLAY, STANDING, rate_hz=4), (6, SHOOTER))
    assert shot["passer_id"] == TEAM_MATE
    assert pd.isna(shot["dribbles"])


def test_a_touch_lasts_while_other_players_drop_out_and_shift_places():
    tracking = scene(PLAY, STANDING)
    gone = (tracking.unix_ms > 500) & (tracking.unix_ms < 1200)
    for places, absent in ((tracking.player_ids, 0), (tracking.positions, np.nan)):
        places[gone, :4] = places[gone, 1:5]
        places[gone, 4] = absent
    assert touches_of(tracking)["player_id"].tolist() == [TEAM_MATE, SHOOTER, REBOUNDER]


@given(
    frames=st.sampled_from([0, 1, 2, 150, 400]),
    ball_lost=st.sampled_from([0, 0.3, 0.9, 1]),
    noise_ft=st.sampled_from([0, 1, 10]),
    seed=st.integers(0, 10**6),
)
def test_any_tracking_gives_a_valid_table(tmp_path_factory, frames, ball_lost, noise_ft, seed):
    rng, whole = np.random.default_rng(seed), scene(PLAY, STANDING)
    whole.ball[:] += rng.normal(0, noise_ft, whole.ball.shape)
    whole.ball[rng.random(len(whole)) < ball_lost] = np.nan
    shots, tracking = shots_at(whole, (6, SHOOTER)), whole.take(slice(frames))
    zeros = np.zeros(frames, int)
    touches = find_touches(tracking, Tie(zeros, zeros, zeros), shots)
    TOUCHES.write(tmp_path_factory.getbasetemp(), touches)
    assert (touches["start_unix_ms"] > touches["end_unix_ms"].shift(fill_value=-1)).all()
    passes = touches["from_player_id"].notna()
    assert (touches["from_player_id"] == touches["player_id"].shift())[passes].all()
    assert (touches["team_id"] == touches["team_id"].shift())[passes].all()
    assert passes.sum() == (touches["ended_by"] == "pass").sum()
    assert (handlers_at(touches, touches["end_unix_ms"]) == touches["player_id"]).all()
    assert not (add_touches(shots, tracking, None)["touch_seconds"] > 6).any()
