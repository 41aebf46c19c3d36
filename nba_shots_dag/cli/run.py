"""`nba-shots run`."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.home import DEFAULT_HOME, Home
from nba_shots_dag.model.settings import PRESETS
from nba_shots_dag.pipeline.branches import BRANCHES

if TYPE_CHECKING:
    from nba_shots_dag.pipeline.project import Project


def run(
    data: Annotated[
        Path,
        typer.Argument(help="The folder of games and player tables.", exists=True, file_okay=False),
    ],
    only: Annotated[str, typer.Option(help="The branches to run, with commas between.")] = ",".join(
        BRANCHES
    ),
    season: Annotated[
        list[str] | None,
        typer.Option(help="Fit the shooters of this season only, such as 2015-16. Repeatable."),
    ] = None,
    preset: Annotated[
        str | None,
        typer.Option(
            help=f"{', '.join(PRESETS)}. Without it, standard on a CPU and thorough on a GPU."
        ),
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(
            help="A settings file; `nba-shots settings` prints one.", exists=True, dir_okay=False
        ),
    ] = None,
    retrain: Annotated[
        bool,
        typer.Option("--retrain", help="Train on the games that have come since the last model."),
    ] = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Materialise what is new or stale, from the data folder to the warehouse and the reports."""
    from nba_shots_dag.pipeline.project import last_settings, load_project
    from nba_shots_dag.settings import TYPES, Settings, read_settings

    branches = {branch.strip().lower() for branch in only.split(",")}
    if not branches <= set(BRANCHES):
        raise typer.BadParameter(f"choose from {', '.join(BRANCHES)}.", param_hint="--only")
    if preset is not None and preset.lower() not in PRESETS:
        raise typer.BadParameter(f"choose from {', '.join(PRESETS)}.", param_hint="--preset")
    if retrain and "model" not in branches:
        raise typer.BadParameter("--only leaves out the model.", param_hint="--retrain")
    asked = (read_settings(config) if config else Settings()).with_changes({"preset": preset})
    # A branch that is left out keeps its settings, or the next nightly run would undo them.
    unheeded = {"preset", *TYPES}.difference(*(BRANCHES[branch] for branch in branches))
    kept = unheeded - asked.chosen.keys() - ({"preset"} if asked.preset else set())
    settings = asked.with_parts_of(last_settings(Home(home)), kept) if kept else asked
    run_project(load_project(Home(home), data, settings), branches, season or (), retrain)


def run_project(
    project: "Project",
    branches: Collection[str] = tuple(BRANCHES),
    seasons: Collection[str] = (),
    retrain: bool = False,
) -> None:
    from nba_shots_dag.cli.progress import showing_progress
    from nba_shots_dag.cli.summary import print_summary, require_something_usable
    from nba_shots_dag.defs.catch_up import CatchUp
    from nba_shots_dag.defs.environment import resources_for
    from nba_shots_dag.defs.instance import open_instance
    from nba_shots_dag.pipeline.origins import claim, require_input
    from nba_shots_dag.sources.seasons import list_seasons

    home, data = project.home, project.data
    require_input(data)
    if unknown := set(seasons) - set(list_seasons(data)):
        there = ", ".join(list_seasons(data)) or "none"
        raise typer.BadParameter(
            f"{data} has no season {min(unknown)}; it has {there}.", param_hint="--season"
        )
    resources = resources_for(home, data, {"sweep": project.settings.swept})
    with showing_progress():
        home.create()
        with home.lock():
            claim(project)
            project.settings.save(home.settings_file)
            with open_instance(home) as instance:
                work = CatchUp(instance, resources, branches, seasons, retrain)
                holdings = work.run()
    print_summary(work, holdings)
    require_something_usable(work, holdings)
