import numpy as np
import pandas as pd

from nba_shots_dag.reports.fluid_chart import Axis, Chart
from nba_shots_dag.reports.shooter_report import SeasonReport, reversals
from nba_shots_dag.reports.shooter_trends import write_trends_report
from nba_shots_dag.shooters.forecast import forecast_ratings
from nba_shots_dag.shooters.forecast_record import publishable, risers
from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.shooters.trends import SeasonResults, Trends
from nba_shots_dag_tests.careers import careers


def trends_page(rated, path):
    nothing, forecasts = pd.DataFrame(), publishable(forecast_ratings(rated))
    latest = SeasonResults("2013-14", rated.query("season == '2013-14'"), *[nothing] * 3)
    trends = Trends(pd.DataFrame(columns=["term", "model"]), nothing)
    write_trends_report(path, [latest], trends, forecasts, simulated=True)
    return path.read_text(), forecasts


def test_a_chart_puts_each_value_where_its_axis_says():
    chart = Chart(Axis.around([-10, 10]), Axis.around([0, 40], upward=True))
    chart.dots("blue", [0, 10], [40, 20])
    assert chart.paths == [("dot blue", "M50 4.5h0M95.5 50h0")]
    assert list(chart.x.labels.values()) == ["−10", "−5", "0", "5", "10"]


def test_the_list_opens_with_the_largest_forecast_rise(tmp_path):
    page, forecasts = trends_page(careers(), tmp_path / "page.html")
    first = risers(forecasts.query("season == '2013-14'")).iloc[0]
    row = page.split("Who is forecast to rise in 2014-15")[1].split("<tr>")[2]
    assert f"&lt;b&gt;{first.player_id}&lt;/b&gt;" in row
    assert f"{first.forecast:.1f}" in row


def test_a_forecast_that_does_not_beat_last_season_gives_no_list(tmp_path):
    page, _ = trends_page(careers(luck=False), tmp_path / "page.html")
    assert "did not clearly beat" in page
    assert "forecast to rise" not in page
    assert "The past lists" not in page


def test_an_effect_against_its_correlation_is_explained_by_what_goes_with_it():
    usage, blocks, own = np.random.default_rng(0).standard_normal((3, 300))
    players = pd.DataFrame({"usage": usage, "drives": 0.8 * usage + 0.6 * own, "blocks": blocks})
    means = pd.Series({"usage": 6.0, "drives": -2.0, "blocks": -2.0})
    coefficients = pd.DataFrame({"mean": means, "lower": means - 1, "upper": means + 1})
    coefficients = coefficients.reset_index(names="term").assign(tau=np.nan)
    players[RATING], nothing = players @ means, pd.DataFrame()
    report = SeasonReport("", ShooterSettings(), players, nothing, coefficients, *[nothing] * 3)
    [found] = reversals(report)
    assert (found["metric"], found["companions"]) == ("drives", ["higher usage"])
    assert found["correlation"] > 0 > found["effect"]
