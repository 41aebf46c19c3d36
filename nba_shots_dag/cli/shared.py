"""What every subcommand shares: --home, the consoles and the way that errors end a command."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, ParamSpec

import typer
from rich.console import Console

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.home import HOME_VARIABLE

Arguments = ParamSpec("Arguments")

# Use as `home: HomeOption = DEFAULT_HOME`.
HomeOption = Annotated[
    Path,
    typer.Option(
        "--home", envvar=HOME_VARIABLE, help="The folder that holds all that the pipeline writes."
    ),
]

# Names and paths are users' text, so nothing printed is read as markup.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def reporting_errors(command: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """End `command` with a message and status 1 on an error that a user can act on."""

    @functools.wraps(command)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except BrokenPipeError:
            raise  # Typer ends quietly when the reader, such as `head`, has gone.
        except (NbaShotsError, OSError) as error:
            err.print(f"Error: {error}", style="red", soft_wrap=True)
            raise typer.Exit(1) from error

    return guarded
