import pytest

from nba_shots_dag.possessions.actions import read_half_court
from nba_shots_dag.reports.possession_strip import possession_strip
from nba_shots_dag_tests.possessions.half_court_scenes import PLAYS, scene


def strip_of(kind, possession_id=1, **view):
    tracking, tie, touches = scene(*PLAYS[kind][:2], **view)
    return possession_strip(tracking, read_half_court(tracking, tie, touches), possession_id)


@pytest.mark.parametrize(
    ("kind", "caption"),
    [
        ("ball_screen", "No2 screens for No1 (over)"),
        ("hand_off", "No2 hands off to No1"),
        ("post_up", "No1 posts up No11"),
    ],
)
def test_an_action_has_one_panel_that_names_its_players(kind, caption):
    figure = strip_of(kind, side=1)
    titles = [ax.get_title(loc="left").split("\n") for ax in figure.axes]
    assert [line for _, *lines in titles for line in lines] == [caption]
    clocks = [clock for clock, *_ in titles]
    assert clocks == sorted(set(clocks), reverse=True)
    assert figure.get_suptitle().startswith("AWY attack HOM, period 1")


def test_an_untracked_possession_is_refused():
    with pytest.raises(ValueError, match="Possession 7 has no tracked play"):
        strip_of("drive", possession_id=7)
