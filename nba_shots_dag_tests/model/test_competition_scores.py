import pytest

from nba_shots_dag.model.judging.competitions import competition_scores, rival_scores
from nba_shots_dag_tests.model.known_shots import known_shots


def test_a_rival_is_met_on_its_own_shots_and_competitions_stay_apart():
    shots = known_shots(games=20).rename(columns={"truth": "p_make"})
    shots.loc[1500:, "competition"] = "FIBA"
    shots.loc[1500::2, "rival_p_make"] = 0.7
    assert competition_scores(shots)["shots"].tolist() == [1500, 1500]
    [rival], both = rival_scores(shots).itertuples(), shots[1500::2]
    assert (rival.competition, rival.shots, rival.games) == ("FIBA", 750, 10)
    assert rival.brier == pytest.approx(((both["made"] - both["p_make"]) ** 2).mean())
    assert rival.gain == pytest.approx(((both["made"] - 0.7) ** 2).mean() - rival.brier)
    assert 0 < rival.gain_lower < rival.gain < rival.gain_upper
