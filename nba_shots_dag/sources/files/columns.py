"""Turn the text columns of `read_table` into values, or refuse them by line and value."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.errors import InputError

GAME_ID_LENGTH = 10
WHOLE = re.compile(r"([0-9]{1,15})(?:\.0*)?")
FLAGS = {
    **dict.fromkeys(["1", "1.0", "1.00", "true", "yes"], True),
    **dict.fromkeys(["0", "0.0", "0.00", "false", "no"], False),
}
POSITION_LETTERS = {
    **dict.fromkeys(["G", "PG", "SG", "GUARD"], "G"),
    **dict.fromkeys(["F", "SF", "PF", "FORWARD"], "F"),
    **dict.fromkeys(["C", "CENTER", "CENTRE"], "C"),
}
CLOCK = re.compile(r"(?:0?0:)?([0-9]{1,2}):([0-5]?[0-9](?:\.[0-9]+)?)")
ISO_CLOCK = re.compile(r"PT([0-9]{1,2})M([0-5]?[0-9](?:\.[0-9]+)?)S")
TIME_OF_DAY = re.compile(r"([0-9]{1,2}):([0-5][0-9])(?::00)? ?([AP]M)?")


def refuse_cells(
    path: Path, column: pd.Series, wrong: pd.Series | np.ndarray, expected: str
) -> None:
    """Raise for the first cell of `column` that is marked `wrong`, if there is one."""
    if not wrong.any():
        return
    place, value = next(column[wrong].items())
    found = "is empty" if pd.isna(value) else f"holds {str(value)[:40]!r}"
    cause = f"{column.name} on {column.index.name} {place} {found}"
    raise InputError(path, cause, f"Put {expected} there")


def as_numbers(path: Path, column: pd.Series, *, optional: bool = False) -> pd.Series:
    """Finite floats; NaN for empty cells if they are `optional`. 32.6% is 0.326."""
    codes, distinct = column.array.factorize()
    figures = [text.replace("%", "e-2") for text in distinct.to_numpy()]
    numbers = np.append(pd.to_numeric(figures, errors="coerce"), np.nan)[codes]
    wrong = ~np.isfinite(numbers) & ((codes >= 0) | (not optional))
    refuse_cells(path, column, wrong, "a plain number such as 1234.5")
    return pd.Series(numbers, column.index, name=column.name)


def as_ids(path: Path, column: pd.Series, *, optional: bool = False) -> pd.Series:
    """Whole numbers from 0 up, even if they gained a ".0"; nullable if they are `optional`.

    "1.61061E+09" is refused: a spreadsheet that wrote that has dropped the last digits.
    """
    codes, distinct = column.array.factorize()
    wholes = [int(whole[1]) if whole else -1 for whole in map(WHOLE.fullmatch, distinct.to_numpy())]
    ids = np.array([*wholes, -1])[codes]  # An empty cell's code is -1.
    is_empty = codes < 0
    refuse_cells(
        path, column, (ids < 0) & ~(is_empty & optional), "a whole number with all its digits"
    )
    values = pd.arrays.IntegerArray(ids, is_empty) if optional else ids
    return pd.Series(values, column.index, name=column.name, copy=False)


def as_game_ids(path: Path, column: pd.Series) -> pd.Series:
    """Ten-character game ids, with their leading zeros put back."""
    numbers = as_ids(path, column).to_numpy()
    refuse_cells(path, column, numbers >= 10**GAME_ID_LENGTH, "a game id like 0021500001")
    codes, distinct = pd.factorize(numbers)
    game_ids = pd.array([str(number).zfill(GAME_ID_LENGTH) for number in distinct], "str")
    return pd.Series(game_ids.take(codes), column.index, name=column.name)


def as_whole_numbers(path: Path, column: pd.Series, lowest: int, highest: int) -> pd.Series:
    """Integers from `lowest` to `highest`."""
    numbers = as_numbers(path, column).to_numpy()
    wrong = (numbers % 1 != 0) | (numbers < lowest) | (numbers > highest)
    refuse_cells(path, column, wrong, f"a whole number from {lowest} to {highest}")
    return pd.Series(numbers.astype(np.int64), column.index, name=column.name)


def as_periods(path: Path, column: pd.Series) -> pd.Series:
    """Quarters 1 to 4, and overtimes from 5 on."""
    return as_whole_numbers(path, column, 1, 20)


def as_flags(path: Path, column: pd.Series, *, optional: bool = False) -> pd.Series:
    """Booleans from 1 and 0, or a spreadsheet's words for them; nullable if they are `optional`."""
    codes, distinct = column.factorize()
    known = pd.array([FLAGS.get(str(cell).lower()) for cell in distinct], "boolean")
    flags = pd.Series(known.take(codes, allow_fill=True), column.index, name=column.name)
    refuse_cells(path, column, flags.isna() & ((codes >= 0) | (not optional)), "1 or 0")
    return flags if optional else flags.astype(bool)


def as_positions(path: Path, column: pd.Series) -> pd.Series:
    """Listed positions as "G", "F-C" and the like, from letters or English words."""
    broad = column.dropna().str.upper().str.replace("(POINT|SHOOTING|SMALL|POWER) ", "", regex=True)
    words = broad.str.strip().str.split(r"[\s/,–-]+", regex=True)
    unknown = words.map(lambda parts: not set(parts) <= set(POSITION_LETTERS)).astype(bool)
    refuse_cells(path, column.dropna(), unknown, "G, F, C or a pair such as G-F")
    letters = words.map(lambda parts: "-".join(dict.fromkeys(POSITION_LETTERS[p] for p in parts)))
    return letters.astype("string").reindex(column.index)


def as_clock_seconds(path: Path, column: pd.Series) -> pd.Series:
    """Seconds left in the period, from "11:43", "PT11M43.00S" or a spreadsheet's time of day."""
    codes, distinct = column.array.factorize()
    texts = [text.upper() for text in distinct.to_numpy()]
    # Spreadsheets take 11:43 for a time of day, and write "11:43:00" or "11:43:00 AM".
    times = list(filter(None, map(TIME_OF_DAY.fullmatch, texts)))
    if len(times) == len(texts):
        left = [
            (0 if t[1] == "12" and t[3] == "AM" else 60 * int(t[1])) + float(t[2]) for t in times
        ]
    else:
        clocks = (CLOCK.fullmatch(text) or ISO_CLOCK.fullmatch(text) for text in texts)
        left = [60 * int(c[1]) + float(c[2]) if c else np.inf for c in clocks]
    seconds = np.array([*left, np.inf])[codes]
    refuse_cells(path, column, seconds > NBA.period_s, "the time left in the period, like 11:43")
    return pd.Series(seconds, column.index, name=column.name)
