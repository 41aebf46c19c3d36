import numpy as np
import pytest

from nba_shots_dag.model.calibration import brier
from nba_shots_dag.model.comparison import brier_gain, comparison_table, of_model
from nba_shots_dag.model.judging.resampling import resampled_mean
from nba_shots_dag_tests.model.known_shots import known_shots, predictions_of


@pytest.mark.parametrize("games", [5, 40])
def test_intervals_cover_when_a_games_shots_move_together(games):
    rng = np.random.default_rng(0)
    game = np.repeat(np.arange(games), 20)
    covered = []
    for _ in range(300):
        estimate = resampled_mean(rng.normal(size=games)[game] + rng.normal(size=len(game)), game)
        covered.append(estimate.lower < 0 < estimate.upper)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.035)


def test_one_game_gives_a_mean_and_no_interval():
    assert resampled_mean([1, 2], ["a", "a"]) == pytest.approx((1.5, np.nan, np.nan), nan_ok=True)


def test_gains_pair_shots_by_key_and_use_only_those_shared():
    shots = known_shots()
    predictions = predictions_of(shots)
    rival = of_model(predictions, "constant").head(900)
    gain = brier_gain(of_model(predictions), rival.sample(frac=1, random_state=0))
    shared = shots.head(900)
    assert gain.mean == pytest.approx(
        brier(shared["made"], rival["p_make"]) - brier(shared["made"], shared["truth"])
    )


def test_points_per_game_is_the_spread_of_the_score_that_only_the_better_model_explains():
    shots = known_shots(games=400)
    pairs = [("shot_quality", "constant"), ("constant", "shot_quality")]
    better, worse = comparison_table(predictions_of(shots), pairs, 80).itertuples()
    explained = (shots["points"] * (shots["truth"] - shots["truth"].mean())).to_numpy()
    typical = np.sqrt((explained**2).reshape(-1, 80).sum(axis=1).mean())
    assert better.points_lower < typical < better.points_upper
    assert better.points == pytest.approx(typical, rel=0.1)
    assert worse.points == pytest.approx(-better.points)
