from nba_shots_dag.basketball.events import Event
from nba_shots_dag.sources.nba.play_by_play_names import name_other_players

NAMES = {1: "N. Vučević", 2: "G. Hill", 3: "J. Hill", 4: "M. Morris", 5: "P. George"}


def others(*lines):
    """The other player in each line of kind, player and description. Everybody has a later row."""
    log = [
        Event(0, 1, 0, kind, "assisted" if "AST" in words else None, 9, True, player, NAMES[player])
        ._replace(description=words)
        for kind, player, words in lines
    ]  # fmt: skip
    later = [Event(0, 2, 0, "rebound", None, 9, True, *player) for player in NAMES.items()]
    return [event.other_player_id for event in name_other_players(log + later)[: len(log)]]


def test_names_are_found_without_accents_and_with_longer_initials():
    assert others(
        ("shot", 5, "George Dunk (2 PTS) (Vucevic 1 AST)"),
        ("substitution", 5, "SUB: Marc Morris FOR George"),
    ) == [1, 4]


def test_namesakes_are_told_apart_by_who_is_on_the_floor():
    assert others(
        ("rebound", 2, "Hill REBOUND"),
        ("shot", 5, "George Dunk (2 PTS) (Hill 1 AST)"),
        ("substitution", 5, "SUB: Hill FOR George"),
    ) == [None, 2, 3]


def test_a_name_that_fits_two_players_or_none_is_left_open():
    assert others(
        ("substitution", 5, "SUB: Hill FOR George"),
        ("substitution", 4, "SUB: Stranger FOR Morris"),
    ) == [None, None]
