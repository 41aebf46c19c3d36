from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.possessions.actions import read_half_court
from nba_shots_dag.possessions.tie import NO_POSSESSION, Tie
from nba_shots_dag.warehouse.tables.actions import ACTIONS, COVERAGES, KINDS, MATCHUPS
from nba_shots_dag_tests.possessions.half_court_scenes import (
    AWAY,
    HANDLER,
    HELPER,
    HOLDS,
    HOME,
    ON_BALL,
    PARTNER,
    PLAYS,
    START_CLOCK,
    scene,
    screen_paths,
)

SHORT_COURT = replace(NBA, court=replace(NBA.court, length_ft=84.0, width_ft=49.0))
ANY_VIEW = st.fixed_dictionaries(
    {
        "hz": st.floats(8, 60),
        "side": st.sampled_from([0, 1]),
        "basket": st.sampled_from([0, 1]),
        "competition": st.sampled_from([NBA, SHORT_COURT]),
    }
)


def kinds_in(paths, touches):
    return read_half_court(*scene(paths, touches)).actions["kind"].tolist()


def keep_frames(tracking, tie, touches, frames):
    kept = Tie(tie.possession_id[frames], tie.attacking[frames], tie.home_basket[frames])
    return tracking.take(frames), kept, touches


@given(st.sampled_from(KINDS), ANY_VIEW)
def test_each_kind_is_found_once_at_any_rate_and_either_end(kind, view):
    paths, touches, second = PLAYS[kind]
    (action,) = read_half_court(*scene(paths, touches, **view)).actions.itertuples()
    assert (action.kind, action.player_id, action.defender_id) == (kind, HANDLER, ON_BALL)
    assert action.clock == pytest.approx(START_CLOCK - second, abs=0.7)
    assert action.team_id == (HOME, AWAY)[view["side"]].team_id
    assert action.touch_id == len(touches)
    if kind in ("ball_screen", "hand_off"):
        assert (action.partner_id, action.partner_defender_id) == (PARTNER, HELPER)
    else:
        assert action.partner_id is pd.NA


@given(st.sampled_from(COVERAGES), st.booleans(), ANY_VIEW)
def test_coverage_is_the_same_going_left_or_right(coverage, mirrored, view):
    paths = {
        player: {second: np.conj(spot) if mirrored else spot for second, spot in path.items()}
        for player, path in screen_paths(coverage).items()
    }
    (screen,) = read_half_court(*scene(paths, HOLDS, **view)).actions.itertuples()
    assert (screen.coverage, screen.defender_id) == (coverage, ON_BALL)


@pytest.mark.parametrize(
    ("paths", "touches"),
    [
        pytest.param({}, HOLDS, id="holding the ball"),
        pytest.param(
            {}, [(HANDLER, 0, 2, "pass"), (PARTNER, 2.6, 3.5, "shot")], id="a catch and shoot"
        ),
        pytest.param(screen_paths("over"), [(3, 0, 6, "pass")], id="a screen off the ball"),
        pytest.param(
            screen_paths("over") | {PARTNER: {1: 40 + 21j, 4.5: 12 - 10j}},
            HOLDS,
            id="a team-mate who runs through",
        ),
        pytest.param(
            {HANDLER: {1: 38, 3: 3}} | {n: {0: 41 + 1j * (n - 10)} for n in range(12, 16)},
            [(HANDLER, 0, 3, "pass")],
            id="a fast break",
        ),
        pytest.param({HANDLER: {2: 28, 3.5: 3}}, [(HANDLER, 2.5, 3.5, "shot")], id="a cut"),
        pytest.param(
            {HANDLER: {0: 8 + 9j}, ON_BALL: {0: 2 + 2j}},
            [(HANDLER, 2, 5, "pass")],
            id="alone in the post",
        ),
    ],
)
def test_look_alikes_are_not_actions(paths, touches):
    assert kinds_in(paths, touches) == []


def test_a_drive_is_an_isolation_only_without_a_screen():
    alone = {HANDLER: {3.5: 25, 5: 4}}
    assert kinds_in(alone, HOLDS) == ["isolation", "drive"]
    screened = screen_paths("over") | {
        HANDLER: {2.2: 27 - 6j, 3: 27 + 3j, 3.3: 26 + 6j, 4.8: 4 + 4j}
    }
    assert kinds_in(screened, HOLDS) == ["ball_screen", "drive"]


def test_nothing_happens_while_the_clock_stands():
    tracking, tie, touches = scene(screen_paths("over"), HOLDS)
    stopped = replace(tracking, game_clock=np.full(len(tracking), START_CLOCK))
    play = read_half_court(stopped, tie, touches)
    assert play.actions.empty
    assert play.matchups.empty


def test_a_pass_across_a_cut_is_no_hand_off():
    tracking, tie, touches = scene(*PLAYS["hand_off"][:2])
    jump_ms = 15_000
    cut = replace(tracking, unix_ms=tracking.unix_ms + jump_ms * (tracking.game_clock < 597.1))
    touches.loc[1, ["start_unix_ms", "end_unix_ms"]] += jump_ms
    assert read_half_court(cut, tie, touches).actions.empty


@given(st.sets(st.integers(0, 149), max_size=12), st.integers(0, 10))
def test_frames_without_a_player_or_the_ball_are_bridged(frames, who):
    tracking, tie, touches = scene(screen_paths("under"), HOLDS)
    if who == 10:
        tracking.ball[list(frames)] = np.nan
    else:
        tracking.positions[list(frames), who], tracking.player_ids[list(frames), who] = np.nan, 0
    assert read_half_court(tracking, tie, touches).actions["coverage"].tolist() == ["under"]


def test_points_are_the_attacks_own_from_the_action_on():
    events = pd.DataFrame(
        [
            (1, HOME.team_id, 600, True, 1),  # A free throw before the screen.
            (1, HOME.team_id, 594, False, 3),
            (1, HOME.team_id, 593, None, None),
            (1, HOME.team_id, 590, True, 2),
            (1, HOME.team_id, 590, True, 1),
            (1, AWAY.team_id, 590, True, 1),
            (3, HOME.team_id, 570, True, 3),
        ],
        columns=["possession_id", "team_id", "logged_clock", "made", "points"],
    )
    game = scene(screen_paths("over"), HOLDS)
    assert read_half_court(*game, events).actions["points"].tolist() == [3]
    assert read_half_court(*game, events[:3]).actions["points"].tolist() == [0]


def test_a_game_without_play_by_play_has_no_possession_and_no_points(tmp_path):
    tracking, tie, touches = scene(screen_paths("over"), HOLDS)
    tie.possession_id[:] = NO_POSSESSION
    play = read_half_court(tracking, tie, touches)
    ACTIONS.write(tmp_path, play.actions)
    MATCHUPS.write(tmp_path, play.matchups)
    assert ACTIONS.read(tmp_path)[["possession_id", "points"]].isna().values.tolist() == [
        [True] * 2
    ]
    assert MATCHUPS.read(tmp_path)["possession_id"].isna().tolist() == [True] * 5


@pytest.mark.parametrize("frames", [0, 1, 150])
def test_a_game_without_touches_gives_empty_tables(frames, tmp_path):
    tracking, tie, touches = keep_frames(*scene({}, HOLDS), slice(frames))
    play = read_half_court(tracking, tie, touches[:0])
    ACTIONS.write(tmp_path, play.actions)
    MATCHUPS.write(tmp_path, play.matchups)
    assert ACTIONS.read(tmp_path).empty
    assert MATCHUPS.read(tmp_path).empty
