import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag.shooters.trends import (
    SeasonResults,
    compare_seasons,
    effect_stability,
    player_overlap,
)
from nba_shots_dag.simulation.season import MEAN_RATING, planted_effects, simulate_season
from nba_shots_dag_tests.seasons import qualifiers


def true_results(data, season):
    simulate_season(data, season)
    means = pd.concat([planted_effects(0.5), pd.Series({"intercept": MEAN_RATING})])
    coefficients = pd.DataFrame({"model": "balqr", "tau": 0.5, "term": means.index, "mean": means})
    coefficients = coefficients.assign(
        lower=means - 1, upper=means + 1, corrected_sd=0.6, season=season
    )
    players = qualifiers(data, season)
    offsets = pd.Series({0.5: -0.65})
    return SeasonResults(season, players, coefficients, offsets, pd.DataFrame())


def verdicts(means, players):
    """`means` is terms by seasons, each with a standard error of 1."""
    rows = pd.DataFrame(means).rename_axis(index="term", columns="season").stack().rename("mean")
    rows = rows.reset_index().assign(model="blasso", tau=np.nan, corrected_sd=1.0)
    rows = rows.assign(lower=rows["mean"] - 1.645, upper=rows["mean"] + 1.645)
    overlap = player_overlap({season: pd.Series(ids) for season, ids in enumerate(players)})
    return effect_stability(rows, overlap).verdict


def test_verdicts_ask_more_of_seasons_that_share_their_players():
    means = [[-3, -4, -1], [1.7, 1.7, 1.7], [1, 1.5, 1.5], [0.2, 0.5, 2], [9, 9, -0.1]]
    assert verdicts(means, [[1], [2], [3]]).tolist() == [
        "holds",
        "holds",
        "leans",
        "unclear",
        "varies",
    ]
    assert verdicts(means, [[1]] * 3).tolist() == [
        "holds",
        "unclear",
        "unclear",
        "unclear",
        "varies",
    ]


@pytest.mark.parametrize("seasons", [2, 5])
@pytest.mark.parametrize("turnover", [0, 5, 20])
def test_noise_keeps_the_verdicts_error_rates_even_if_all_luck_lasts(seasons, turnover):
    players = [turnover * season + np.arange(20) for season in range(seasons)]
    luck = np.random.default_rng(0).standard_normal((4000, 100))
    found = verdicts(np.transpose([luck[:, ids].sum(axis=1) / 20**0.5 for ids in players]), players)
    assert (found == "holds").mean() < 0.014
    assert 0.015 < found.isin(["holds", "leans"]).mean() < 0.06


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
