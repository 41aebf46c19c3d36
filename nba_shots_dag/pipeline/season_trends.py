"""The stage that draws on all the seasons of a home."""

from pathlib import Path

import pandas as pd

from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.pages import REPORT_FILE, is_published, publish_page
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.seasons import is_usable, stage_output, stored_seasons
from nba_shots_dag.reports.shooter_pages import TRENDS_PAGE, season_page
from nba_shots_dag.shooters.trends import SeasonResults, compare_seasons
from nba_shots_dag.storage.store import Facts, Output, Store, fingerprint
from nba_shots_dag.warehouse.tables import shooters as tables

TRENDS_VERSION = "1"
_INPUTS = ("three_point_rating", "quantile_models", "rating_validation")


def summary_is_stale(project: Project) -> bool:
    home = project.home
    output = _store(home).current()
    if output is None:
        return bool(stored_seasons(home))
    is_fresh = output.fingerprint == _wanted(_fitted_seasons(home))
    return not (is_fresh and is_published(output, home.reports / TRENDS_PAGE))


def run_trends(project: Project) -> Output:
    """Compare the home's seasons, and take down the pages of seasons that have left it."""
    home = project.home
    seasons = _fitted_seasons(home)

    def build(folder: Path) -> Facts:
        if seasons:
            _compare(home, folder, [_results(season, *found) for season, found in seasons.items()])
        return {"seasons": list(seasons)}

    previous = _store(home).current()
    for season in previous.facts["seasons"] if previous else []:
        if season not in stored_seasons(home):
            (home.reports / season_page(season)).unlink(missing_ok=True)
    output = _store(home).ensure(_wanted(seasons), build)
    publish_page(output, home.reports / TRENDS_PAGE)
    return output


def _compare(home: Home, folder: Path, seasons: list[SeasonResults]) -> None:
    from nba_shots_dag.reports.shooter_trends import write_trends_report

    trends = compare_seasons(seasons)
    for table, rows in (
        (tables.EFFECT_STABILITY, trends.stability),
        (tables.NEXT_SEASON_SCORES, trends.next_season),
        (tables.PROMISE_FOLLOW_UP, trends.follow_up),
    ):
        if len(rows):
            table.write(folder, rows)
    write_trends_report(folder / REPORT_FILE, seasons, trends, simulated=home.simulated)


def _results(season: str, rating: Output, models: Output, validation: Output) -> SeasonResults:
    return SeasonResults(
        season=season,
        players=tables.PLAYER_METRICS.read(rating.folder),
        coefficients=tables.COEFFICIENTS.read(models.folder),
        offsets=pd.Series(dict(validation.facts["offsets"])),
        scores=tables.RATING_SCORES.read(validation.folder),
        promising=tables.PROMISING_PLAYERS.read(validation.folder),
    )


def _fitted_seasons(home: Home) -> dict[str, list[Output]]:
    found = {}
    for season in stored_seasons(home):
        outputs = (stage_output(home, season, stage) for stage in _INPUTS)
        found[season] = [output for output in outputs if output and is_usable(output)]
    return {season: outputs for season, outputs in found.items() if len(outputs) == len(_INPUTS)}


def _wanted(seasons: dict[str, list[Output]]) -> str:
    results = [output.fingerprint for outputs in seasons.values() for output in outputs]
    return fingerprint(TRENDS_VERSION, results)


def _store(home: Home) -> Store:
    return Store(home.league / "season_trends")
