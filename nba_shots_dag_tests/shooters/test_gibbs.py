import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from nba_shots_dag.shooters import gibbs


@given(seed=st.integers(0, 10**6), densities=st.lists(st.sampled_from([0, 0.05, 1]), min_size=1))
def test_the_gram_matrix_is_right_for_any_mix_of_sparse_and_dense_columns(seed, densities):
    rng, shape = np.random.default_rng(seed), (60, len(densities))
    data = gibbs.lay_out(rng.normal(size=shape) * (rng.random(shape) < densities), np.zeros(60))
    weights = rng.exponential(size=60)
    expected = (data.rows.T * weights) @ data.rows
    np.testing.assert_allclose(gibbs._weighted_gram(data, weights), expected, atol=1e-10)


@pytest.mark.parametrize(("value", "rate"), [(0.5, 2.0), (-3.0, 0.4), (1e-9, 10.0)])
def test_mixing_precisions_are_inverse_gaussian(value, rate):
    rng = np.random.default_rng(0)
    draws = [gibbs._laplace_precision(rng, value, rate) for _ in range(3000)]
    expected = stats.invgauss(1 / (rate * abs(value)), scale=rate**2)
    assert stats.kstest(draws, expected.cdf).pvalue > 0.01


def test_a_residual_of_exactly_zero_has_a_finite_precision():
    assert 0 < gibbs._laplace_precision(np.random.default_rng(0), 0.0, 1.0) < np.inf
