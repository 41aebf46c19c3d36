from dataclasses import replace

import pandas as pd
import pytest

from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag.shooters.trends import SeasonResults, compare_seasons, effect_stability
from nba_shots_dag.simulation.season import MEAN_RATING, planted_effects, simulate_season
from nba_shots_dag_tests.seasons import qualifiers


def true_results(data, season):
    simulate_season(data, season)
    means = pd.concat([planted_effects(0.5), pd.Series({"intercept": MEAN_RATING})])
    coefficients = pd.DataFrame({"model": "balqr", "tau": 0.5, "term": means.index, "mean": means})
    coefficients = coefficients.assign(lower=means - 1, upper=means + 1)
    players = qualifiers(data, season)
    offsets = pd.Series({0.5: -0.65})
    return SeasonResults(season, players, coefficients, offsets, pd.DataFrame(), players.iloc[::20])


@pytest.mark.parametrize(
    ("means", "verdict"),
    [([-2, -3, -0.5], "holds"), ([0.2, 0.5, 2], "leans"), ([3, 3, -0.1], "varies")],
)
def test_verdicts(means, verdict):
    rows = pd.DataFrame({"model": "blasso", "tau": float("nan"), "term": "drives", "mean": means})
    rows = rows.assign(lower=rows["mean"] - 1, upper=rows["mean"] + 1)
    assert effect_stability(rows).verdict.tolist() == [verdict]


def test_only_seasons_in_a_row_predict_each_other(tmp_path):
    trends = compare_seasons([true_results(tmp_path, s) for s in ("2013-14", "2015-16", "2016-17")])
    scores = trends.next_season.query("players == 'all'").set_index("model")
    assert set(zip(scores.trained_on, scores.season, strict=True)) == {("2015-16", "2016-17")}
    assert scores.pinball_loss["balqr"] < 0.7 * scores.pinball_loss["league"]
    assert scores.share_below["balqr"] == pytest.approx(0.5, abs=0.07)


def test_a_prediction_ignores_the_ratings_of_the_season_that_it_predicts(tmp_path):
    earlier, later = true_results(tmp_path, "2015-16"), true_results(tmp_path, "2016-17")
    changed = later.players.assign(**{RATING: later.players[RATING] * 3})
    assert earlier.predict(later.players).predicted.equals(earlier.predict(changed).predicted)


def test_the_follow_up_compares_with_others_of_the_same_rating(tmp_path):
    earlier = true_results(tmp_path, "2015-16")
    bonus = 3 * earlier.players.player_id.isin(earlier.promising.player_id)
    players = earlier.players.assign(**{RATING: 10 + earlier.players[RATING] / 2 + bonus})
    follow_up = compare_seasons(
        [earlier, replace(earlier, season="2016-17", players=players)]
    ).follow_up
    assert (follow_up.next_rating - follow_up.usual_next_rating).tolist() == pytest.approx([3] * 15)
