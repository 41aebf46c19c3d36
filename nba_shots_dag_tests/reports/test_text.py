import pandas as pd
import pytest

from nba_shots_dag.reports.text import MISSING, filled, short_names


def test_a_short_name_fits_one_player_only():
    short = {
        "Stephen Curry": "Stephen Curry",
        "Seth Curry": "Seth Curry",
        "Eddy Curry": "E. Curry",
        "Cy van Dam": "van Dam",
        "Nenê": "Nenê",
    }
    assert short_names(dict(enumerate(short))) == dict(enumerate(short.values()))


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_a_cell_with_a_missing_field_is_a_dash(missing):
    assert filled("{name}: {points:.1f}", {"name": "nan", "points": 2}) == "nan: 2.0"
    assert filled("{name}: {points:.1f}", {"name": "Al", "points": missing}) == MISSING
