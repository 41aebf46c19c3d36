import shutil
from dataclasses import asdict, replace

import pytest
from nba_shots_dag.pipeline.season_trends import run_trends, summary_is_stale

from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.seasons import STAGES, run_stage, season_is_stale, stage_output
from nba_shots_dag.settings import Settings
from nba_shots_dag.simulation.season import simulate_season
from nba_shots_dag.storage.tracker_queue import queued_runs
from nba_shots_dag.warehouse.tables import shooters as tables
from nba_shots_dag_tests.seasons import QUICK, SEASON, edit_table, table_path

EARLIER = "2014-15"
HOSTILE_NAME = "<script>$\\frac{x$ {0}</script>"


def project_in(folder, settings=QUICK):
    return Project(
        Home(folder / "home"),
        folder / "data",
        Settings().with_changes({"shooters": asdict(settings)}),
    )


def rebuilt(project, season=SEASON):
    """Run every stage, and name those that had work to do."""
    names = []
    for stage in STAGES:
        before = stage_output(project.home, season, stage)
        if run_stage(project, season, stage) != before:
            names.append(stage)
    return names


def rows(project, stage, table):
    return table.read(stage_output(project.home, SEASON, stage).folder)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seasons")
    project = project_in(folder)
    project.home.create()
    for season in (EARLIER, SEASON):
        simulate_season(project.data, season)
        edit_table(
            project.data,
            "base",
            lambda t: t.assign(PLAYER_NAME=t.PLAYER_NAME + HOSTILE_NAME),
            season,
        )
        rebuilt(project, season)
    run_trends(project)
    return folder


@pytest.fixture
def project(finished, tmp_path):
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    return project_in(tmp_path)


def test_every_player_and_every_fit_is_accounted_for(project):
    kept = rows(project, "three_point_rating", tables.PLAYER_METRICS)
    left_out = rows(project, "three_point_rating", tables.EXCLUDED_PLAYERS)
    everyone = rows(project, "player_metrics", tables.PLAYER_SEASONS)
    assert sorted([*kept.player_id, *left_out.player_id]) == sorted(everyone.player_id)
    coefficients = rows(project, "quantile_models", tables.COEFFICIENTS)
    assert coefficients.model.value_counts().to_dict() == {"balqr": 55, "blasso": 55}
    names = {run.name for run in queued_runs(project.home)}
    assert names == {f"{s} {fit}" for s in (EARLIER, SEASON) for fit in ("balqr-0.5", "blasso")}


def test_pages_tell_of_the_planted_effects_and_keep_names_as_text(project):
    season = (project.home.reports / "shooters-2015-16.html").read_text()
    trends = (project.home.reports / "shooter-trends.html").read_text()
    assert "the clear effects are points per outside touch (+" in season
    assert "Holds:</strong> points per outside touch (+" in trends
    assert all("&lt;script&gt;" in page and "<script>" not in page for page in (season, trends))


def test_a_fresh_season_is_skipped(project):
    assert not season_is_stale(project, SEASON)
    assert not summary_is_stale(project)
    assert rebuilt(project) == []


def test_a_table_saved_again_with_the_same_figures_is_not_fitted_again(project):
    edit_table(project.data, "drives", lambda table: table[::-1])
    assert season_is_stale(project, SEASON)
    assert not season_is_stale(project, EARLIER)
    assert rebuilt(project) == ["player_metrics", "three_point_rating", "shooter_report"]


def test_a_setting_redoes_only_what_it_bears_on(project, tmp_path):
    changed = project_in(tmp_path, replace(QUICK, folds=4))
    assert rebuilt(changed) == ["rating_validation", "shooter_report"]
    assert summary_is_stale(changed)


def test_a_deleted_page_comes_back(project):
    page = project.home.reports / "shooters-2015-16.html"
    content = page.read_bytes()
    page.unlink()
    assert season_is_stale(project, SEASON)
    assert rebuilt(project) == []
    assert page.read_bytes() == content


def test_a_broken_season_is_rejected_and_leaves_no_old_results(project):
    table_path(project.data, "drives").unlink()
    rebuilt(project)
    assert (
        "no table drives" in stage_output(project.home, SEASON, "player_metrics").facts["rejected"]
    )
    assert not list((project.home.seasons / SEASON).rglob("*.parquet"))
    assert not (project.home.reports / "shooters-2015-16.html").exists()
    assert not season_is_stale(project, SEASON)
    assert run_trends(project).facts["seasons"] == [EARLIER]
    assert "needs two seasons" in (project.home.reports / "shooter-trends.html").read_text()


def test_a_removed_season_loses_its_page(project):
    shutil.rmtree(project.home.seasons / EARLIER)
    assert summary_is_stale(project)
    run_trends(project)
    assert not (project.home.reports / "shooters-2014-15.html").exists()


def test_a_season_of_another_data_folder_stays(project):
    shutil.rmtree(project.data)
    assert not season_is_stale(project, SEASON)
    assert rebuilt(project) == []


def test_a_metric_that_never_varies_is_left_out_with_a_warning(project):
    edit_table(project.data, "defense", lambda table: table.assign(BLK=0))
    assert rebuilt(project) == list(STAGES)
    [warning] = stage_output(project.home, SEASON, "quantile_models").facts["warnings"]
    assert "blocks is the same for every player" in warning
