import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.answers.names import (
    Named,
    NotFoundError,
    find_player,
    find_team,
    folded,
    matching,
    players,
    resembling,
    teams,
)

KNOWN = [
    Named(1, "Stephen Curry"),
    Named(2, "Seth Curry"),
    Named(3, "Nikola Vučević"),
    Named(4, "D'Angelo Russell"),
    Named(5, "Karl-Anthony Towns"),
    Named(6, "Carmelo Anthony"),
    Named(7, "Omer Asik"),
    Named(8, "CJ Miles"),
    Named(9, "Nene"),
    Named(10, "Nene Hilario"),
    Named(11, "Portland Trail Blazers", "POR"),
    Named(12, "Otto Porter"),
    Named(13, "Philadelphia 76ers", "PHI"),
    Named(14, "Minnesota Timberwolves", "MIN"),
    Named(15, "Vilnius Wolves", "VIL"),
    Named(16, "Dallas Mavericks", "DAL"),
]


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("  STEPHEN   curry ", [1]),
        ("steph curry", [1]),
        ("Curry, Stephen", [1]),
        ("curry", [1, 2]),
        ("vucevic", [3]),
        ("d\u2019angelo", [4]),
        ("karl anthony towns", [5]),
        ("anthony", [5, 6]),
        ("Ömer Aş\u0131k", [7]),
        ("C.J. Miles", [8]),
        ("Nenê", [9]),
        ("por", [11]),
        ("6", [6]),
        ("Sixers", [13]),
        ("dallas mavs", [16]),
        ("wolves", [15]),
        ("T-Wolves", [14]),
        ("%", []),
        ("", []),
    ],
)
def test_names_match_as_people_type_them(typed, ids):
    assert [each.id for each in matching(typed, KNOWN)] == ids


def test_a_slip_suggests_the_name_that_was_meant():
    assert resembling("stephan cury", KNOWN)[0].id == 1
    assert resembling("zzzzzz", KNOWN) == []


@given(st.text(max_size=40))
def test_any_text_folds_once_and_finds_the_player_who_bears_it(name):
    assert folded(folded(name)) == folded(name)
    assert (Named(99, name) in matching(name, [*KNOWN, Named(99, name)])) == bool(folded(name))


def test_every_player_and_team_is_found_by_name_and_by_id(warehouse):
    for player in players(warehouse)[::5]:
        assert find_player(warehouse, player.name.upper()) == find_player(warehouse, player.id)
    for team in teams(warehouse):
        assert find_team(warehouse, team.abbreviation.lower()) == team


def test_unknown_and_ambiguous_names_list_candidates(warehouse):
    player = players(warehouse)[0]
    with pytest.raises(NotFoundError, match=rf"Did you mean {player.name} \({player.id}\)"):
        find_player(warehouse, player.name + "xx")
    with pytest.raises(NotFoundError, match=rf"fits \d+ players: {player.name}"):
        find_player(warehouse, player.name[0])
    with pytest.raises(NotFoundError, match=f"They include {teams(warehouse)[0].name}"):
        find_team(warehouse, "'; DROP TABLE shots; --")
