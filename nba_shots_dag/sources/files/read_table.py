"""The one reader of tables: CSV as people save it, and JSON as stats.nba.com returns it."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, compress, count, islice
from pathlib import Path
from sys import intern
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit
from pandas.api.extensions import ExtensionArray

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.archive import unpack_start
from nba_shots_dag.sources.files.cells import plain_spellings
from nba_shots_dag.sources.files.json_tables import tables_in

# A season's play-by-play has about 100 MB, 600,000 rows and 20 million cells.
MAX_TABLE_BYTES = 256 * 2**20
MAX_ROWS = 2_000_000
MAX_CELLS = 50_000_000
MAX_COLUMNS = 500
START_BYTES = 2**15
ENCODINGS = ["utf-8", "cp1252", "latin-1"]  # The last takes any bytes, so nothing is guessed.
SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 30
CONVINCING_NAMES = 5  # No title holds this many of the wanted column names.
SYMBOLS = {"+/-": "PLUS MINUS", "±": "PLUS MINUS", "%": "PCT", "+": "PLUS"}
JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[]{[])')
EXPORT_AGAIN = "Download or export the file again"


@dataclass(frozen=True)
class _Grid:
    header: list[str]
    rows: dict[int, list[Any]]  # By line or by row, as `counted_in` says.
    counted_in: str
    separator: str = ","
    parameters: dict[str, Any] = field(default_factory=dict)


def read_table(
    path: Path, required: Sequence[str] = (), optional: Sequence[str] = (), *, others: bool = True
) -> pd.DataFrame:
    """Read a table as text cells under upper-case names, with empty cells missing.

    `required` and `optional` columns are found whatever their case, spacing and punctuation, and
    `others` says whether the rest are wanted too. The index holds each row's line (CSV) or number
    (JSON), which `files.columns` quotes when it refuses a value. `attrs["parameters"]` holds
    the request behind a JSON response.
    """
    known, text = [*required, *optional], _read_text(path)
    is_json = JSON_START.match(text) or path.suffix.lower() == ".json"
    grid = (_json_grid if is_json else _csv_grid)(path, text, known)
    _require_at_most(path, len(grid.header), MAX_COLUMNS, "columns")
    names = _column_names(grid.header, known)
    require_columns(path, names, required)
    table = _to_frame(path, grid, [name if others or name in known else "" for name in names])
    if grid.parameters:
        table.attrs["parameters"] = grid.parameters
    return table


def start_of(path: Path) -> str:
    """Enough of a file's text to tell what it holds."""
    return as_text(unpack_start(path, START_BYTES)[:START_BYTES])


def as_text(content: bytes | bytearray) -> str:
    """Whatever its byte-order mark says, or else UTF-8, or else what Excel writes on Windows."""
    return UnicodeDammit(bytes(content), user_encodings=ENCODINGS).unicode_markup or ""


@lru_cache(MAX_COLUMNS)
def letters(name: str) -> str:
    """What is left of a column's name without its case, spacing and punctuation."""
    return "".join(_words(name))


def require_columns(path: Path, names: Sequence[str], required: Sequence[str]) -> None:
    """Refuse a table whose column `names` lack any that is `required`."""
    if missing := [name for name in required if name not in names]:
        found = ", ".join(name[:30] for name in names[:6] if name) or "no name"
        raise InputError(
            path,
            f"it has no column {', '.join(missing)} (it starts with {found})",
            "Check that this is the right table, with the NBA's column names in its header",
        )


def _require_at_most(path: Path, found: int, limit: int, what: str) -> None:
    if found > limit:
        cause = f"it has {found:,} {what}, and the limit is {limit:,}"
        raise InputError(path, cause, "Keep one record on each row, and one season to a file")


