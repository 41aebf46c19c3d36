from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.graphs.shot_graphs import (
    LISTED_POSITION,
    PASSER,
    POSSESSION_AGE,
    ROLE,
    SHOT_CLOCK,
    TOUCH,
    VELOCITY,
)
from nba_shots_dag.possessions.shot_touches import add_touches
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.windows import BALL, DEFENDERS, SHOOTER, TEAM_MATES
from nba_shots_dag.sources.game_log import ATTEMPT_COLUMNS
from nba_shots_dag.warehouse.tables.touches import SHOT_TOUCH_COLUMNS
from nba_shots_dag_tests.graphs.games import corrected_game

SETTINGS = GraphSettings()


@pytest.fixture(params=["simulated", pytest.param("real", marks=pytest.mark.real)])
def game(request):
    if request.param == "real":
        folder = request.getfixturevalue("real_data") / "league"
        return touched_game(min(folder.glob("*.7z")))
    return touched_game(min(request.getfixturevalue("small_league").files.values()))


@cache
def touched_game(path):
    tracking, shots = corrected_game(path)
    return tracking, add_touches(shots, tracking, None)


def each_found(shots):
    found = shots[is_sound(shots)]
    return [(found.iloc[[row]], ms) for row, ms in enumerate(found["release_unix_ms"])]


def scrambled(tracking, frames, fields):
    rng, changed = np.random.default_rng(0), {}
    for name in fields:
        changed[name] = getattr(tracking, name).copy()
        changed[name][frames] = rng.uniform(1, 90, changed[name][frames].shape)
    return replace(tracking, **changed)


def fingerprint(tracking, shots):
    return build_graphs(tracking, shots, SETTINGS).fingerprint()


def test_nothing_after_the_release_reaches_a_graph(game):
    tracking, shots = game
    everything = ("period", "game_clock", "shot_clock", "ball", "player_ids", "positions")
    for shot, release_ms in each_found(shots):
        later = scrambled(tracking, tracking.unix_ms > release_ms, everything)
        assert fingerprint(later, shot) == fingerprint(tracking, shot)


def test_the_balls_last_moments_and_a_late_whistle_reach_no_graph(game):
    tracking, shots = game
    for shot, release_ms in each_found(shots)[::4]:
        late = tracking.unix_ms > release_ms - 200
        if (np.diff(tracking.unix_ms[np.argmax(late) - 12 :][:13]) < 500).all():
            changed = scrambled(tracking, late, ("ball", "game_clock", "shot_clock"))
            assert fingerprint(changed, shot) == fingerprint(tracking, shot)


def test_a_foul_that_stops_and_resets_the_clocks_and_ends_the_tracking_changes_no_graph(game):
    """The touch is followed afresh, so this holds for all that leads from frames to a graph."""
    tracking, shots = game
    untouched = shots.drop(columns=[column.name for column in SHOT_TOUCH_COLUMNS])
    for shot, release_ms in each_found(untouched)[::12]:
        play = tracking.take(abs(tracking.unix_ms - release_ms) < 30_000)
        whistled = play.unix_ms > release_ms - 900
        fouled = replace(
            play,
            game_clock=np.where(whistled, play.game_clock[whistled][0], play.game_clock),
            shot_clock=np.where(whistled, 14.0, play.shot_clock),
        ).take(play.unix_ms <= release_ms)
        plain, stopped = (fingerprint(t, add_touches(shot, t, None)) for t in (play, fouled))
        assert stopped == plain


def test_outcomes_and_descriptions_change_only_the_labels(game):
    tracking, shots = game
    attempts = shots[list(ATTEMPT_COLUMNS)].copy()
    told = ["made", "points", "action_type", "description", "assisted", "blocked"]
    told += ["chart_x_ft", "chart_y_ft"]
    attempts[told] = attempts[told].sample(frac=1, random_state=0).set_axis(attempts.index)
    graphs = build_graphs(tracking, shots, SETTINGS)
    # The scorer's facts may keep a shot from the models, but change nothing in its graph.
    retold = add_touches(correct_shots(tracking, attempts), tracking, None).assign(
        doubts=shots["doubts"]
    )
    permuted = build_graphs(tracking, retold, SETTINGS)
    assert not permuted.shots["made"].equals(graphs.shots["made"])
    assert replace(permuted, shots=graphs.shots).fingerprint() == graphs.fingerprint()


def test_the_logged_clock_and_how_the_release_was_found_reach_no_graph(game):
    tracking, shots = game
    changed = shots.assign(logged_clock=0.0, release_clock=0.0, release_certainty=0, covered=False)
    assert fingerprint(tracking, changed) == fingerprint(tracking, shots)


