from itertools import combinations, pairwise

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.shots.matching import match_in_order


def table(rows):
    candidates = pd.DataFrame(rows, columns=["attempt", "unix_ms", "score"]).astype(float)
    return candidates.assign(busy_until_ms=candidates["unix_ms"] + 500)


def in_order(rows):
    return all(a[0] < b[0] and a[1] + 500 < b[1] for a, b in pairwise(rows))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3000), st.integers(-3, 9)), max_size=8))
def test_no_ordered_one_to_one_matching_scores_more(rows):
    chosen = match_in_order(table(rows))
    subsets = (subset for size in range(5) for subset in combinations(sorted(rows), size))
    assert in_order([rows[row] for row in chosen.index])
    assert chosen["score"].sum() == max(sum(r[2] for r in s) for s in subsets if in_order(s))


def test_an_attempt_gives_up_its_best_flight_to_one_that_has_no_other():
    chosen = match_in_order(table([(0, 1000, 9), (1, 1000, 10), (1, 2500, 6)]))
    assert chosen["unix_ms"].tolist() == [1000, 2500]
    assert (chosen["certainty"] > 0.99).all()


def test_an_equal_rival_halves_the_certainty():
    chosen = match_in_order(table([(0, 1000, 9), (0, 3000, 9)]))
    assert chosen["certainty"].item() == pytest.approx(0.5, abs=0.001)