def _read_text(path: Path) -> str:
    content = unpack_start(path, MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        cause = f"it is larger than the limit of {MAX_TABLE_BYTES // 2**20} MB for a table"
        raise InputError(path, cause, "Split it, for example into one file a season")
    text = as_text(content)
    if not text.strip():
        raise InputError(path, "it is empty", EXPORT_AGAIN)
    _require_at_most(path, sum(map(text.count, SEPARATORS)), MAX_CELLS, "cells")
    return text


def _words(name: str) -> list[str]:
    for symbol, words in SYMBOLS.items():
        name = name.replace(symbol, f" {words} ")
    return re.findall(r"[^\W_]+", name.upper())


def _column_names(header: Sequence[str], known: Sequence[str]) -> list[str]:
    """A known name may come twice, if its cells agree. Any other is numbered: FG, FG_2."""
    spelling, names = {letters(name): name for name in known}, []
    for written in header:
        plain = "_".join(_words(written)) or written.strip()
        numbered = chain([plain], (f"{plain}_{number}" for number in count(2)))
        free = next(name for name in numbered if not name or name not in names)
        names.append(spelling.get(letters(written), free))
    return names


def _count_known(header: Sequence[str], known: Sequence[str]) -> int:
    return len(set(map(letters, header[:MAX_COLUMNS])) & set(map(letters, known)))


def _csv_grid(path: Path, text: str, known: Sequence[str]) -> _Grid:
    _require_at_most(path, max(map(text.count, "\r\n")), MAX_ROWS, "lines")
    title_lines, separator = _find_header(islice(_lines(text), HEADER_SEARCH_LINES), known)
    lines = islice(_lines(text), title_lines, None)
    # Without `strict`, a quote that is never closed would swallow the rest of the file.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows, last_line = {}, title_lines + 1
    try:
        header = next(reader)
        for row in reader:
            last_line = title_lines + reader.line_num
            # Exports that were pasted together repeat their header.
            if row != header and "".join(row).strip():
                rows[last_line] = list(map(intern, row))
    except csv.Error as error:
        cause = f"it is not valid CSV after line {last_line} ({error})"
        raise InputError(path, cause, "Mend the quotes there, or export it again") from error
    while header and not header[-1].strip():
        header.pop()
    return _Grid(header, rows, "line", separator)


def _lines(text: str) -> Iterator[str]:
    """One at a time: a `StringIO` would copy a season's chart at four bytes a character."""
    return (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def _find_header(lines: Iterable[str], known: Sequence[str]) -> tuple[int, str]:
    """How many lines stand above the header, and the separator that splits it."""
    best, best_score = (0, ","), (0, 0)
    for number, line in enumerate(lines):
        for separator in (mark for mark in SEPARATORS if mark in line):
            cells = line.split(separator, MAX_COLUMNS)[:MAX_COLUMNS]
            names = [cell[:100] for cell in cells if re.search("[A-Za-z]", cell)]
            score = (_count_known(names, known), len(names))
            if score > best_score:
                best, best_score = (number, separator), score
        if best_score[0] >= CONVINCING_NAMES:
            break
    return best


def _json_grid(path: Path, text: str, known: Sequence[str]) -> _Grid:
    _require_at_most(path, sum(map(text.count, "[{")), MAX_ROWS, "lists and objects")
    try:
        response = json.loads(text)
        tables = list(tables_in(response))
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"it is not valid JSON ({error})", EXPORT_AGAIN) from error
    if not tables:
        cause = "it holds no table (neither resultSets, game.actions nor a list of rows)"
        raise InputError(path, cause, "Save the response of stats.nba.com as it came")
    header, rows = max(tables, key=lambda table: _count_known(table[0], known))
    # Writing a cell takes a character at least, so memory stays in proportion to the file.
    if len(header) * len(rows) > min(len(text), MAX_CELLS):
        cause = f"most of its {len(rows):,} rows lack most of its {len(header):,} columns"
        raise InputError(path, cause, "Check that it is one table, with one record on each row")
    cells = {
        number: list(map(row.get, header)) if isinstance(row, dict) else row
        for number, row in enumerate(rows, start=1)
        if row
    }
    match response:
        case {"parameters": dict(parameters)}:
            return _Grid(header, cells, "row", parameters=parameters)
    return _Grid(header, cells, "row")


def _to_frame(path: Path, grid: _Grid, names: list[str]) -> pd.DataFrame:
    width = len(names)
    for number, row in grid.rows.items():
        if len(row) != width and (len(row) < width or "".join(map(str, row[width:])).strip()):
            raise InputError(
                path,
                f"{grid.counted_in} {number} has {len(row)} cells where the header has {width}",
                f"Mend or delete that row. If the file was cut short, {EXPORT_AGAIN.lower()}",
            )
    # A table repeats itself so much that it pays to tidy each distinct cell once.
    cells = chain.from_iterable(compress(row, names) for row in grid.rows.values())
    kept = [name for name in names if name]
    distinct: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(distinct.__getitem__, map(str, cells)), np.int32)
    plain = pd.array(plain_spellings(path, list(distinct), grid.separator), dtype="string")
    columns: dict[str, ExtensionArray] = {}
    for place, name in enumerate(kept):
        column = plain.take(codes[place :: len(kept)])
        if columns.setdefault(name, column) is not column and not columns[name].equals(column):
            cause = f"it has two different columns named {name}"
            raise InputError(path, cause, "Delete or rename one of them")
    return pd.DataFrame(
        columns, pd.Index(np.fromiter(grid.rows, np.int64), name=grid.counted_in), copy=False
    )
