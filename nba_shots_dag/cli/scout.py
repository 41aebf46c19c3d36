"""`nba-shots scout`."""

from typing import Annotated

import typer

from nba_shots_dag.cli.pages import OpenOption, OutputOption, deliver, report_path
from nba_shots_dag.cli.rows import JsonOption, print_json, print_table, say, warn
from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.cli.similar import SeasonOption
from nba_shots_dag.home import DEFAULT_HOME


def scout(
    team: Annotated[str, typer.Argument(help="A team's abbreviation, name or part of it.")],
    season: SeasonOption = None,
    output: OutputOption = None,
    in_browser: OpenOption = False,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Write one printable page on the plays that a team creates and concedes."""
    from nba_shots_dag.answers.scout import scout as scout_team
    from nba_shots_dag.answers.shots import records
    from nba_shots_dag.warehouse.reader import Warehouse

    with Warehouse(home) as warehouse:
        report = scout_team(warehouse, team, season=season)
        warn(warehouse.provenance, report.warnings)
    name = f"{report.team.abbreviation or report.team.id}{f' {report.season}' if season else ''}"
    path = output or report_path(home, "scout", name)
    if as_json:
        print_json(records(report.kinds))
    else:
        for side, verb in (("attack", "create"), ("defence", "concede")):
            say(f"What {report.team.name} {verb}, {report.season} ({report.samples[side]})", "bold")
            columns = {
                "Kind of play": "{kind}",
                "Shots": "{shots:d}",
                "Share": "{share:.0%}",
                "League": "{league_share:.0%}",
                "Expected in all": "{full_expected_points:.2f}",
                "From the field": "{expected_points:.2f}",
                "Scored from it": "{actual_points:.2f}",
            }
            print_table(records(report.kinds[report.kinds["side"] == side]), columns)
            say("")
    deliver(report.page, path, in_browser, as_json)
