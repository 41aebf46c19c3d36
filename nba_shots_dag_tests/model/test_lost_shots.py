import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.model.comparison import brier_gain, of_model
from nba_shots_dag.model.judging.lost_shots import (
    losses_by_kind,
    losses_by_reason,
    reweighted_gain,
    skews,
)
from nba_shots_dag_tests.model.known_shots import known_shots, predictions_of

SHOTS = known_shots().assign(covered=True, blocked=pd.NA)


def losing(chance, seed=5):
    lost = np.random.default_rng(seed).random(len(SHOTS)) < chance
    return SHOTS.assign(status=np.where(lost, "not tracked", "ok"))


def test_losing_misses_is_a_skew():
    attempts = losing(0.2 * ~SHOTS["made"])
    makes = skews(attempts).set_index("measure").loc["Makes"]
    assert makes["skew"] == pytest.approx(makes["found"] - makes["logged"])
    assert makes["lower"] > 3
    found = losses_by_kind(attempts).set_index("kind")["found"]
    assert found[["Made", "Missed"]].tolist() == pytest.approx([1, 0.8], abs=0.02)
    assert "Blocked" not in found
    assert losses_by_reason(attempts).set_index("status").loc["not tracked", "made"] == 0


def test_doubted_shots_count_as_lost():
    attempts = SHOTS.assign(doubts=[[] if made else ["frozen"] for made in SHOTS["made"]])
    assert skews(attempts).set_index("measure").loc["Makes", "found"] == 100
    made = losses_by_reason(attempts).set_index("status")["made"]
    assert made.to_dict() == {"found, with doubts": 0, "used": 1}


def test_losing_shots_at_random_is_rarely_called_a_skew():
    tables = pd.concat(skews(losing(0.25, seed)) for seed in range(1, 61))
    assert ((tables["lower"] < 0) & (tables["upper"] > 0)).mean() == pytest.approx(0.95, abs=0.04)


def test_reweighting_restores_the_lead_that_lost_lay_ups_took_away():
    attempts = losing(0.7 * (SHOTS["action_type"] == "Layup"))
    whole, found = (
        predictions_of(SHOTS[rows]) for rows in (SHOTS.index >= 0, attempts["status"] == "ok")
    )
    found.loc[found["model"] == "constant", "p_make"] = SHOTS["truth"].mean()
    true_lead, seen_lead = (
        brier_gain(of_model(rows), of_model(rows, "constant")).mean for rows in (whole, found)
    )
    restored = reweighted_gain(attempts, found, "constant")
    assert abs(restored - true_lead) < abs(seen_lead - true_lead) / 2
