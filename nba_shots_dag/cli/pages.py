"""What the subcommands that write a page or a clip list share."""

import re
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from nba_shots_dag.atomic import replacing
from nba_shots_dag.cli.shared import err, out
from nba_shots_dag.home import Home
from nba_shots_dag.reports.text import printable

OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", dir_okay=False, help="Write the page here, not to the home's reports."
    ),
]
CsvOption = Annotated[
    Path | None, typer.Option(dir_okay=False, help="Also write the clip list to this file.")
]
OpenOption = Annotated[bool, typer.Option("--open", help="Open it in your browser.")]


def report_path(home: Path, kind: str, name: str) -> Path:
    """Where a page goes unless the user says. `name` may be any text."""
    plain = re.sub(r"\W", "-", name)[-80:]
    return Home(home).reports / f"{kind}-{plain}.html"


def deliver(page: str, path: Path, in_browser: bool, as_json: bool) -> None:
    """Write the page and say where: on standard error, if standard output is for JSON."""
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8")
    (err if as_json else out).print(printable(f"Wrote {path}"), soft_wrap=True)
    if in_browser:
        webbrowser.open(path.resolve().as_uri())


def write_clip_list(csv: bytes, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(csv)
    err.print(printable(f"Wrote the clip list to {path}"), soft_wrap=True)
