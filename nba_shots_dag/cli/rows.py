"""Printing an answer's rows, for a person or as JSON."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from nba_shots_dag.cli.shared import err, out
from nba_shots_dag.reports.text import fields_of, filled, printable

if TYPE_CHECKING:
    from nba_shots_dag.warehouse.reader import Provenance

JsonOption = Annotated[bool, typer.Option("--json", help="Print the rows as a list of objects.")]
Row = Mapping[str, Any]
# A format string over a row's fields, or a function of the row.
Cell = str | Callable[[Row], str]


def print_json(rows: Sequence[Row]) -> None:
    sys.stdout.write(json.dumps(rows, indent=1, allow_nan=False) + "\n")


def print_table(rows: Sequence[Row], columns: Mapping[str, Cell]) -> None:
    """Lines run long rather than lose characters, so that an id can always be copied whole."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, cell in columns.items():
        numeric = isinstance(cell, str) and any(fields_of(cell).values())
        table.add_column(Text(printable(heading)), justify="right" if numeric else "left")
    for row in rows:
        texts = (cell(row) if callable(cell) else filled(cell, row) for cell in columns.values())
        table.add_row(*(Text(printable(text)) for text in texts))
    table.width = out.measure(table, options=out.options.update_width(10_000)).maximum
    out.print(table, crop=False)


def say(line: str, style: str | None = None) -> None:
    out.print(printable(line), style=style, soft_wrap=True)


def warn(provenance: "Provenance", warnings: Iterable[str] = ()) -> None:
    """On standard error, so that they are seen beside JSON too."""
    lines = ["Simulated data: nothing here describes real basketball."] * provenance.simulated
    lines += [f"The shot model failed a check. {check}" for check in provenance.failed_checks]
    for line in (*lines, *warnings):
        err.print(printable(f"Warning: {line}"), style="yellow", soft_wrap=True)
