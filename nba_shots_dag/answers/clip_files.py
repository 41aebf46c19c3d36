"""A list of plays as a CSV file for the video room."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def as_csv(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> bytes:
    """In UTF-8, with the mark by which Excel recognises it."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_cell(row[name]) for name in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = "; ".join(value)
    if isinstance(value, str) and _STARTS_A_FORMULA.match(value):
        return f"'{value}"
    return round(value, 3) if isinstance(value, float) else value
