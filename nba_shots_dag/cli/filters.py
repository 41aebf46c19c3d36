"""The one set of filters, as a subcommand's options."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from nba_shots_dag.answers.filters import FILTERS, Filter, Filters
from nba_shots_dag.errors import SettingsError

Command = Callable[..., None]


def with_filters(*omitted: str) -> Callable[[Command], Command]:
    """Give a command an option for each filter. It gets them as its argument `filters`.

    `omitted` names attributes of `Filters` that mean nothing to it.
    """
    offered = {name: declared for name, declared in FILTERS.items() if name not in omitted}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def filtered(**options: Any) -> None:
            try:
                filters = Filters(**{name: options.pop(name) for name in offered})
            except SettingsError as error:
                raise typer.BadParameter(str(error)) from error
            command(filters=filters, **options)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "filters"]
        parameters = [*own, *(_parameter(name, declared) for name, declared in offered.items())]
        filtered.__dict__["__signature__"] = inspect.Signature(parameters)
        filtered.__annotations__ = {each.name: each.annotation for each in parameters}
        return filtered

    return decorate


def _parameter(attribute: str, declared: Filter) -> inspect.Parameter:
    name, is_flag = declared.name, declared.kind == "flag"
    choices = f" One of: {', '.join(map(str, declared.choices))}." if declared.choices else ""
    option = typer.Option(
        f"--{name}/--no-{name}" if is_flag else f"--{name}",
        help=declared.help + choices,
        metavar=None if is_flag else declared.kind.upper(),
        show_default=False,
        rich_help_panel="Filters",
    )
    # Every other option is a list, so that one given twice is refused and not half ignored.
    annotation = Annotated[(bool if is_flag else list[str]) | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        attribute, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
