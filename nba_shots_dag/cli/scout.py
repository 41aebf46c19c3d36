"""`nba-shots scout`."""

from typing import TYPE_CHECKING, Annotated

import typer

from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.cli.filters import with_filters
from nba_shots_dag.cli.pages import OpenOption, OutputOption, deliver, report_path
from nba_shots_dag.cli.rows import JsonOption, print_json, print_table, say, warn
from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.home import DEFAULT_HOME

if TYPE_CHECKING:
    from nba_shots_dag.answers.scout.report import Side


@with_filters("show")
def scout(
    name: Annotated[
        str, typer.Argument(metavar="TEAM|PLAYER", help="A name, part of one, or an abbreviation.")
    ],
    filters: Filters,
    output: OutputOption = None,
    in_browser: OpenOption = False,
    as_json: JsonOption = False,
    all_tables: Annotated[
        bool, typer.Option("--all-tables", help="Print every table, not only the main ones.")
    ] = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Write one printable page on what a team runs and concedes, or on how to guard a player."""
    from nba_shots_dag.answers.scout import scout as scout_named
    from nba_shots_dag.warehouse.reader import Warehouse

    with Warehouse(home) as warehouse:
        report = scout_named(warehouse, name, filters)
        warn(warehouse.provenance, report.warnings)
    if as_json:
        print_json(report.rows if all_tables else report.kind_rows)
    else:
        say(f"{report.subject.name}: {report.selected}", "bold")
        for side in report.sides:
            _print_side(side, all_tables)
        say("")
        say("– is too few plays to judge. * is often misread, so check the clips.", "dim")
        say(f"The average is that of {report.league}.", "dim")
    # A report under filters must not replace the whole season's.
    stem = f"{report.subject.abbreviation or report.subject.name} {filters.query[:50]}".strip()
    deliver(report.page, output or report_path(home, "scout", stem), in_browser, as_json)


def _print_side(side: "Side", all_tables: bool) -> None:
    say("")
    say(side.title, "bold")
    for finding in side.findings:
        say(f"  {finding.subject}: {finding.words}")
    for table in side.sections:
        if all_tables or table.name in ("actions", "coverages", "zones"):
            rows = [
                {
                    "kind": line.kind + "*" * (not line.judged),
                    "plays": line.plays,
                    "share": table.often(None if line.few_for_a_share else line.share),
                    "usual": table.often(line.league_share),
                    "points": None if line.few else line.points,
                    "margin": line.luck_margin,
                    "usual_points": line.league_points,
                    "leaders": ", ".join(f"{each.kind} {each.plays}" for each in line.leaders),
                }
                for line in table.lines
            ]
            columns = {
                table.title: "{kind}",
                table.unit: "{plays:,}",
                "Per 100" if table.per_100 else "Share": "{share:>}",
                "Average": "{usual:>}",
                "Points": "{points:.2f} ±{margin:.2f}",
                "Avg points": "{usual_points:.2f}",
            }
            if any(line.leaders for line in table.lines):
                columns["Through"] = "{leaders}"
            say("")
            print_table(rows, columns)
            say(f"{table.counted.capitalize()}.", "dim")
