"""One table of the open format, whose columns are checked as they are asked for."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files import columns
from nba_shots_dag.sources.files.parquet import read_parquet
from nba_shots_dag.sources.files.read_table import read_table
from nba_shots_dag.sources.tables.statement import SEE_THE_MANUAL, Statement

_MOST_ID, _LAST_MS = 2**31 - 1, 1e14
_ROUNDED_STAMP = re.compile(r"[1-9](?:\.[0-9]{1,5})?[eE]\+1[0-9]")
_BROKEN_NUMBER = re.compile(r"[+-]?[0-9]*\.[0-9]+(?:[eE][+-]?[0-9]+)?|[0-9][eE]\+[0-9]+|-[0-9]+")


def number_for(written: int | str, stated: Statement) -> int:
    """The id in our tables. Text, 0 or a huge number gets one that its league's games agree on."""
    whole = columns.WHOLE.fullmatch(text := unicodedata.normalize("NFC", str(written).strip()))
    if whole and 0 < int(whole[1]) <= _MOST_ID:
        return int(whole[1])
    key = f"{stated.league.name}\n{int(whole[1]) if whole else text}"
    return 1 + int.from_bytes(hashlib.sha256(key.encode()).digest()) % _MOST_ID


class Table:
    """A column that is not required may be absent, or have empty cells."""

    def __init__(
        self, path: Path, stated: Statement, required: Sequence[str], optional: Sequence[str]
    ) -> None:
        known, is_parquet = [*required, *optional], path.suffix.lower() == ".parquet"
        cells = (
            read_parquet(path, known) if is_parquet else read_table(path, (), known, others=False)
        )
        if lacking := [name for name in required if name not in cells]:
            cause = f"it has no column {', '.join(lacking)}"
            raise InputError(path, cause, f"Add or rename it; {SEE_THE_MANUAL}")
        if cells.empty:
            raise InputError(path, "it has a header but no rows", "Write the table again")
        self.path, self.stated, self.cells, self._required = path, stated, cells, required

    def __contains__(self, name: str) -> bool:
        return name in self.cells

    def refuse(self, name: str, wrong: pd.Series | np.ndarray, expected: str) -> None:
        columns.refuse_cells(self.path, self._column(name), wrong, expected)

    def text(self, name: str) -> pd.Series:
        codes, distinct = self._column(name).factorize()
        text = pd.array(distinct.astype("string")).take(codes, allow_fill=True)
        return pd.Series(text, self.cells.index, name=name)

    def one_of(self, name: str, choices: Collection[str]) -> pd.Series:
        words = self.text(name).str.lower().str.replace("[ -]", "_", regex=True)
        wrong = ~words.isin(choices) & (words.notna() | (name in self._required))
        self.refuse(name, wrong, f"one of {', '.join(choices)}")
        return words

    def numbers(self, name: str, *, may_be_empty: bool = False) -> pd.Series:
        optional = may_be_empty or name not in self._required
        if not pd.api.types.is_float_dtype(column := self._column(name)):
            return columns.as_numbers(self.path, self.text(name), optional=optional)
        self.refuse(name, np.isinf(column) | (column.isna() & (not optional)), "a number")
        return column.astype(float)

    def between(self, name: str, least: float, most: float, expected: str) -> pd.Series:
        numbers = self.numbers(name)
        self.refuse(name, (numbers < least) | (numbers > most), expected)
        return numbers

    def wholes(self, name: str, least: int, most: int) -> pd.Series:
        expected = f"a whole number from {least} to {most}"
        numbers = self.between(name, least, most, expected)
        self.refuse(name, numbers % 1 > 0, expected)
        return numbers.astype("Int64")

    def stamps(self, name: str) -> pd.Series:
        """A spreadsheet rounds them all, like 1.44599E+12. R writes only the round ones so."""
        expected, column = "a time in milliseconds with all its digits", self._column(name)
        if all(_ROUNDED_STAMP.fullmatch(str(cell)) for cell in column.dropna()):
            self.refuse(name, column.notna(), expected)
        return self.between(name, 0, _LAST_MS, expected)

    def flags(self, name: str) -> pd.Series:
        optional = name not in self._required
        return columns.as_flags(self.path, self._column(name), optional=optional).astype("boolean")

    def ids(self, name: str, *, but: pd.Series | None = None) -> pd.Series:
        """Of players or teams. The cells of the rows in `but` don't count."""
        column = self._column(name) if but is None else self._column(name).mask(but)
        codes, distinct = column.factorize()
        # A spreadsheet that wrote 1.61061E+09 has dropped digits, so that is no id in text either.
        broken = [
            bool(_BROKEN_NUMBER.fullmatch(cell)) and not columns.WHOLE.fullmatch(cell)
            for cell in map(str, distinct)
        ]
        is_needed = but is None and name in self._required
        self.refuse(name, np.array([*broken, is_needed])[codes], "an id with all its digits")
        numbers = pd.array([number_for(cell, self.stated) for cell in distinct], "Int64")
        return pd.Series(numbers.take(codes, allow_fill=True), self.cells.index)

    def _column(self, name: str) -> pd.Series:
        if name in self.cells:
            return self.cells[name]
        return pd.Series(np.nan, self.cells.index, name=name)
