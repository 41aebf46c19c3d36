import pytest

from nba_shots_dag.answers.likeness import likeness
from nba_shots_dag.answers.plays import match_warnings


def play(x_ft=20.0, y_ft=0.0, **changes):
    usual = {"points": 2, "closest_defender_ft": 4.0, "dribbles": 0, "p_make": 0.4}
    return {"x_ft": x_ft, "y_ft": y_ft, "shot_distance_ft": abs(x_ft + 1j * y_ft)} | usual | changes


@pytest.mark.parametrize(
    ("other", "remoteness", "words"),
    [
        (play(19, dribbles=None), 0.2, "Close match"),
        (play(), 0.5, "Fair match: the players stand or move differently"),
        (play(), 0.9, "Poor match: the players stand or move differently"),
        (play(24, points=3), 0.2, "Fair match: 4 ft further out, a three"),
        (play(0, 20, dribbles=3), 0.2, "Fair match: from another angle, off the dribble"),
        (play(8), 0.2, "Poor match: 12 ft closer in"),
        (
            play(closest_defender_ft=9, p_make=0.55),
            0.2,
            "Fair match: 5 ft more room, a better look",
        ),
    ],
)
def test_a_match_is_graded_and_its_differences_are_named(other, remoteness, words):
    assert likeness(other, play(), remoteness) == (words[: words.index(" ")].lower(), words)


def test_the_other_wing_is_the_same_spot():
    assert likeness(play(14, -14), play(14, 14), 0.2).match == "close"


def test_a_list_of_poor_matches_says_so():
    def warnings(*matches):
        return " ".join(match_warnings(list(matches)))

    assert warnings("poor", "poor").startswith("Nothing is close")
    assert "2 of these 3 are poor" in warnings("close", "poor", "poor")
    assert warnings("fair", "poor") == ""
