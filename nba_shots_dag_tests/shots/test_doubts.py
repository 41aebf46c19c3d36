from dataclasses import replace

import numpy as np
import pytest

from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.graphs.shot_graphs import SHOT_CLOCK
from nba_shots_dag.shots import doubts
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.windows import DEFENDERS
from nba_shots_dag_tests.shots.scenes import DEFENDER, SHOOTER, TEAM_MATE, jump_shot, logged, scene

STANDING = {SHOOTER: 18, TEAM_MATE: 2.5, DEFENDER: 15}
JUMP_SHOT = scene([*jump_shot(10, 18), (11.7, 0, 5)], STANDING)
TIME_S = JUMP_SHOT.unix_ms / 1000


def shot_and_graphs(tracking, **told):
    attempts = logged((12, SHOOTER)).assign(game_id="1", event_id=1, made=True, points=2)
    shots = correct_shots(tracking, attempts.assign(**told))
    assert shots["status"].item() == "ok"
    return shots.iloc[0], build_graphs(tracking, shots, GraphSettings())


def with_player(player_id, from_s, spot):
    positions = JUMP_SHOT.positions.copy()
    positions[from_s <= TIME_S, player_id - 1] = spot
    return replace(JUMP_SHOT, positions=positions)


def with_shot_clock(tracking, from_s, shown_s):
    return replace(tracking, shot_clock=np.where(from_s <= TIME_S, shown_s, tracking.shot_clock))


ON_THE_SHOOTER = JUMP_SHOT.positions[0, SHOOTER - 1]
JUMPING = replace(JUMP_SHOT, positions=JUMP_SHOT.positions + 9.0 * (TIME_S < 9.3)[:, None, None])
FROZEN = replace(JUMP_SHOT, positions=JUMP_SHOT.positions[[0] * len(JUMP_SHOT)])


@pytest.mark.parametrize(
    ("tracking", "told", "reason", "unknown"),
    [
        (JUMP_SHOT, {"points": 3}, doubts.THREE_FROM_INSIDE, ["x_ft", "shot_distance_ft"]),
        (JUMP_SHOT, {"action_type": "Driving Layup Shot"}, doubts.RIM_SHOT_FROM_AFAR, ["y_ft"]),
        (JUMP_SHOT, {"chart_x_ft": 1.0, "chart_y_ft": 0.0}, doubts.FAR_FROM_THE_CHART, []),
        (
            JUMP_SHOT,
            {"chart_x_ft": 999.0, "chart_y_ft": 0.0},
            doubts.FAR_FROM_THE_CHART,
            ["chart_x_ft"],
        ),
        (JUMP_SHOT.take(TIME_S > 9.3), {}, doubts.SHORT_LEAD_UP, []),
        (JUMP_SHOT.take((TIME_S < 8.8) | (TIME_S > 9.5)), {}, doubts.FRAMES_MISSING, []),
        (FROZEN, {}, doubts.FROZEN, []),
        (JUMPING, {}, doubts.SHOOTER_JUMPS, []),
        (
            with_player(DEFENDER, 7, ON_THE_SHOOTER),
            {},
            doubts.ON_ONE_POINT,
            ["closest_defender_ft"],
        ),
        (with_player(DEFENDER, 7, np.nan), {}, doubts.PLAYER_LOST, ["defender_id"]),
        (with_shot_clock(JUMP_SHOT, 0, 24), {}, doubts.NO_SHOT_CLOCK, ["shot_clock"]),
        (with_shot_clock(JUMP_SHOT, 3, np.nan), {}, doubts.NO_SHOT_CLOCK, ["shot_clock"]),
    ],
)
def test_what_cannot_be_mended_is_doubted_and_gets_no_graph(tracking, told, reason, unknown):
    shot, graphs = shot_and_graphs(tracking, **told)
    assert (shot["doubts"], shot["release_unix_ms"], len(graphs)) == ([reason], 10_000, 0)
    assert shot[unknown].isna().all()


@pytest.mark.parametrize("spot", [ON_THE_SHOOTER, np.nan])
def test_a_defender_lost_for_a_moment_is_placed_from_an_earlier_frame(spot):
    shot, graphs = shot_and_graphs(with_player(DEFENDER, 9.6, spot))
    assert (shot["doubts"], shot["mended"]) == ([], [doubts.DEFENDER_MENDED])
    assert (shot["defender_id"], shot["closest_defender_ft"]) == (DEFENDER, 3)
    assert graphs.nodes[0, -1, DEFENDERS.start, 0] == 15


@pytest.mark.parametrize(("from_s", "shown_s"), [(9.7, 24), (8, 24), (8, np.nan), (4, 20.04)])
def test_a_shot_clock_that_resets_early_or_stops_is_run_down(from_s, shown_s):
    shot, graphs = shot_and_graphs(with_shot_clock(JUMP_SHOT, from_s, shown_s))
    assert (shot["shot_clock"], shot["mended"]) == (14, [doubts.SHOT_CLOCK_MENDED])
    assert graphs.nodes[..., SHOT_CLOCK] == pytest.approx(14, abs=0.01)


def test_a_shot_clock_that_sticks_after_a_rebound_runs_from_the_rebound():
    miss = [(0, 9, 14), (1, 0, 10.5), (1.96, 2.5, 10.1), (2, 2.5, 9), (3, 2.5, 4), (4, 18, 4)]
    tracking = scene([*miss, *jump_shot(10, 18), (11.7, 0, 5)], STANDING)
    shot, graphs = shot_and_graphs(with_shot_clock(tracking, 1, 24))
    assert (shot["shot_clock"], shot["mended"]) == (16, [doubts.SHOT_CLOCK_MENDED])
    assert graphs.nodes[..., SHOT_CLOCK] == pytest.approx(16)


def test_a_putback_keeps_its_fresh_clock():
    miss = [(8, 9, 14), (9, 0, 10.5), (9.4, 2.5, 9)]
    tracking = scene([*miss, *jump_shot(10, 2.5), (11.7, 0, 5)], {SHOOTER: 2.5})
    shot, _ = shot_and_graphs(with_shot_clock(tracking, 9, 24))
    assert (shot["shot_clock"], shot["mended"], shot["doubts"]) == (24, [], [])


def test_a_shot_clock_that_is_off_at_the_end_of_a_period_is_no_doubt():
    late = replace(with_shot_clock(JUMP_SHOT, 0, np.nan), game_clock=20 - TIME_S)
    (shot,) = correct_shots(late, logged((12, SHOOTER)).assign(logged_clock=8)).itertuples()
    assert (np.isnan(shot.shot_clock), shot.doubts, shot.status) == (True, [], "ok")


def test_no_frame_after_the_release_mends_a_scene():
    tracking = with_shot_clock(with_player(DEFENDER, 9.6, ON_THE_SHOOTER), 8, 24)
    later = with_shot_clock(tracking, 10.01, 3)
    later = replace(later, positions=later.positions + 9.0 * (TIME_S > 10)[:, None, None])
    assert shot_and_graphs(later)[0].equals(shot_and_graphs(tracking)[0])
