import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.shooters.forecast import following, forecast_ratings
from nba_shots_dag.shooters.forecast_record import Estimate, Record, publishable, risers
from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag_tests.careers import careers


@pytest.fixture(scope="module")
def forecasts():
    return forecast_ratings(careers())


def test_the_century_turns():
    assert [following(s) for s in ("2008-09", "1998-99")] == ["2009-10", "1999-00"]


def test_it_beats_last_season_and_lists_the_young_who_missed_games(forecasts):
    record, latest = Record.of(forecasts), forecasts[forecasts.season == "2013-14"]
    listed = risers(publishable(forecasts).query("season == '2013-14'"))
    assert record.beats_last_season
    assert record.surplus_of_lists().lower > 0
    assert record.share_in_range == pytest.approx(0.8, abs=0.06)
    better_half = latest[latest.forecast >= latest.forecast.median()]
    assert listed.rise.tolist() == better_half.rise.nlargest(15).tolist()
    assert listed.age.mean() < latest.age.mean() - 1
    assert listed.games.mean() < latest.games.mean() - 5


def test_a_forecast_knows_nothing_of_later_seasons(forecasts):
    rated, made = careers(), ["player_id", "forecast", "lower", "upper", "listed"]
    then = forecast_ratings(rated[rated.season <= "2011-12"])
    pd.testing.assert_frame_equal(then[made], forecasts[forecasts.season == "2011-12"][made])


def test_players_who_leave_or_play_little_are_scored_too():
    rated = careers(3)
    last = rated[(rated.season == "2012-13") & (rated.player_id >= 30)]
    found = forecast_ratings(pd.concat([rated[rated.season < "2012-13"], last]))
    scored = Record.of(found).rows.set_index("player_id").next_rating
    assert len(scored) == rated[rated.season == "2011-12"].qualifies.sum()
    expected = last.set_index("player_id")[RATING].reindex(scored.index, fill_value=0)
    assert scored.tolist() == pytest.approx(expected.tolist())


def test_a_short_season_is_no_slump(forecasts):
    rated = careers().astype({"games": float, "wins": float})
    rated.loc[rated.season == "2012-13", [RATING, "games", "wins"]] *= 0.75
    found = forecast_ratings(rated)
    for column in ("full_season_rating", "next_rating"):
        np.testing.assert_allclose(found[column], forecasts[column])
    np.testing.assert_allclose(found.forecast, forecasts.forecast, rtol=0.1, atol=0.2)


def test_the_ratings_unit_changes_only_the_forecasts_unit(forecasts):
    rated = careers()
    found = forecast_ratings(rated.assign(**{RATING: 10 * rated[RATING]}))
    figures = ["forecast", "lower", "upper"]
    np.testing.assert_allclose(found[figures], 10 * forecasts[figures], atol=1e-6)


def test_it_does_without_ages():
    assert Record.of(forecast_ratings(careers().assign(age=np.nan))).beats_last_season


@pytest.mark.parametrize(
    "seasons", [["2010-11"], ["2010-11", "2011-12"], ["2010-11", "2011-12", "2013-14"]]
)
def test_a_forecast_that_cannot_be_tested_is_withheld(seasons):
    rated = careers()
    assert publishable(forecast_ratings(rated[rated.season.isin(seasons)])).empty


def test_a_forecast_that_is_no_better_than_last_season_keeps_only_its_record():
    kept = publishable(forecast_ratings(careers(luck=False)))
    assert set(kept.season) == {"2011-12", "2012-13"}


def test_a_gain_by_chance_seldom_counts_even_if_a_players_luck_lasts():
    rng, ids = np.random.default_rng(0), pd.Series(np.tile(np.arange(100), 3))
    draws = (pd.Series(rng.standard_normal(100)[ids]) for _ in range(300))
    clear = [Estimate.of(terms.mean(), terms, ids).lower > 0 for terms in draws]
    assert 0.005 < np.mean(clear) < 0.05
