"""The one reader of tables: CSV as people save it, and JSON as stats.nba.com returns it."""

import csv
import io
import json
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.errors import InputError

TABLE_SUFFIXES = (".csv", ".json")
MAX_TABLE_BYTES = 256 * 2**20  # A season's shot chart is about 45 MB.
SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 30
MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>", "-"]
EXPORT_AGAIN = "Download or export the file again"


def table_files(folder: Path) -> list[Path]:
    """The tables in `folder`, without hidden files and the lock files of spreadsheets."""
    return sorted(
        path
        for path in folder.glob("*")
        if path.suffix.lower() in TABLE_SUFFIXES and not path.name.startswith((".", "~$"))
    )


def read_table(path: Path, required: Sequence[str] = ()) -> pd.DataFrame:
    """Read a table as text cells under upper-case names, with empty cells missing.

    The index holds each row's line (CSV) or row number (JSON), which `sources.columns` quotes
    when it refuses a value. `attrs["parameters"]` holds the request behind a JSON response.
    """
    text = _read_text(path)
    is_json = path.suffix.lower() == ".json"
    table = _json_table(path, text, required) if is_json else _csv_table(path, text, required)
    table = _tidy(path, table, required)
    require_columns(path, table, required)
    return table


def require_columns(path: Path, table: pd.DataFrame, required: Sequence[str]) -> None:
    """Refuse a table that lacks any of the `required` columns."""
    if missing := [name for name in required if name not in table.columns]:
        found = ", ".join(name[:30] for name in table.columns[:6]) or "no column"
        raise InputError(
            path,
            f"it has no column {', '.join(missing)} (it starts with {found})",
            "Check that this is the right table, with the NBA's column names in its header",
        )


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


def _letters(name: str) -> str:
    """What is left of a column name when its case, spacing and punctuation are ignored."""
    return re.sub(r"[\W_]+", "", name).upper()


def _count_named(header: Sequence[str], required: Sequence[str]) -> int:
    return len({_letters(name) for name in header} & {_letters(name) for name in required})


def _csv_table(path: Path, text: str, required: Sequence[str]) -> pd.DataFrame:
    try:
        title_lines, separator = _find_header(text, required)
        lines = islice(io.StringIO(text), title_lines, None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        header = next(reader)
        numbered = [(title_lines + reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise InputError(path, f"it is not valid CSV ({error})", EXPORT_AGAIN) from error
    # Exports that were pasted together repeat their header.
    rows = {line: row for line, row in numbered if row != header and "".join(row).strip()}
    while header and not header[-1].strip():
        header.pop()
    if _count_named(header, required) < len(required):
        rows = {}  # The missing column is the fault to report, whatever the rows look like.
    cells = [_fit_row(path, f"line {line}", row, len(header)) for line, row in rows.items()]
    return pd.DataFrame(cells, pd.Index(rows, name="line"), header, dtype="string")


def _find_header(text: str, required: Sequence[str]) -> tuple[int, str]:
    """How many lines stand above the header, and the separator that splits it."""
    best, best_score = (0, ","), (0, 0)
    for number, line in enumerate(islice(io.StringIO(text), HEADER_SEARCH_LINES)):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [cell for cell in cells if re.search("[A-Za-z]", cell)]
            score = (_count_named(names, required), len(names))
            if score > best_score:
                best, best_score = (number, separator), score
    return best


def _fit_row(path: Path, place: str, row: list[str], width: int) -> list[str]:
    if len(row) == width:
        return row
    if len(row) < width or "".join(row[width:]).strip():
        raise InputError(
            path,
            f"{place} has {len(row)} cells where the header has {width}",
            f"Mend or delete that row. If the file was cut short: {EXPORT_AGAIN.lower()}",
        )
    return row[:width]


def _json_table(path: Path, text: str, required: Sequence[str]) -> pd.DataFrame:
    try:
        response = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"it is not valid JSON ({error})", EXPORT_AGAIN) from error
    tables = _tables_in(response)
    if not tables:
        cause = "it holds no table (neither resultSets, game.actions nor a list of rows)"
        raise InputError(path, cause, "Save the response of stats.nba.com as it came")
    header, rows = max(tables, key=lambda table: _count_named(table[0], required))
    cells = [
        _fit_row(path, f"row {number}", ["" if v is None else str(v) for v in row], len(header))
        for number, row in enumerate(rows, start=1)
    ]
    table = pd.DataFrame(cells, pd.RangeIndex(1, len(rows) + 1, name="row"), header, dtype="string")
    match response:
        case {"parameters": dict(parameters)}:
            table.attrs["parameters"] = parameters
    return table


def _tables_in(node: Any) -> list[tuple[list[str], list[list[Any]]]]:
    """The header and rows of every table in a response."""
    match node:
        case {"headers": list(header), "rowSet": list(rows)} if _all_are(list, rows):
            return [([str(name) for name in header], rows)]
        case {"resultSets": list(result_sets)}:
            return [table for result_set in result_sets for table in _tables_in(result_set)]
        case {"resultSets": dict(result_set)} | {"resultSet": dict(result_set)}:
            return _tables_in(result_set)
        case {"game": {"gameId": game_id, "actions": list(actions)}} if _all_are(dict, actions):
            records = [{"gameId": game_id, **action} for action in actions]
            return _tables_in(records) or [(["gameId", "period"], [])]
        case [dict(), *_] if _all_are(dict, node):
            header = list(dict.fromkeys(name for record in node for name in record))
            return [(header, [[record.get(name) for name in header] for record in node])]
    return []


def _all_are(kind: type, items: list[Any]) -> bool:
    return all(isinstance(item, kind) for item in items)


def _tidy(path: Path, table: pd.DataFrame, required: Sequence[str]) -> pd.DataFrame:
    spelling = {_letters(name): name for name in required}
    columns: dict[str, pd.Series] = {}
    for heading, column in table.items():
        name = spelling.get(_letters(heading), re.sub(r"[\W_]+", "_", heading).strip("_").upper())
        cells = column.str.strip()
        cells = cells.mask(cells.isin(MISSING))
        if name in columns and not cells.equals(columns[name]):
            cause = f"it has two different columns named {name}"
            raise InputError(path, cause, "Delete or rename one of them")
        if name:
            columns[name] = cells
    tidied = pd.DataFrame(columns, index=table.index)
    tidied.attrs = table.attrs
    return tidied
