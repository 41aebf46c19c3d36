"""`nba-shots explain`."""

from typing import Annotated

import typer

from nba_shots_dag.cli.pages import OpenOption, OutputOption, deliver, report_path
from nba_shots_dag.cli.rows import JsonOption, print_json, print_table, say, warn
from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.cli.similar import ShotArgument
from nba_shots_dag.home import DEFAULT_HOME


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
    from nba_shots_dag.answers.shots import find_shot, headline, records
    from nba_shots_dag.warehouse.reader import Warehouse

    with Warehouse(home) as warehouse:
        # A slip is answered at once, not after the seconds that torch takes to load.
        found = find_shot(warehouse, shot)
        warehouse.require_model()
        from nba_shots_dag.answers.explain import explain as explain_shot

        answer = explain_shot(warehouse, shot, beside_nearest=nearest)
        warn(warehouse.provenance)
    path = output or report_path(home, "explain", found["shot"])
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
    deliver(answer.page, path, in_browser, as_json)
