import re
from types import SimpleNamespace

import numpy as np
import pytest

from nba_shots_dag.reports.releases import release_panel, write_release_report
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.doubts import FROZEN
from nba_shots_dag.shots.release_checks import release_checks
from nba_shots_dag.shots.release_traces import release_traces
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game


@pytest.fixture(scope="module")
def game(small_league):
    game_id, path = next(iter(small_league.files.items()))
    tracking = read_game(path)
    return tracking, correct_shots(tracking, LabelSource(small_league.folder).attempts(game_id))


def page_of(shots, tracking, path, *, simulated):
    traces = release_traces(shots, lambda _: tracking)
    write_release_report(path, shots, release_checks(shots), traces, simulated=simulated)
    return path.read_text()


def points_of(path):
    return dict(tuple(map(float, point.split())) for point in re.split("[ML]", path)[1:])


def test_each_panel_has_the_ball_at_the_shooter_at_time_zero(game):
    tracking, shots = game
    for shot in release_traces(shots, lambda _: tracking)[:7].itertuples():
        lines = release_panel(shot)["lines"]
        assert points_of(lines["to_shooter_ft"])[0] < 3
        assert 6 < points_of(lines["height_ft"])[0] < 11


def test_a_line_breaks_where_the_ball_is_lost():
    traces = {
        "height_ft": [1, 2, np.nan, 4],
        "to_shooter_ft": [np.nan] * 4,
        "to_basket_ft": [0] * 4,
    }
    lines = release_panel(SimpleNamespace(time_s=range(4), action_type=None, **traces))["lines"]
    assert lines["height_ft"] == "M0.00 1.00L1.00 2.00M3.00 4.00"
    assert lines["to_shooter_ft"] == ""


def test_the_page_has_its_plots_and_doubts_and_says_that_it_is_simulated(game, tmp_path):
    tracking, shots = game
    few = shots[shots["status"] == "ok"][:4].assign(doubts=[[], [FROZEN], [], []])
    page = page_of(few.assign(action_type="<b>"), tracking, tmp_path / "page.html", simulated=True)
    assert page.count("<figure>") == page.count("&lt;b&gt;, m") == 3 + 3 + 1
    assert page.count(FROZEN) == 2
    assert "Simulated data" in page
    assert "FAILED" not in page


def test_with_no_release_found_the_page_shows_the_failed_check(game, tmp_path):
    tracking, shots = game
    lost = shots.assign(status="no flight from the shooter")
    page = page_of(lost, tracking, tmp_path / "page.html", simulated=False)
    assert "FAILED" in page
    assert "<figure>" not in page
