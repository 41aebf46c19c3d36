from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import QuantileRegressor

from nba_shots_dag.shooters import checks
from nba_shots_dag.shooters.quantiles import as_rows, score_quantiles
from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.shooters.validation import cross_validate
from nba_shots_dag_tests.seasons import QUICK, model_frame


def held_out(frame, settings=QUICK):
    return cross_validate(frame.drop(columns=RATING), frame[RATING], settings).predictions


def test_predicted_quantiles_hold_and_beat_unpenalised_regression(planted):
    settings = ShooterSettings(quantiles=(0.05, 0.95), folds=5)
    scores = score_quantiles(held_out(planted, settings))
    assert sorted(scores.tau.unique()) == [0.05, 0.5, 0.95]
    assert checks.share_faults(scores) + checks.pinball_faults(scores) == []


def test_no_rating_reaches_a_prediction_in_its_own_fold(planted):
    settings = replace(QUICK, quantiles=(0.95,))
    before = held_out(planted, settings)
    in_fold = planted.index.isin(before.player_id[before.fold == 0])
    after = held_out(planted.assign(**{RATING: planted[RATING] + 30 * in_fold}), settings)
    moved = (after.predicted - before.predicted).abs()
    assert moved[before.fold == 0].max() < 1e-4
    assert moved[before.fold != 0].mean() > 5


def test_the_unpenalised_baseline_is_scikit_learns(planted):
    frame = planted[["steals", "drives", "defensive_speed", RATING]]
    rows = held_out(frame).query("model == 'unpenalised' and fold == 0").set_index("player_id")
    x, training = frame.drop(columns=RATING), ~frame.index.isin(rows.index)
    reference = QuantileRegressor(alpha=0).fit(x[training], frame[RATING][training])
    np.testing.assert_allclose(rows.predicted, reference.predict(x.loc[rows.index]), rtol=1e-5)


@given(arrays(float, (4, 3), elements=st.floats(-50, 50)))
def test_quantiles_never_cross_or_go_below_zero(values):
    rating = pd.Series(1.0, pd.RangeIndex(4, name="player_id"))
    rows = as_rows("balqr", values, [0.1, 0.5, 0.9], rating)
    assert rows.groupby("player_id").predicted.is_monotonic_increasing.all()
    assert (rows.predicted >= 0).all()


def test_scores_and_their_faults_by_hand():
    rows = pd.DataFrame({"model": "balqr", "tau": 0.9, "predicted": 10.0, "actual": [5.0, 20.0]})
    scores = score_quantiles(pd.concat([rows, rows.assign(model="unpenalised", predicted=20.0)]))
    assert scores.pinball_loss.tolist() == pytest.approx([(0.5 + 9) / 2, 1.5 / 2])
    assert "50.0% of unseen players" in checks.share_faults(scores)[0]
    assert "does not beat" in checks.pinball_faults(scores)[0]


def test_convergence_faults_name_the_worst_term_and_count_nan_as_failed():
    coefficients = pd.DataFrame(
        {
            "tau": [0.5, 0.5, 0.9, np.nan],
            "term": ["a", "b", "c", "d"],
            "r_hat": [1.02, 1.05, 1.01, np.nan],
            "ess": [999, 2000, 1000, 3000],
        }
    )
    lasso, median = checks.r_hat_faults(coefficients, ShooterSettings())
    assert "the lasso" in lasso
    assert "b has an R-hat of 1.050" in median
    [fault] = checks.ess_faults(coefficients, ShooterSettings())
    assert "a has an effective sample size of 999" in fault


@pytest.mark.real
def test_2015_16_holds_and_beats_unpenalised_regression_at_every_tau(real_data):
    scores = score_quantiles(held_out(model_frame(real_data / "league"), ShooterSettings()))
    assert checks.share_faults(scores) + checks.pinball_faults(scores) == []
