"""`nba-shots run`."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nba_shots_dag.cli.shared import HomeOption, err
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.home import DEFAULT_HOME, Home
from nba_shots_dag.model.settings import PRESETS

if TYPE_CHECKING:
    import dagster as dg

    from nba_shots_dag.pipeline.project import Project
    from nba_shots_dag.pipeline.stage import Stage


def run(
    data: Annotated[
        Path,
        typer.Argument(help="The folder of games and player tables.", exists=True, file_okay=False),
    ],
    only: Annotated[
        str | None,
        typer.Option(help="The branches to run, with commas between: shots, model, shooters."),
    ] = None,
    season: Annotated[
        list[str] | None,
        typer.Option(
            help="Read the player tables of this season only, such as 2015-16. Repeatable."
        ),
    ] = None,
    preset: Annotated[
        str | None,
        typer.Option(
            help=f"{', '.join(PRESETS)}. A new home has standard on a CPU and thorough on a GPU."
        ),
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(
            help="A settings file to replace the home's; `nba-shots settings` prints one.",
            exists=True,
            dir_okay=False,
        ),
    ] = None,
    retrain: Annotated[
        bool,
        typer.Option("--retrain", help="Train on the games that have come since the last model."),
    ] = False,
    start_from: Annotated[
        Path | None,
        typer.Option(
            help="Adapt that home's shot model to these games. This home keeps a copy.",
            metavar="HOME",
            exists=True,
            file_okay=False,
        ),
    ] = None,
    redo: Annotated[
        list[str] | None,
        typer.Option(help="Compute this stage even if it is fresh. Repeatable.", metavar="STAGE"),
    ] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Materialise what is new or stale, from the data folder to the warehouse and the reports."""
    from nba_shots_dag.pipeline.project import Project, data_folder, last_settings
    from nba_shots_dag.pipeline.stages import all_stages, branches
    from nba_shots_dag.settings import TYPES, read_settings
    from nba_shots_dag.sources.nba.seasons import list_seasons

    chosen = _among((only or ",".join(branches())).split(","), branches(), "--only")
    stages = [stage for stage in all_stages() if stage.branch in chosen or stage.closes_run]
    redone = _among(redo or [], [stage.name for stage in stages], "--redo")
    seasons = _among(season, list_seasons(data), "--season") if season else []
    _among([preset] if preset else [], PRESETS, "--preset")
    for option, given in {"--retrain": retrain, "--start-from": start_from}.items():
        if given and "model" not in chosen:
            raise typer.BadParameter("--only leaves out the model.", param_hint=option)

    served = Home(home)
    settings = last_settings(served)
    if config:  # A branch that is left out keeps those of its settings that the file doesn't give.
        asked = read_settings(config)
        heeded = {name.split(".")[0] for stage in stages for name in stage.settings}
        in_file = {name for name in ("preset", *TYPES) if asked.value(name)}
        settings = settings.with_parts_of(asked, heeded | in_file)
    settings = settings.with_changes({"preset": preset})
    other = Home(start_from) if start_from else None
    project = Project(served, data_folder(served, data), settings, redone, retrain, other)
    run_project(project, stages, seasons)


def run_project(project: "Project", stages: list["Stage"], seasons: Collection[str] = ()) -> None:
    from nba_shots_dag.cli.progress import showing_progress
    from nba_shots_dag.cli.summary import Summary
    from nba_shots_dag.defs.catch_up import catch_up_job, is_caught_up
    from nba_shots_dag.defs.environment import resources_for
    from nba_shots_dag.defs.instance import open_instance
    from nba_shots_dag.defs.resources import CHANGES_TAG
    from nba_shots_dag.pipeline.progress import Progress
    from nba_shots_dag.pipeline.stage import Grain
    from nba_shots_dag.pipeline.stages import all_stages
    from nba_shots_dag.storage.origins import is_recorded

    resources, result = resources_for(project, seasons), None
    with showing_progress():
        changes = project.begin()
        for change in changes:
            err.print(f"Changed for this and later runs: {change}", style="yellow", soft_wrap=True)
        holdings = {
            stage.grain: project.survey(stage.grain) for stage in stages if stage.reads_data
        }
        reread = {grain: held.origins.keys() for grain, held in holdings.items()}
        progress = Progress(project, reread | ({Grain.SEASON: seasons} if seasons else {}))
        is_adopted = all(is_recorded(project.home, g, held) for g, held in holdings.items())
        with open_instance(project.home) as instance:
            if not (is_adopted and is_caught_up(instance, progress, stages)):
                result = catch_up_job(all_stages()).execute_in_process(
                    {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
                    instance,
                    resources=resources,
                    op_selection=[stage.name for stage in stages],
                    tags={CHANGES_TAG: "; ".join(changes)} if changes else None,
                    raise_on_error=False,
                )
    if result and not result.success:
        raise NbaShotsError("\n".join(_failures(result)))
    summary = Summary(Progress(project) if result else progress, stages, holdings, _redone(result))
    summary.print()
    summary.require_something_usable()


def _among(given: Collection[str], choices: Collection[str], option: str) -> list[str]:
    names = [name.strip().lower() for name in given]
    for name in set(names) - set(choices):
        there = ", ".join(choices) or "none"
        raise typer.BadParameter(
            f"there is no {name!r} here; choose from {there}.", param_hint=option
        )
    return names


def _redone(result: "dg.ExecuteInProcessResult | None") -> dict[str, set[str]]:
    redone = defaultdict(set)
    for event in result.get_asset_materialization_events() if result else ():
        if event.materialization.metadata["redone"].value:
            redone[event.materialization.asset_key.to_user_string()].add(event.partition or "")
    return redone


def _failures(result: "dg.ExecuteInProcessResult") -> Iterator[str]:
    """A `Failure` carries a message for users. Anything else is a bug, and needs its trace."""
    # The run's own failure repeats that of its steps, and matters only where no step began.
    for event in result.get_step_failure_events() or result.all_events:
        error = getattr(event.event_specific_data, "error", None)
        where = event.step_key or "The run"
        if error is None:
            continue
        if error.cls_name == "Failure":
            yield f"{where} failed. {error.message.partition('Failure: ')[2].strip()}"
        elif error.cls_name == "DagsterExecutionInterruptedError":
            yield f"{where} was interrupted."
        else:
            yield f"{where} failed.\n{(error.cause or error).to_string()}"
    yield "What was finished is kept, and the next run goes on from there."
