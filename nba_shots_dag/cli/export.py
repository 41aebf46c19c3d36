"""`nba-shots export`."""

from pathlib import Path
from typing import Annotated

import typer

from nba_shots_dag.cli.shared import HomeOption, out
from nba_shots_dag.home import DEFAULT_HOME, Home


def export(
    game: Annotated[str, typer.Argument(help="The game's id.")],
    folder: Annotated[Path, typer.Argument(help="A data folder. The game gets a new one in it.")],
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Write a game in the open table format, which `run` reads back."""
    from nba_shots_dag.storage.export import export_game

    out.print(f"Wrote {export_game(Home(home), game, folder)}", soft_wrap=True)
