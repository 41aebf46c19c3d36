"""Which stages of a season are stale, and running one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.home import Home
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.pipeline import season_stages
from nba_shots_dag.pipeline.pages import is_published, publish_page
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.season_stages import Task
from nba_shots_dag.reports.shooter_pages import season_page
from nba_shots_dag.sources.seasons import season_files, season_folder
from nba_shots_dag.storage.store import Facts, Output, Store, file_digest, fingerprint


@dataclass(frozen=True)
class Stage:
    """How a stage is built, the stages that it draws on, and the settings that it heeds."""

    build: Callable[[Task], Facts]
    inputs: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    version: str = "1"  # Raise it when a change to the code changes the results.


STAGES = {
    "player_metrics": Stage(season_stages.build_metrics),
    "three_point_rating": Stage(
        season_stages.build_rating,
        ("player_metrics",),
        ("rating_weights", "min_games", "min_games_short_season", "min_made_threes"),
    ),
    "quantile_models": Stage(
        season_stages.build_models,
        ("three_point_rating",),
        ("quantiles", "interval", "sampler", "target_ess", "max_r_hat", "seed"),
    ),
    "rating_validation": Stage(
        season_stages.build_validation, ("three_point_rating",), ("quantiles", "folds", "seed")
    ),
    "shooter_report": Stage(
        season_stages.build_report,
        ("player_metrics", "three_point_rating", "quantile_models", "rating_validation"),
        ("rating_weights", "min_games", "min_games_short_season", "min_made_threes"),
    ),
}


def stored_seasons(home: Home) -> list[str]:
    return sorted(folder.name for folder in home.seasons.glob("*/"))


def stage_output(home: Home, season: str, stage: str) -> Output | None:
    return _store(home, season, stage).current()


def is_usable(output: Output) -> bool:
    """False for the stage that rejected a season, and for those that were skipped after it."""
    return not output.facts.keys() & {"rejected", "skipped"}


def season_is_stale(project: Project, season: str) -> bool:
    home = project.home
    for stage in STAGES:
        wanted = _wanted(project, season, stage)
        if wanted and not _store(home, season, stage).holds(wanted):
            return True
    report = stage_output(home, season, "shooter_report")
    return report is not None and not is_published(report, home.reports / season_page(season))


def run_stage(project: Project, season: str, stage: str, map_jobs: MapJobs = map) -> Output | None:
    """Bring one stage of a season up to date. None if what it draws on is not there.

    A season that can't be used is stored as rejected, so that the other seasons go on.
    """
    home, wanted = project.home, _wanted(project, season, stage)
    if wanted is None:
        return stage_output(home, season, stage)
    inputs = _inputs(home, season, stage)

    def build(folder: Path) -> Facts:
        if not all(map(is_usable, inputs.values())):
            return {"skipped": "an earlier stage rejected this season"}
        try:
            return STAGES[stage].build(Task(project, season, inputs, folder, map_jobs))
        except NbaShotsError as error:
            return {"rejected": str(error)}

    output = _store(home, season, stage).ensure(wanted, build)
    if stage == "shooter_report":
        publish_page(output, home.reports / season_page(season))
    return output


def _store(home: Home, season: str, stage: str) -> Store:
    return Store(home.seasons / season / stage)


def _inputs(home: Home, season: str, stage: str) -> dict[str, Output]:
    names = STAGES[stage].inputs
    return {name: output for name in names if (output := stage_output(home, season, name))}


def _wanted(project: Project, season: str, stage: str) -> str | None:
    """The fingerprint that the stage should have, or None if it has nothing to work from."""
    if STAGES[stage].inputs:
        inputs = _inputs(project.home, season, stage)
        if len(inputs) < len(STAGES[stage].inputs):
            return None
        sources = [output.facts.get("content", output.fingerprint) for output in inputs.values()]
    else:
        files = season_files(season_folder(project.data, season))
        sources = [(path.name, _digest(path)) for path in files]
    settings = [getattr(project.settings.shooters, name) for name in STAGES[stage].settings]
    return fingerprint(stage, STAGES[stage].version, season, sources, settings) if sources else None


def _digest(path: Path) -> str:
    try:
        return file_digest(path)
    except OSError as error:  # The reader will name the file and the fix.
        return f"unreadable: {error.errno}"
