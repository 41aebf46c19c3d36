import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.errors import InputError, SettingsError
from nba_shots_dag.simulation.league import MAX_PLAYS, league_roster, simulate_league
from nba_shots_dag.simulation.marker import is_simulated
from nba_shots_dag.simulation.shot_kinds import KINDS, make_probability
from nba_shots_dag.sources.sportvu import read_game


def assert_truth_describes_the_release_frames(tracking, truth):
    frames = np.searchsorted(tracking.unix_ms, truth["release_unix_ms"])
    assert tracking.unix_ms[frames].tolist() == truth["release_unix_ms"].tolist()
    basket, to_half_court = truth["basket"].to_numpy(), tracking.competition.court.to_half_court
    players = to_half_court(tracking.positions[frames], basket)
    shooter = players[tracking.player_ids[frames] == truth[["shooter_id"]].to_numpy()]
    np.testing.assert_allclose(shooter, truth[["x_ft", "y_ft"]], atol=0.15)

    is_home = (truth["team_id"] == tracking.home.team_id).to_numpy()[:, None, None]
    defenders = np.where(is_home, players[:, 5:], players[:, :5])
    closest_ft = np.linalg.norm(defenders - shooter[:, None], axis=2).min(axis=1)
    np.testing.assert_allclose(closest_ft, truth["closest_defender_ft"], atol=0.2)

    ball = tracking.ball[frames]
    assert np.linalg.norm(to_half_court(ball[:, :2], basket) - shooter, axis=1).max() < 1.1
    assert ((ball[:, 2] > 8) & (ball[:, 2] < 9)).all()


def test_every_format_shows_what_the_truth_says(small_league):
    assert {path.suffix for path in small_league.files.values()} == {".7z", ".json", ".gz"}
    for game_id, path in small_league.files.items():
        truth = small_league.truth[small_league.truth["game_id"] == game_id]
        assert_truth_describes_the_release_frames(read_game(path), truth)


@settings(max_examples=15)
@example(seed=0, rate_hz=2, plays=MAX_PLAYS)
@given(seed=st.integers(0, 999), rate_hz=st.floats(2, 100), plays=st.integers(4, 12))
def test_any_frame_rate_works(tmp_path_factory, seed, rate_hz, plays):
    folder = tmp_path_factory.mktemp("rate")
    truth = simulate_league(folder, 1, seed, plays_per_game=plays, frame_rate_hz=rate_hz)
    tracking = read_game(folder / truth["source_file"][0])
    assert np.median(np.diff(tracking.unix_ms)) == pytest.approx(1000 / rate_hz, abs=1)
    assert_truth_describes_the_release_frames(tracking, truth)


def test_the_files_have_the_faults_of_real_tracking(small_league):
    path = next(path for path in small_league.files.values() if path.suffix == ".json")
    events = json.loads(path.read_bytes())["events"]
    moments = [moment for event in events for moment in event["moments"]]
    assert len({moment[1] for moment in moments}) < len(moments)
    assert not all(event["moments"] for event in events)
    assert len({[row[1] for row in m[5]].index(-1) for m in moments if len(m[5]) == 11}) > 5

    tracking = read_game(path)
    assert np.isnan(tracking.ball).any()
    assert np.isnan(tracking.shot_clock).any()
    assert (tracking.player_ids == 0).any()
    clock_steps = np.diff(tracking.game_clock)[np.diff(tracking.unix_ms) < 1000]
    assert (clock_steps == 0).any()
    assert (clock_steps > 0).any()


def test_outcomes_follow_the_stated_probabilities(learnable_league):
    truth = learnable_league.truth
    situation = (
        truth[["shot_distance_ft", "closest_defender_ft", "shooter_speed_ft_s"]].to_numpy().T
    )
    np.testing.assert_allclose(make_probability(*situation), truth["p_situation"])
    np.testing.assert_allclose(make_probability(*situation, truth["skill"]), truth["p_make"])
    for groups in (pd.qcut(truth["p_make"], 5), truth["kind"]):
        surprise = (truth["made"] - truth["p_make"]).groupby(groups, observed=True)
        assert (surprise.mean().abs() < 3.5 * surprise.sem()).all()


def test_players_have_their_own_skill_and_habits(learnable_league):
    truth, roster = learnable_league.truth, league_roster().set_index("player_id")
    players = truth.assign(making=truth["made"] - truth["p_situation"]).groupby("shooter_id")
    assert players["making"].mean().corr(roster["skill"]) > 0.5
    distance_ft = players["shot_distance_ft"].mean().groupby(roster["position"]).mean()
    assert distance_ft["G"] > distance_ft["C"] + 4
    assert roster["player_name"].is_unique
    assert set(truth["kind"]) == set(KINDS)
    assert not (truth["assisted"] & ~truth["made"]).any()
    assert not (truth["blocked"] & truth["made"]).any()


def test_a_game_depends_on_the_seed_but_not_on_the_games_that_follow(tmp_path):
    def first_game(name, games, seed):
        simulate_league(tmp_path / name, games, seed, plays_per_game=4, formats=[".json.gz"])
        return next((tmp_path / name).glob("10.27.2015.*.at.ARC.*")).read_bytes()

    assert first_game("one", 1, 0) == first_game("more", 4, 0) != first_game("other", 1, 1)


def test_corrupt_files_are_refused_each_for_its_own_cause(tmp_path):
    truth = simulate_league(tmp_path, 40, plays_per_game=4, frame_rate_hz=5, corrupt=5)
    corrupt = {path.name for path in tmp_path.glob("*.at.*")} - set(truth["source_file"])
    causes = set()
    for name in corrupt:
        with pytest.raises(InputError) as refusal:
            read_game(tmp_path / name)
        causes.add(refusal.value.cause)
    assert (truth["game_id"].nunique(), len(causes)) == (35, 5)


def test_only_a_fresh_folder_is_simulated_into(small_league, tmp_path):
    (tmp_path / "game.7z").write_text("real")
    with pytest.raises(InputError, match="not simulated"):
        simulate_league(tmp_path, 1)
    assert [path.name for path in tmp_path.iterdir()] == ["game.7z"]
    assert is_simulated(small_league.folder)


@pytest.mark.parametrize(
    "wrong",
    [
        {"games": 0},
        {"teams": 3},
        {"plays_per_game": 999},
        {"frame_rate_hz": 0},
        {"formats": [".x"]},
        {"play_by_play": "v1"},
        {"competition": replace(NBA, shot_clock_s=12)},
    ],
)
def test_an_impossible_league_is_refused_before_anything_is_written(tmp_path, wrong):
    with pytest.raises(SettingsError):
        simulate_league(tmp_path, **wrong)
    assert not any(tmp_path.iterdir())
