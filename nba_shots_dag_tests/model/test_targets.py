import numpy as np
import pandas as pd
from numpy.testing import assert_array_equal

from nba_shots_dag.basketball.events import Event, to_frame
from nba_shots_dag.model.targets import ACTIONS, HEADS, MAKE, REBOUNDER, read_targets
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots

NAN = np.nan
# The second game has no play-by-play and no actions.
ATTEMPTS = known_shots(games=2, per_game=5)[:6].assign(
    shooter_id=11,
    team_id=1,
    made=[False, False, False, True, False, True],
    fouled=pd.array([False, False, False, True, None, None], "boolean"),
    release_unix_ms=100_000 * np.arange(1, 7),
    touch_seconds=[1, 9, 9, NAN, 1, 1],
)
GAME = ATTEMPTS["game_id"][0]
EVENTS = to_frame(
    GAME,
    [
        Event(0, 1, 700, "shot", team_id=1, made=False),
        Event(90, 1, 699, "substitution", team_id=2, player_id=77),
        Event(91, 1, 698, "rebound", team_id=1, player_id=2011),
        Event(1, 1, 690, "shot", team_id=1, made=False),
        Event(92, 1, 688, "rebound", team_id=2, player_id=7011),
        Event(2, 1, 600, "shot", team_id=1, made=False),
        Event(93, 1, 598, "rebound", team_id=1),
        Event(3, 1, 590, "shot", team_id=1, made=True),
        Event(4, 1, 500, "foul", "shooting", team_id=2),
        Event(94, 1, 500, "free_throw", team_id=1, made=False),
        Event(95, 1, 498, "rebound", team_id=2, player_id=7011),
    ],
)
PLAYS = pd.DataFrame(
    [
        ("ball_screen", 1, 12, 97_000),
        ("drive", 1, 11, 100_001),  # After the release.
        ("post_up", 1, 11, 192_000),  # Long ago, but in the shooter's touch.
        ("isolation", 1, 12, 292_000),
        ("hand_off", 2, 21, 399_000),  # The other team's.
    ],
    columns=["kind", "team_id", "player_id", "unix_ms"],
).assign(game_id=GAME)


def targets_with(events=EVENTS, plays=PLAYS):
    missed = ATTEMPTS.index == 4
    return read_targets(graphs_of(ATTEMPTS), ATTEMPTS[~missed], ATTEMPTS[missed], events, plays)


def test_each_head_learns_only_where_its_outcome_is_known():
    expected = [
        [0, 0, NAN, 1, 2],
        [0, 0, NAN, 0, 7],
        [0, 0, NAN, NAN, NAN],
        [1, 0, 1, NAN, NAN],
        [NAN, 1, NAN, NAN, NAN],
        [1, NAN, NAN, NAN, NAN],
    ]
    assert_array_equal(targets_with()[[MAKE, *HEADS, REBOUNDER]], expected)


def test_a_lead_up_holds_the_teams_last_actions_and_the_shooters_own():
    held = targets_with()[list(ACTIONS)]
    assert held.stack().loc[lambda flags: flags == 1].index.tolist() == [
        (0, "ball_screen"),
        (1, "post_up"),
    ]
    assert held.isna().all(axis=1).tolist() == [False] * 5 + [True]


def test_with_no_play_by_play_at_all_only_makes_are_known():
    targets = targets_with(EVENTS[:0], PLAYS[:0])
    assert targets[[*HEADS, REBOUNDER, *ACTIONS]].isna().all(axis=None)
