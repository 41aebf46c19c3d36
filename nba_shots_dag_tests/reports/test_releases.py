import pytest

from nba_shots_dag.reports.releases import release_figure, write_release_report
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


def test_each_panel_has_the_ball_at_the_shooter_at_time_zero(game):
    tracking, shots = game
    figure = release_figure(
        release_traces(shots, lambda _: tracking)[:7].assign(action_type=r"$\oops$")
    )
    panels = [axes for axes in figure.axes if axes.get_visible()]
    assert len(panels) == 7
    for axes in panels:
        at_release = {line.get_label(): dict(line.get_xydata())[0] for line in axes.lines[2:]}
        assert at_release["Ball to shooter"] < 3
        assert 6 < at_release["Ball's height"] < 11
        assert axes.get_title("left").startswith(r"$\oops$")


def test_the_page_has_its_plots_and_doubts_and_says_that_it_is_simulated(game, tmp_path):
    tracking, shots = game
    few = shots[shots["status"] == "ok"][:4].assign(doubts=[[], [FROZEN], [], []])
    page = page_of(few, tracking, tmp_path / "page.html", simulated=True)
    assert page.count("<figure>") == 3
    assert page.count(FROZEN) == 2
    assert "Simulated data" in page
    assert "FAILED" not in page


def test_with_no_release_found_the_page_shows_the_failed_check(game, tmp_path):
    tracking, shots = game
    lost = shots.assign(status="no flight from the shooter")
    page = page_of(lost, tracking, tmp_path / "page.html", simulated=False)
    assert "FAILED" in page
    assert "<figure>" not in page
