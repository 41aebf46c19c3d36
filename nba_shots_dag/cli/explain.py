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
    full: Annotated[
        bool,
        typer.Option("--full", help="Add what-if curves and the feature mask, which take seconds."),
    ] = False,
    output: OutputOption = None,
    in_browser: OpenOption = False,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Say why a shot got its rating, and write that as a page."""
    from nba_shots_dag.answers.explain import NO_REASONS
    from nba_shots_dag.answers.explain import explain as explain_shot
    from nba_shots_dag.answers.shots import headline, records
    from nba_shots_dag.warehouse.reader import Warehouse

    with Warehouse(home) as warehouse:
        answer = explain_shot(warehouse, shot, beside_nearest=nearest, full=full)
        warn(warehouse.provenance, [NO_REASONS] * answer.reasons.empty)
    found = answer.shot
    if as_json:
        print_json(records(answer.attention))
    else:
        say(f"{headline(found)}: a {found['p_make']:.0%} chance", "bold")
        for place, row in enumerate(records(answer.reasons)):
            figure = f"{row['percent']:+d} " if place else f"{row['percent']}%"
            say(f"{figure:>5} {row['reason']}: {row['sentence']}")
        say("")
        columns = {
            "Who": "{name}",
            "Role": "{role}",
            "From the shooter": "{from_shooter_ft:.1f} ft",
            "Attention": "{attention:.0%}",
        }
        print_table(records(answer.attention), columns)
    deliver(answer.page, output or report_path(home, "explain", found["shot"]), in_browser, as_json)
