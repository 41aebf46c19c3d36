"""`nba-shots explain`, `scout` and `explore`: the answers that are pages."""

import os
import re
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from nba_shots_dag.atomic import replacing
from nba_shots_dag.cli.rows import JsonOption, print_json, print_table, say, warn
from nba_shots_dag.cli.shared import HomeOption, err
from nba_shots_dag.cli.similar import SeasonOption, ShotArgument
from nba_shots_dag.home import DEFAULT_HOME, Home

OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", dir_okay=False, help="Write the page here, not to the home's reports."
    ),
]
OpenOption = Annotated[bool, typer.Option("--open", help="Open it in your browser.")]


def explain(
    shot: ShotArgument,
    nearest: Annotated[
        bool, typer.Option("--nearest/--alone", help="Draw its nearest play beside it.")
    ] = True,
    output: OutputOption = None,
    in_browser: OpenOption = False,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Write a page on why a shot got its prediction."""
    _keep_to_one_thread()
    from nba_shots_dag.answers.shots import find_shot, headline, records
    from nba_shots_dag.warehouse.reader import Warehouse

    with Warehouse(home) as warehouse:
        # A slip is answered at once, not after the seconds that torch takes to load.
        found = find_shot(warehouse, shot)
        warehouse.require_model()
        from nba_shots_dag.answers.explain import explain as explain_shot

        answer = explain_shot(warehouse, shot, beside_nearest=nearest)
        warn(warehouse.provenance)
    path = output or _report_path(home, "explain", found["shot"])
    _write(path, answer.page, in_browser)
    if as_json:
        print_json(records(answer.attention))
    else:
        say(f"{headline(found)}: a {found['p_make']:.0%} chance", "bold")
        columns = {
            "Who": "{name}",
            "Role": "{role}",
            "From the shooter": "{from_shooter_ft:.1f} ft",
            "Attention": "{attention:.0%}",
        }
        print_table(records(answer.attention), columns)
    _announce(path, as_json)


def scout(
    team: Annotated[str, typer.Argument(help="A team's abbreviation, name or part of it.")],
    season: SeasonOption = None,
    output: OutputOption = None,
    in_browser: OpenOption = False,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Write one printable page on the plays that a team creates and concedes."""
    _keep_to_one_thread()
    from nba_shots_dag.answers.scout import scout as scout_team
    from nba_shots_dag.answers.shots import records
    from nba_shots_dag.warehouse.reader import Warehouse

    with Warehouse(home) as warehouse:
        report = scout_team(warehouse, team, season=season)
        warn(warehouse.provenance, report.warnings)
    name = f"{report.team.abbreviation or report.team.id}{f' {report.season}' if season else ''}"
    path = output or _report_path(home, "scout", name)
    _write(path, report.page, in_browser)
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
    _announce(path, as_json)


def explore(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8050,
    in_browser: OpenOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Browse shot charts, replays and similar plays on this machine, until Ctrl-C."""
    _keep_to_one_thread()
    from nba_shots_dag.explorer.server import explorer_server
    from nba_shots_dag.warehouse.reader import Warehouse

    Warehouse(home).close()  # A mistyped --home is better told here than in the browser.
    with explorer_server(Home(home), port) as server, suppress(KeyboardInterrupt):
        address = f"http://{server.host}:{server.port}"
        say(f"The explorer is at {address} (Ctrl-C stops it)")
        if in_browser:
            webbrowser.open(address)
        server.serve_forever()


def _keep_to_one_thread() -> None:
    """Work this small gains nothing from more, and they stall it on a busy machine."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")


def _report_path(home: Path, kind: str, name: str) -> Path:
    plain = re.sub(r"\W", "-", name)[-80:]
    return Home(home).reports / f"{kind}-{plain}.html"


def _write(path: Path, page: str, in_browser: bool) -> None:
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8")
    if in_browser:
        webbrowser.open(path.resolve().as_uri())


def _announce(path: Path, as_json: bool) -> None:
    if as_json:
        err.print(f"Wrote {path}", soft_wrap=True)
    else:
        say(f"Wrote {path}")
