"""The one reader of tables: CSV as people save it, and JSON as stats.nba.com returns it."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from sys import intern
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.cells import plain_spellings

TABLE_SUFFIXES = (".csv", ".json")
MAX_TABLE_BYTES = 256 * 2**20  # A season's shot chart is about 40 MB.
MAX_COLUMNS = 500
SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 30
CONVINCING_NAMES = 5  # No title holds this many of the wanted column names.
EXPORT_AGAIN = "Download or export the file again"


@dataclass(frozen=True)
class _Grid:
    header: list[str]
    rows: dict[int, list[str]]  # By line or by row, as `counted_in` says.
    counted_in: str
    separator: str = ","
    parameters: dict[str, Any] = field(default_factory=dict)


def table_files(folder: Path) -> list[Path]:
    """The tables in `folder`, without hidden files and the lock files of spreadsheets."""
    return sorted(
        path
        for path in folder.glob("*")
        if path.suffix.lower() in TABLE_SUFFIXES and not path.name.startswith((".", "~$"))
    )


def read_table(
    path: Path, required: Sequence[str] = (), optional: Sequence[str] = ()
) -> pd.DataFrame:
    """Read a table as text cells under upper-case names, with empty cells missing.

    `required` and `optional` columns are found whatever their case, spacing and punctuation. The
    index holds each row's line (CSV) or number (JSON), which `sources.columns` quotes when it
    refuses a value. `attrs["parameters"]` holds the request behind a JSON response.
    """
    known = [*required, *optional]
    read_grid = _json_grid if path.suffix.lower() == ".json" else _csv_grid
    grid = read_grid(path, _read_text(path), known)
    _require_narrow(path, grid.header)
    spelling = {_letters(name): name for name in known}
    names = [spelling.get(_letters(name), "_".join(_words(name))) for name in grid.header]
    require_columns(path, names, required)
    table = _to_frame(path, grid, names)
    if grid.parameters:
        table.attrs["parameters"] = grid.parameters
    return table


def require_columns(path: Path, names: Sequence[str], required: Sequence[str]) -> None:
    """Refuse a table whose column `names` lack any that is `required`."""
    if missing := [name for name in required if name not in names]:
        found = ", ".join(name[:30] for name in names[:6] if name) or "no name"
        raise InputError(
            path,
            f"it has no column {', '.join(missing)} (it starts with {found})",
            "Check that this is the right table, with the NBA's column names in its header",
        )


def _require_narrow(path: Path, header: Sequence[str]) -> None:
    if len(header) > MAX_COLUMNS:
        cause = f"it has {len(header):,} columns, and the limit is {MAX_COLUMNS}"
        raise InputError(path, cause, "Check that it is a table with one record on each row")


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            cause = f"it is larger than the limit of {MAX_TABLE_BYTES // 2**20} MB for a table"
            raise InputError(path, cause, "Split it, for example into one file a season")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        cause = f"it cannot be read ({error.strerror})"
        raise InputError(path, cause, "Check that it is a file that you may read") from error
    except UnicodeDecodeError as error:
        cause = "it is not UTF-8 text"
        raise InputError(path, cause, 'Save it as UTF-8 ("CSV UTF-8" in Excel)') from error
    if not text.strip():
        raise InputError(path, "it is empty", EXPORT_AGAIN)
    return text


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.upper())


def _letters(name: str) -> str:
    return "".join(_words(name))


def _count_known(header: Sequence[str], known: Sequence[str]) -> int:
    return len(set(map(_letters, header[:MAX_COLUMNS])) & set(map(_letters, known)))


def _csv_grid(path: Path, text: str, known: Sequence[str]) -> _Grid:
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
    return (line[0] for line in re.finditer(r".*\n|.+", text))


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
    try:
        response = json.loads(text)
        tables = _tables_in(path, response)
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"it is not valid JSON ({error})", EXPORT_AGAIN) from error
    if not tables:
        cause = "it holds no table (neither resultSets, game.actions nor a list of rows)"
        raise InputError(path, cause, "Save the response of stats.nba.com as it came")
    header, rows = max(tables, key=lambda table: _count_known(table[0], known))
    cells = {number: list(map(str, row)) for number, row in enumerate(rows, start=1)}
    match response:
        case {"parameters": dict(parameters)}:
            return _Grid(header, cells, "row", parameters=parameters)
    return _Grid(header, cells, "row")


def _tables_in(path: Path, node: Any) -> list[tuple[list[str], list[list[Any]]]]:
    """The header and rows of every table in a response."""
    match node:
        case {"headers": list(header), "rowSet": list(rows)} if _all_are(list, rows):
            return [([str(name) for name in header], rows)]
        case {"resultSets": list(result_sets)}:
            return [table for result_set in result_sets for table in _tables_in(path, result_set)]
        case {"resultSets": dict(result_set)} | {"resultSet": dict(result_set)}:
            return _tables_in(path, result_set)
        case {"game": {"gameId": game_id, "actions": list(actions)}} if _all_are(dict, actions):
            records = [{"gameId": game_id, **action} for action in actions]
            return _tables_in(path, records) or [(["gameId", "period"], [])]
        case [dict(), *_] if _all_are(dict, node):
            header = list(dict.fromkeys(name for record in node for name in record))
            _require_narrow(path, header)
            return [(header, [[record.get(name) for name in header] for record in node])]
    return []


def _all_are(kind: type, items: list[Any]) -> bool:
    return all(isinstance(item, kind) for item in items)


def _to_frame(path: Path, grid: _Grid, names: list[str]) -> pd.DataFrame:
    width = len(names)
    for number, row in grid.rows.items():
        if len(row) < width or "".join(row[width:]).strip():
            raise InputError(
                path,
                f"{grid.counted_in} {number} has {len(row)} cells where the header has {width}",
                f"Mend or delete that row. If the file was cut short, {EXPORT_AGAIN.lower()}",
            )
    # A table repeats itself so much that it pays to tidy each distinct cell once.
    cells = chain.from_iterable(row[:width] for row in grid.rows.values())
    distinct: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(distinct.__getitem__, cells), np.int32)
    plain = pd.array(plain_spellings(path, list(distinct), grid.separator), dtype="string")
    columns: dict[str, ExtensionArray] = {}
    for place, name in enumerate(names):
        column = plain.take(codes[place::width])
        if name and not columns.setdefault(name, column).equals(column):
            cause = f"it has two different columns named {name}"
            raise InputError(path, cause, "Delete or rename one of them")
    return pd.DataFrame(columns, pd.Index(grid.rows, "int64", name=grid.counted_in))
