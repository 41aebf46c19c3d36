"""The filters as users give them, before any warehouse is asked."""

import shlex
from urllib.parse import parse_qsl

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.answers import filters as declared
from nba_shots_dag.answers.filters import FILTERS, Filters
from nba_shots_dag.basketball.zones import ZONES
from nba_shots_dag.cli.filters import with_filters
from nba_shots_dag.errors import SettingsError
from nba_shots_dag.warehouse.tables import actions


def values_of(each):
    by_kind = {"flag": st.booleans(), "number": st.integers(1, 999), "date": st.dates()}
    one = st.sampled_from(list(each.choices)) if each.choices else by_kind.get(each.kind, st.text())
    return st.lists(one, max_size=3) if each.many else one


ANY_FILTERS = st.fixed_dictionaries(
    {}, optional={name: values_of(each) for name, each in FILTERS.items() if name != "to_date"}
).map(lambda chosen: Filters(**chosen))


@with_filters()
def remember(filters: Filters) -> None:
    remember.filters = filters


APP = typer.Typer()
APP.command()(remember)
COMMAND = typer.main.get_command(APP)


@given(ANY_FILTERS)
def test_an_address_and_a_command_give_back_the_same_filters(filters):
    assert Filters.from_query(parse_qsl(filters.query)) == filters
    COMMAND.main(shlex.split(filters.command)[2:], standalone_mode=False)
    assert remember.filters == filters


def test_the_choices_are_those_that_the_tables_hold():
    assert tuple(declared.ACTIONS) == actions.KINDS
    assert tuple(declared.COVERAGES) == actions.COVERAGES
    assert set(declared.ZONES) == {*ZONES, "in the paint", "unknown"}


def test_a_form_may_leave_blanks_and_spell_choices_freely():
    query = [("team", " "), ("style", "Pull-up"), ("zone", "corner_three"), ("page", "2")]
    assert Filters.from_query(query) == Filters(style="pull_up", zone="corner three")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"points": 4}, 'points is "4"; give one of: 2, 3'),
        ({"last": 0}, "a whole number from 1"),
        ({"last": "9" * 5000}, "a whole number from 1"),
        ({"from_date": "01/02/2016"}, "a date such as 2016-01-22"),
        ({"from_date": "2016-02-01", "to_date": "2016-01-01"}, "swap them"),
        ({"clutch": "maybe"}, "one of: 1, true, 0, false"),
        ({"team": ["TOR", "MIA"]}, "given 2 times"),
    ],
)
def test_a_bad_value_is_refused_with_what_to_give(given, message):
    with pytest.raises(SettingsError, match=message):
        Filters(**given)
