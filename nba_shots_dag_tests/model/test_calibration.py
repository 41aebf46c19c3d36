import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from nba_shots_dag.model.calibration import (
    auc,
    brier,
    brier_parts,
    ece,
    perfect_ece_range,
    scores,
)

shots = st.lists(st.tuples(st.booleans(), st.floats(0, 1)), min_size=1, max_size=60)


def test_scores_match_scikit_learn_with_ties():
    rng = np.random.default_rng(0)
    p = rng.uniform(0.1, 0.9, 500).round(1)
    made = rng.random(500) < p
    expected = {
        "brier": metrics.brier_score_loss(made, p),
        "log_loss": metrics.log_loss(made, p),
        "auc": metrics.roc_auc_score(made, p),
        "accuracy": metrics.accuracy_score(made, p >= 0.5),
        "f1": metrics.f1_score(made, p >= 0.5),
    }
    assert {name: scores(made, p)[name] for name in expected} == pytest.approx(expected)


def test_ece_weighs_each_bins_gap_by_its_shots():
    assert ece([1, 0, 0, 0, 1], [0.5, 0.5, 0.5, 0.5, 1.0]) == pytest.approx(0.8 * 0.25)


def test_a_perfect_model_falls_in_its_range_95_times_in_100():
    rng = np.random.default_rng(1)
    p = rng.beta(6, 7, 3000)
    lower, upper = perfect_ece_range(p)
    inside = [lower <= ece(rng.random(len(p)) < p, p) <= upper for _ in range(400)]
    assert np.mean(inside) == pytest.approx(0.95, abs=0.03)


def test_auc_is_undefined_without_a_miss():
    assert np.isnan(auc([1, 1], [0.2, 0.7]))


@given(shots)
def test_the_brier_parts_need_no_remainder_when_each_bin_holds_one_probability(rows):
    made, p = np.array(rows).T
    p = p.round(1)
    parts = brier_parts(made, p)
    assert parts.uncertainty - parts.resolution + parts.miscalibration == pytest.approx(
        brier(made, p), abs=1e-9
    )


@given(shots)
def test_ece_is_at_least_the_overall_gap_and_log_loss_is_finite(rows):
    made, p = np.array(rows).T
    assert abs(made.mean() - p.mean()) - 1e-9 <= ece(made, p) <= 1
    assert np.isfinite(scores(made, p)["log_loss"])
