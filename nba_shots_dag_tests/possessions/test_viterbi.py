from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.possessions.viterbi import cheapest_path


@given(seed=st.integers(0, 10**6), frames=st.integers(0, 5), states=st.integers(2, 4))
def test_no_path_is_cheaper(seed, frames, states):
    rng = np.random.default_rng(seed)
    costs, switch_costs = 3 * rng.random((frames, states)), rng.random((states, states))
    costs[np.arange(frames), rng.integers(states, size=frames)] = np.inf
    afresh = rng.random(frames) < 0.2

    def total(path):
        path = np.array(path, int)
        switches = switch_costs[path[:-1], path[1:]]
        return costs[np.arange(frames), path].sum() + switches[~afresh[1:]].sum()

    least = min(map(total, product(range(states), repeat=frames)))
    assert total(cheapest_path(costs, switch_costs, afresh)) == pytest.approx(least)
