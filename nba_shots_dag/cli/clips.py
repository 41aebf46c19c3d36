"""`nba-shots clips`."""

from typing import Annotated

import typer

from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.cli.filters import with_filters
from nba_shots_dag.cli.pages import CsvOption, write_clip_list
from nba_shots_dag.cli.rows import Cell, JsonOption, print_json, print_table, say, warn
from nba_shots_dag.cli.shared import HomeOption, err
from nba_shots_dag.home import DEFAULT_HOME

TABLE_ROWS = 50


@with_filters()
def clips(
    filters: Filters,
    count: Annotated[
        int | None,
        typer.Option(
            "--count",
            "-n",
            min=1,
            max=10**9,
            help=f"How many. By default {TABLE_ROWS} in the table, and all in JSON or CSV.",
        ),
    ] = None,
    csv: CsvOption = None,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """List the shots, actions or possessions that fit a description."""
    from nba_shots_dag.answers.clips import clips_csv, find_clips
    from nba_shots_dag.reports.page import EXPLORER
    from nba_shots_dag.warehouse.reader import Warehouse

    with Warehouse(home) as warehouse:
        found = find_clips(warehouse, filters, count or (None if as_json or csv else TABLE_ROWS))
        warn(warehouse.provenance, found.selection.warnings)
    if csv is not None:
        write_clip_list(clips_csv(found), csv)
    if as_json:
        print_json(found.rows)
        err.print(found.summary, soft_wrap=True)
        return
    say(f"{found.grain.capitalize()}: {found.selection}", "bold")
    say(found.summary)
    if not found.rows:
        return
    columns: dict[str, Cell] = {
        "Clip": "{clip}",
        "Date": "{date}",
        "Clock": "{moment}",
        "Team": "{team}",
        "Vs": "{opponent}",
        "Play": lambda row: row["what"] + ("" if row["tracked"] else " (not tracked)"),
    }
    if found.grain == "shots":
        has_throws = any(row["with_free_throws"] for row in found.rows)
        heading = "Expected" if has_throws else "Expected from the field"
        columns[heading] = "{full_expected_points:.2f}"
    shown = found.rows[: count or TABLE_ROWS]
    print_table(shown, columns)
    if len(shown) < found.total:
        say(f"These are the first {len(shown):,}. For more, use --count, --csv or --json.", "dim")
    playlist = f"{EXPLORER}/clips?{found.selection.filters.query}"
    say(f"With `nba-shots explore` running, they play at {playlist}", "dim")
