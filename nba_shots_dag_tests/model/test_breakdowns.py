import numpy as np

from nba_shots_dag.model.judging.breakdowns import breakdowns
from nba_shots_dag_tests.model.known_shots import known_shots


def test_a_bias_shows_in_its_own_band():
    shots = known_shots()
    tight = shots["closest_defender_ft"] < 2
    bands = breakdowns(shots.assign(p_make=shots["truth"] + 0.1 * tight))["room_far"]
    assert bands["band"].tolist() == ["0–2", "2–4", "4–6", "6+"]
    assert bands["shots"].iloc[0] == (tight & (shots["shot_distance_ft"] >= 10)).sum()
    assert (bands["p_make"] > bands["upper"] + 0.02).tolist() == [True, False, False, False]


def test_shots_without_a_clock_are_left_out_of_that_table_alone():
    shots = known_shots(games=2)
    tables = breakdowns(shots.assign(p_make=shots["truth"], shot_clock=np.nan))
    assert tables["shot_clock"].empty
    assert tables["shot_distance_ft"]["shots"].sum() == 300
    assert tables["tails"]["shots"].tolist() == [6, 30, 30, 6]
    assert tables["tails"]["p_make"].is_monotonic_increasing
