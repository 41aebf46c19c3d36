"""Touches in whole games, simulated and real."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.reconcile import reconcile
from nba_shots_dag.possessions.shot_touches import add_touches
from nba_shots_dag.possessions.tie import tie_frames
from nba_shots_dag.possessions.touch_checks import ASSIST, LAST_TOUCH, REBOUND, check_touches
from nba_shots_dag.possessions.touches import find_touches
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.simulation.truth import read_truth
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game
from nba_shots_dag.warehouse.tables.touches import TOUCHES

LEAD_UP = ["passer_id", "dribbles", "touch_seconds"]
SHOT_KEY = ["game_id", "event_id"]


class Game(NamedTuple):
    tracking: Tracking
    corrected: pd.DataFrame
    shots: pd.DataFrame
    touches: pd.DataFrame
    events: pd.DataFrame | None
    possessions: pd.DataFrame | None


def play_through(path):
    tracking, events, rows = read_game(path), None, None
    logged = LabelSource(path.parent).read(tracking.game_id)
    corrected = correct_shots(tracking, logged.attempts)
    if logged.events is not None:
        possessions = reconcile(logged.events, tracking.competition, tracking)
        events, rows = possessions.with_ids(logged.events), possessions.rows
    touches = find_touches(tracking, tie_frames(tracking, rows), corrected)
    shots = add_touches(corrected, tracking, events)
    return Game(tracking, corrected, shots, touches, events, rows)


def pooled(games):
    tables = zip(*((game.shots, game.touches, game.events) for game in games), strict=True)
    return [pd.concat(parts, ignore_index=True) for parts in tables]


def shares(shots, touches, events):
    return check_touches(shots, touches, events).set_index("check")["share"]


@pytest.fixture(scope="module")
def simulated(small_league):
    return [play_through(path) for path in list(small_league.files.values())[:3]]


def assert_the_future_is_unread(game, every):
    """Cuts and scrambles the tracking after every so many releases."""
    rng, tracking = np.random.default_rng(0), game.tracking
    release_ms = game.corrected["release_unix_ms"]
    assert game.shots[LEAD_UP].count().min() > 20
    for now_ms in release_ms.dropna()[::every]:
        end = np.searchsorted(tracking.unix_ms, now_ms, "right")
        order = np.r_[np.arange(end), end + rng.permutation(len(tracking) - end)]
        scrambled = replace(tracking.take(order), unix_ms=tracking.unix_ms)
        so_far = (release_ms <= now_ms).fillna(False)
        flipped = game.corrected.assign(made=~game.corrected["made"])
        for changed, shots in ((tracking.take(slice(end)), flipped[so_far]), (scrambled, flipped)):
            again = add_touches(shots, changed, None).loc[so_far.index[so_far], LEAD_UP]
            pd.testing.assert_frame_equal(again, game.shots.loc[so_far, LEAD_UP], check_exact=True)


def test_no_frame_after_a_release_changes_its_lead_up(simulated):
    assert_the_future_is_unread(simulated[0], every=3)


def test_the_simulators_passes_are_found_with_their_dribbles(simulated, small_league):
    _, touches, _ = pooled(simulated)
    truth = read_truth(small_league.folder, "touches").dropna(subset="from_player_id")
    truth = truth[truth["tracked"] & truth["game_id"].isin(touches["game_id"])]
    passes = touches.dropna(subset="from_player_id")
    both = pd.merge_asof(
        *(table.sort_values("start_unix_ms") for table in (truth, passes)),
        on="start_unix_ms",
        by=["game_id", "player_id", "from_player_id"],
        direction="nearest",
        tolerance=500,
        suffixes=("_true", ""),
    ).dropna(subset="touch_id")
    assert len(both) > 0.95 * max(len(truth), len(passes))
    assert (both["dribbles"] == both["dribbles_true"]).mean() > 0.85
    assert ((both["seconds"] - both["seconds_true"]).abs() < 0.5).mean() > 0.9


def test_the_simulators_shots_get_their_lead_ups(simulated, small_league):
    shots, _, _ = pooled(simulated)
    both = shots.merge(small_league.truth, on=SHOT_KEY, suffixes=("", "_true"))
    assert both["assister_id"].fillna(0).tolist() == both["assister_id_true"].fillna(0).tolist()
    seen = both.dropna(subset="touch_seconds")
    assert len(seen) > 0.9 * len(both)
    assert (seen["passer_id"].fillna(0) == seen["passer_id_true"].fillna(0)).mean() > 0.95
    assert (seen["dribbles"] == seen["dribbles_true"]).mean() > 0.85
    assert ((seen["touch_seconds"] - seen["touch_seconds_true"]).abs() < 0.5).mean() > 0.95


def test_shots_and_touches_lie_in_their_own_teams_possessions(simulated):
    for game in simulated:
        possessions = game.possessions.set_index("possession_id")
        around = possessions.loc[game.shots["possession_id"]].reset_index()
        assert game.shots["team_id"].tolist() == around["team_id"].tolist()
        assert game.shots["logged_clock"].between(around["end_clock"], around["start_clock"]).all()
        with_ball = game.touches["possession_id"].map(possessions["team_id"])
        assert (game.touches["team_id"] == with_ball).mean() > 0.97


def test_the_checks_pass_stored_touches_and_fail_wrong_ones(simulated, tmp_path):
    shots, touches, events = pooled(simulated)
    TOUCHES.write(tmp_path, touches)
    assert shares(shots, TOUCHES.read(tmp_path), events).min() > 0.85
    wrong_touches = touches.assign(player_id=np.roll(touches["player_id"], 2))
    wrong_shots = shots.assign(passer_id=shots["shooter_id"])
    assert shares(wrong_shots, wrong_touches, events).max() < 0.4


def test_checks_that_need_a_play_by_play_have_no_cases_without_one(simulated):
    game = simulated[0]
    shots = add_touches(game.corrected, game.tracking, None)
    checks = check_touches(shots, game.touches, game.events[:0]).set_index("check")
    assert checks["cases"].to_dict() == {
        LAST_TOUCH: shots["release_unix_ms"].count(),
        ASSIST: 0,
        REBOUND: 0,
    }
    assert check_touches(shots[:0], TOUCHES.read(), game.events[:0])["share"].isna().all()


@pytest.mark.real
def test_real_games_agree_with_the_scorer_and_the_shot_logs(real_data):
    games = [play_through(path) for path in sorted((real_data / "league").glob("*.7z"))[::10]]
    shots, touches, events = pooled(games)
    logs = pd.read_csv(real_data / "truth" / "shot_logs.csv", dtype={"game_id": str})
    both = shots.dropna(subset="dribbles").merge(logs, on=SHOT_KEY, suffixes=("", "_logged"))
    # Each floor is the league's figure less the sampling error of nine games.
    assert (shares(shots, touches, events) > [0.98, 0.96, 0.83]).all()
    assert (both["dribbles"] == both["dribbles_logged"]).mean() > 0.83
    assert ((both["touch_seconds"] - both["touch_time"]).abs() <= 0.5).mean() > 0.91
    assert_the_future_is_unread(games[0], every=5)


@pytest.mark.real
def test_a_real_game_at_full_rate_with_only_a_shot_chart(real_data):
    (game,) = map(play_through, (real_data / "full-rate").glob("*.7z"))
    assert game.touches["from_player_id"].count() > 400
    assert game.touches["possession_id"].isna().all()
    assert_the_future_is_unread(game, every=30)


def test_a_ball_without_height_gives_touches_but_no_dribbles(simulated):
    game = simulated[0]

    def touches_with(axes):
        tracking = replace(game.tracking, ball=np.where(axes, game.tracking.ball, np.nan))
        return find_touches(tracking, tie_frames(tracking, game.possessions), game.corrected)

    flat, no_ball = touches_with([True, True, False]), touches_with(False)
    assert flat["dribbles"].isna().all()
    assert shares(game.shots, flat, game.events)[LAST_TOUCH] > 0.9
    assert no_ball.empty
    assert np.isnan(shares(game.shots, no_ball, game.events)[LAST_TOUCH])
