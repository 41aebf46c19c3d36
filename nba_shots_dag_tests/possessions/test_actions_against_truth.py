"""Matchups and actions from game files, against the simulator's truth and people's labels."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.action_scores import (
    analyse,
    calls_at_labels,
    hand_off_scores,
    screen_scores,
    shares_kept,
)
from nba_shots_dag.simulation.truth import read_truth
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game
from nba_shots_dag.warehouse.tables.actions import COVERAGES, KINDS

# Held out from the choice of rules: two with labelled pick-and-rolls, three with hand-offs.
HELD_OUT = (
    "12.14.2015.TOR.at.IND",
    "12.30.2015.WAS.at.TOR",
    "10.29.2015.MEM.at.IND",
    "01.15.2016.WAS.at.IND",
    "01.22.2016.LAC.at.NYK",
)


@pytest.fixture(scope="module")
def plays(small_league):
    labels = LabelSource(small_league.folder)
    return [analyse(read_game(path), labels).play for path in small_league.files.values()]


@pytest.fixture(scope="module")
def calls_and_truth(plays, small_league):
    truth = read_truth(small_league.folder, "actions")
    return pd.concat(play.actions for play in plays), truth[truth["tracked"]]


def test_simulated_actions_are_found_with_their_players(calls_and_truth):
    calls, truth = calls_and_truth
    found, real = shares_kept(truth, calls, within_s=2), shares_kept(calls, truth, within_s=2)
    assert set(found.index) == set(real.index) == set(KINDS)
    assert found.drop("isolation").min() >= 0.9
    assert real.drop("isolation").min() >= 0.8
    assert min(found["isolation"], real["isolation"]) >= 0.6


def test_simulated_screens_have_their_coverage_defender_and_points(calls_and_truth, small_league):
    calls, truth = (rows[rows["kind"] == "ball_screen"] for rows in calls_and_truth)
    possessions = read_truth(small_league.folder, "possessions")
    truth = truth.merge(possessions[["game_id", "possession_id", "team_id", "points"]])
    pairs = calls.merge(truth, on=["game_id", "player_id", "partner_id"], suffixes=("", "_true"))
    pairs = pairs[(pairs["unix_ms"] - pairs["unix_ms_true"]).abs() < 1000]
    assert set(pairs["coverage"]) == set(COVERAGES)
    for column in ("coverage", "defender_id", "team_id", "points"):
        assert (pairs[column] == pairs[f"{column}_true"]).mean() >= 0.95, column


def test_simulated_matchups_are_true_for_nearly_every_second(plays, small_league):
    ours, truth = (
        rows.groupby(["game_id", "defender_id", "attacker_id"])["seconds"].sum()
        for rows in (
            pd.concat(play.matchups for play in plays),
            read_truth(small_league.folder, "matchups"),
        )
    )
    shared_s = np.minimum(*ours.align(truth, fill_value=0)).sum()
    assert shared_s >= 0.98 * ours.sum()
    assert shared_s >= 0.75 * truth.sum()


@pytest.mark.real
def test_labelled_screens_and_hand_offs_of_held_out_games(real_data):
    league, truth = real_data / "league", real_data / "truth"
    trackings = (read_game(league / f"{name}.7z") for name in HELD_OUT)
    labels = LabelSource(league)
    games = {tracking.game_id: analyse(tracking, labels) for tracking in trackings}
    screens = screen_scores(calls_at_labels(truth / "pick_and_rolls.csv", games, "ball_screen"))
    hand_offs = hand_off_scores(calls_at_labels(truth / "hand_offs.csv", games, "hand_off"))
    # The figures in docs/possessions.md, less a label or two.
    assert screens["found"] >= 0.89
    assert screens["coverage right"] >= 0.76
    assert hand_offs["F1"] >= 0.8
