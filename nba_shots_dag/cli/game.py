"""`nba-shots game`."""

from typing import Annotated

import typer

from nba_shots_dag.cli.pages import OpenOption, OutputOption, deliver, report_path
from nba_shots_dag.cli.rows import JsonOption, Row, print_json, print_table, say, warn
from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.home import DEFAULT_HOME

TOP_PLAYERS = 3


def game(
    game: Annotated[
        list[str],
        typer.Argument(
            metavar="GAME", help='An id, or such as "WAS at TOR", "TOR 2015-12-30" or "TOR last".'
        ),
    ],
    output: OutputOption = None,
    in_browser: OpenOption = False,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Say whether a game's result was deserved and why, and write one printable page on it."""
    from nba_shots_dag.answers.game import game_report
    from nba_shots_dag.warehouse.reader import Warehouse

    with Warehouse(home) as warehouse:
        report = game_report(warehouse, " ".join(game))
        warn(warehouse.provenance, report.warnings)
        page = report.page
    if as_json:
        print_json(report.teams)
    else:
        _summarise(report.verdict, *report.teams)
    path = output or report_path(home, "game", report.teams[0]["game_id"])
    deliver(page, path, in_browser, as_json)


def _summarise(verdict: str, away: Row, home: Row) -> None:
    from nba_shots_dag.answers.game_words import NIGHTS_IN_10, gap_rows, usual_range

    def spread(team: Row) -> str:
        if team["deserved_points"] is None:
            return "–"
        return "{} to {}".format(*usual_range(team["deserved_points"], team["deserved_sd"]))

    say(f"{away['name']} at {home['name']}, {home['date']} ({home['game_id']})", "bold")
    say(verdict)
    say("")
    points = (
        {"From the field": "{field_points:d}"}
        if home["points"] is None
        else {"Points": "{points:d}"}
    )
    print_table(
        [away, home],
        {
            "Team": "{team}",
            **points,
            "Deserved": "{deserved_points:.0f}",
            f"{NIGHTS_IN_10} nights in 10": spread,
            "Shots tracked": "{shots_tracked_share:.0%}",
            "Created most": lambda team: ", ".join(
                player["player"] for player in team["players"][:TOP_PLAYERS]
            ),
        },
    )
    say("")
    print_table(
        gap_rows(away, home),
        {
            "The gap": "{title}",
            away["team"]: lambda part: part["counts"][0],
            home["team"]: lambda part: part["counts"][1],
            "Points to": "{edge}",
        },
    )
    say("")