def test_nodes_are_the_shooter_team_mates_defenders_and_ball(game):
    tracking, shots = game
    found, graphs = shots[is_sound(shots)], build_graphs(tracking, shots, SETTINGS)
    release = graphs.nodes[:, -1]
    teams = tracking.roster.set_index("player_id")["team_id"]
    assert graphs.nodes.shape == (len(found), 7, 11, 20)
    assert np.isfinite(graphs.nodes).all()
    assert_array_equal(graphs.player_ids[:, SHOOTER], found["shooter_id"])
    assert_array_equal(teams[graphs.player_ids[:, TEAM_MATES.start]], found["team_id"])
    assert_array_equal(teams[graphs.player_ids[:, DEFENDERS.start]], found["opponent_id"])
    assert_array_equal(release[0, :, ROLE].argmax(axis=1), [0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3])
    assert release[:, SHOOTER, LISTED_POSITION].any(axis=1).all()
    assert_allclose(release[:, SHOOTER, :2], found[["x_ft", "y_ft"]], atol=0.02)
    nearest_ft = np.linalg.norm(release[:, DEFENDERS.start, :2] - release[:, SHOOTER, :2], axis=1)
    assert_allclose(nearest_ft, found["closest_defender_ft"], atol=0.02)
    assert ((release[..., SHOT_CLOCK] >= 0) & (release[..., SHOT_CLOCK] <= 24)).all()


def test_the_touch_and_the_pass_are_on_their_nodes(game):
    tracking, shots = game
    found, graphs = shots[is_sound(shots)], build_graphs(tracking, shots, SETTINGS)
    release, passed = graphs.nodes[:, -1], found["passer_id"].notna().to_numpy()
    touch_s, dribbles, pass_ft = release[passed, SHOOTER, TOUCH].T
    assert_allclose(touch_s, found["touch_seconds"][passed], atol=1e-4)
    assert_array_equal(dribbles, found["dribbles"][passed])
    assert 8 < np.median(pass_ft) < 25
    assert not release[~passed, SHOOTER, TOUCH.stop - 1].any()
    passers = graphs.player_ids[release[:, :BALL, PASSER] == 1]
    assert_array_equal(passers, found["passer_id"][passed])


@pytest.mark.parametrize("start_ft", [(60, 0, 4), (0, 0, 10)], ids=["back court", "rim"])
def test_a_possessions_age_runs_from_mid_court_or_the_rim_or_else_the_shot_clock(game, start_ft):
    tracking, shots = game
    shot, release_ms = each_found(shots[shots["lead_up_s"] > 3])[3]
    court, basket = tracking.competition.court, shot["basket"].item()
    towards_mid_court = 1 - 2 * basket
    ball = np.tile([*court.baskets[basket] + (20 * towards_mid_court, 0), 4], (len(tracking), 1))
    now = build_graphs(replace(tracking, ball=ball), shot, SETTINGS).nodes[0, -1, SHOOTER]
    assert now[POSSESSION_AGE] == pytest.approx(24 - now[SHOT_CLOCK])

    start = np.searchsorted(tracking.unix_ms, release_ms - 2500)
    ball[start] = np.r_[court.baskets[basket], 0] + np.multiply(start_ft, (towards_mid_court, 1, 1))
    now = build_graphs(replace(tracking, ball=ball), shot, SETTINGS).nodes[0, -1, SHOOTER]
    assert now[POSSESSION_AGE] == pytest.approx((release_ms - tracking.unix_ms[start]) / 1000)


def test_a_history_of_one_frame_is_held_still(game):
    tracking, shots = game
    shot, release_ms = each_found(shots)[3]
    cut = tracking.take((tracking.unix_ms >= release_ms) | (tracking.unix_ms < release_ms - 1500))
    (nodes,) = build_graphs(cut, shot, SETTINGS).nodes
    assert (nodes == nodes[-1]).all()
    assert not nodes[..., VELOCITY].any()
    assert_array_equal(nodes[:, BALL, :2], nodes[:, SHOOTER, :2])


def test_a_player_lost_at_the_release_stays_where_he_was_last_seen(game):
    tracking, shots = game
    shot, release_ms = each_found(shots)[3]
    whole = build_graphs(tracking, shot, SETTINGS)
    lost_id = whole.player_ids[0, DEFENDERS.start]
    lost = (tracking.player_ids == lost_id) & (tracking.unix_ms == release_ms)[:, None]
    gappy = replace(
        tracking,
        player_ids=np.where(lost, 0, tracking.player_ids),
        positions=np.where(lost[..., None], np.nan, tracking.positions),
    )
    graphs = build_graphs(gappy, shot, SETTINGS)
    node = graphs.player_ids[0].tolist().index(lost_id)
    assert_allclose(
        graphs.nodes[0, -1, node, :2], whole.nodes[0, -2, DEFENDERS.start, :2], atol=0.2
    )


def test_frames_and_k_are_settings_and_a_game_may_have_no_shots(game):
    tracking, shots = game
    settings = GraphSettings(frame_offsets_s=(0.5, 0), neighbours=10)
    assert build_graphs(tracking, shots, settings).neighbours.shape[1:] == (2, 11, 10)
    assert build_graphs(tracking, shots[:0], settings).nodes.shape == (0, 2, 11, 20)


@pytest.mark.real
def test_a_third_of_the_frames_gives_the_same_scene(real_data):
    tracking, shots = corrected_game(next((real_data / "full-rate").glob("*.7z")))
    gaps_ft = []
    for shot, release_ms in each_found(shots):
        release = int(np.searchsorted(tracking.unix_ms, release_ms))
        thinned = tracking.take(slice(release % 3, None, 3))
        full, third = (build_graphs(each, shot, SETTINGS).nodes for each in (tracking, thinned))
        gaps_ft.append(np.abs(full - third)[..., :BALL, :2].max())
    assert np.quantile(gaps_ft, 0.9) < 0.25
