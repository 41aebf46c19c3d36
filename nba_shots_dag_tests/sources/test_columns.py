from pathlib import Path

import pandas as pd
import pytest

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.columns import (
    as_clock_seconds,
    as_flags,
    as_game_ids,
    as_ids,
    as_numbers,
    as_periods,
)

PATH = Path("table.csv")


def column(*cells):
    return pd.Series(cells, pd.RangeIndex(2, len(cells) + 2, name="line"), "string", name="X")


@pytest.mark.parametrize(
    ("convert", "cells", "values"),
    [
        (as_game_ids, ["0021500001", "21500001", "21500001.0"], ["0021500001"] * 3),
        (as_ids, ["1610612737.0", "0", "007"], [1610612737, 0, 7]),
        (as_numbers, ["1e2", "-0.5"], [100, -0.5]),
        (as_periods, ["4", "7.0"], [4, 7]),
        (as_flags, ["1", "0.0", "TRUE", "False"], [True, False, True, False]),
        (as_clock_seconds, ["12:00", "0:05", "00:31.9"], [720, 5, 31.9]),
        (as_clock_seconds, ["PT11M43.00S", "PT00M06.30S"], [703, 6.3]),
        (as_clock_seconds, ["11:43:00", "00:05:00"], [703, 5]),
        (as_clock_seconds, ["12:00:00 PM", "11:43:00 AM", "12:05:00 AM"], [720, 703, 5]),
        (as_clock_seconds, ["00:11:43", "00:05:00"], [703, 300]),
    ],
)
def test_cells_become_values(convert, cells, values):
    assert convert(PATH, column(*cells)).tolist() == values


@pytest.mark.parametrize(
    ("convert", "good", "bad"),
    [
        (as_ids, "1", "1.61061E+09"),
        (as_ids, "1", "2.5"),
        (as_ids, "1", "9" * 30),
        (as_game_ids, "1", "12345678901"),
        (as_numbers, "1", "inf"),
        (as_numbers, "1", "#DIV/0!"),
        (as_periods, "1", "0"),
        (as_flags, "1", "2"),
        (as_clock_seconds, "1:00", "12:01"),
        (as_clock_seconds, "1:00", "0.488"),
    ],
)
def test_a_bad_or_empty_cell_is_refused_by_line_and_value(convert, good, bad):
    with pytest.raises(InputError) as refusal:
        convert(PATH, column(good, bad))
    assert refusal.value.cause == f"X on line 3 holds {bad!r}"
    with pytest.raises(InputError, match="X on line 3 is empty"):
        convert(PATH, column(good, None))


@pytest.mark.parametrize("convert", [as_ids, as_numbers])
def test_optional_cells_may_be_empty_but_not_wrong(convert):
    assert convert(PATH, column("3", None), optional=True).isna().tolist() == [False, True]
    with pytest.raises(InputError, match="holds 'three'"):
        convert(PATH, column("three", None), optional=True)
