"""`nba-shots explore`."""

import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from nba_shots_dag.cli.pages import OpenOption
from nba_shots_dag.cli.rows import say
from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.home import DEFAULT_HOME, Home


def explore(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8050,
    in_browser: OpenOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Browse shot charts, replays and similar plays on this machine, until Ctrl-C."""
    from nba_shots_dag.explorer.server import explorer_server
    from nba_shots_dag.warehouse.reader import Warehouse

    Warehouse(home).close()  # A mistyped --home is better told here than in the browser.
    with explorer_server(Home(home), port) as server, suppress(KeyboardInterrupt):
        address = f"http://{server.host}:{server.port}"
        say(f"The explorer is at {address} (Ctrl-C stops it)")
        if in_browser:
            webbrowser.open(address)
        server.serve_forever()
