import shutil
from dataclasses import asdict, replace

import pytest

from nba_shots_dag.defs.instance import open_instance
from nba_shots_dag.pipeline.seasons import rating_forecast
from nba_shots_dag.simulation.season import simulate_season
from nba_shots_dag.storage.tracker_queue import queued_runs
from nba_shots_dag.warehouse.tables.shooters import RATING_FORECASTS
from nba_shots_dag_tests.homes import Site
from nba_shots_dag_tests.seasons import QUICK, SEASON, edit_table, table_path

EARLIER = "2014-15"
HOSTILE_NAME = "<script>$\\frac{x$ {0}</script>"
DOUBLED = [2 * weight for weight in QUICK.rating_weights]


def configured(folder, settings=QUICK):
    return Site(folder).configure(shooters=asdict(settings))


def rebuilt(site, season=SEASON):
    return [name for name, keys in site.refresh("shooters").items() if season in keys]


def page(site, season=SEASON):
    return site.home.reports / f"shooters-{season}.html"


def best_ratings(site, table="player_metrics", column="three_point_rating"):
    return dict(site.query(f"SELECT season, max({column}) FROM {table} GROUP BY season"))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    site = configured(tmp_path_factory.mktemp("seasons"))
    for season in (EARLIER, SEASON):
        simulate_season(site.data, season)
        edit_table(
            site.data, "base", lambda t: t.assign(PLAYER_NAME=t.PLAYER_NAME + HOSTILE_NAME), season
        )
    site.refresh("shooters")
    return site


@pytest.fixture
def site(finished, tmp_path):
    site = finished.copy(tmp_path / "copy")
    assert site.refresh("shooters") == {}
    return site


def test_every_player_and_every_fit_is_accounted_for(site):
    ids = "SELECT season, player_id FROM"
    rated = site.query(f"{ids} player_metrics UNION ALL {ids} excluded_players ORDER BY ALL")
    assert rated == site.query(f"{ids} player_seasons ORDER BY ALL")
    terms = f"SELECT model, count(*) FROM coefficients WHERE season = '{SEASON}' GROUP BY model"
    assert dict(site.query(terms)) == {"balqr": 55, "blasso": 55}
    names = {run.name for run in queued_runs(site.home)}
    assert names == {f"{s} {fit}" for s in (EARLIER, SEASON) for fit in ("balqr-0.5", "blasso")}


def test_pages_tell_of_the_planted_effects_and_keep_names_as_text(site):
    season, trends = page(site).read_text(), (site.home.reports / "shooter-trends.html").read_text()
    assert "the clear effects are points per outside touch (+" in season
    assert "Holds:</strong> points per outside touch (+" in trends
    assert all("&lt;script&gt;" in text and "<script>" not in text for text in (season, trends))


def test_two_seasons_get_the_leaders_and_no_list(site):
    trends = (site.home.reports / "shooter-trends.html").read_text()
    assert "There is no list" in trends
    assert "three seasons in a row" in trends
    assert f"{best_ratings(site)[SEASON]:.1f}" in trends
    assert site.query("FROM rating_forecasts") == []


def test_a_third_season_brings_a_forecast_that_needs_no_fits(site, monkeypatch):
    monkeypatch.setattr("nba_shots_dag.pipeline.stages.all_stages", lambda: rating_forecast.lineage)
    simulate_season(site.data, "2016-17")
    edit_table(site.data, "base", lambda table: table.assign(AGE=25), "2016-17")
    site.refresh("shooters")
    rows = RATING_FORECASTS.read(rating_forecast.store(site.home).current().folder)
    coming = rows[rows.next_rating.isna()]
    assert set(zip(coming.season, coming.age, strict=True)) == {("2016-17", 25)}
    assert coming.listed.sum() == 15


def test_a_table_saved_again_with_the_same_figures_is_not_fitted_again(site):
    edit_table(site.data, "drives", lambda table: table[::-1])
    assert rebuilt(site) == ["player_metrics"]


def test_a_setting_redoes_only_what_it_bears_on(site):
    redone = configured(site.folder, replace(QUICK, folds=4)).refresh("shooters")
    assert list(redone) == ["rating_validation", "shooter_report", "season_trends", "warehouse"]


def test_launchpad_settings_never_mix_with_older_ones(site):
    before, best = site.tables(), best_ratings(site)[SEASON]
    with open_instance(site.home) as instance:
        instance.add_dynamic_partitions("seasons", [EARLIER, SEASON])
    changed = {"shooters": {"rating_weights": DOUBLED, "quantiles": [0.5, 0.75]}}
    site.launch("seasons", "three_point_rating", partitions=[SEASON], settings=changed)
    half_way = site.launch("league", "warehouse")
    assert [check.passed for check in half_way.get_asset_check_evaluations()] == [False]
    assert site.tables() == before

    assert site.launch("seasons", "shooter_report", partitions=[SEASON]).success
    text = page(site).read_text()
    assert f"{2 * best:.1f}" in text
    assert "75th" in text
    assert f"{DOUBLED[0]:g}" in text

    assert site.launch("league", "rating_forecast", "season_trends", "warehouse").success
    assert best_ratings(site)[SEASON] == pytest.approx(2 * best)
    assert best_ratings(site, "rating_predictions", "actual") == best_ratings(site)
    assert site.query("SELECT DISTINCT seasons FROM effect_stability WHERE term = 'steals'") == [
        (2,)
    ]


def test_new_weights_hold_for_the_seasons_of_another_folder_too(site, tmp_path):
    before, other = (
        best_ratings(site),
        configured(tmp_path / "other", replace(QUICK, rating_weights=DOUBLED)),
    )
    shutil.move(site.home.root, other.home.root)
    shutil.move(site.data, other.data)
    shutil.rmtree(other.data / "seasons" / EARLIER)
    other.refresh("shooters")
    assert best_ratings(other) == pytest.approx({s: 2 * best for s, best in before.items()})


def test_a_deleted_page_comes_back(site):
    content = page(site).read_bytes()
    page(site).unlink()
    assert site.refresh("shooters") == {}
    assert page(site).read_bytes() == content


def test_a_season_that_breaks_keeps_its_last_good_results_and_a_new_one_is_rejected(site):
    before = site.tables()
    table_path(site.data, "drives").unlink()
    shutil.copytree(site.data / "seasons" / SEASON, site.data / "seasons" / "2016-17")
    printed = site.run("--only", "shooters")
    assert f"Kept the last good results of {SEASON}." in printed
    assert "Rejected 2016-17" in printed
    assert printed.count("no table drives") == 2
    assert site.tables() == before
    assert page(site).exists()


def test_a_fit_that_did_not_converge_is_not_published(site, monkeypatch):
    monkeypatch.setattr("nba_shots_dag.shooters.checks.r_hat_faults", lambda *_: ["They disagree."])
    edit_table(site.data, "defense", lambda table: table.assign(BLK=0))
    printed = site.run("--only", "shooters")
    assert "BLK of defense.csv is left out" in printed
    assert f"Rejected {SEASON}: Its fits did not converge" in printed
    assert "They disagree." in printed
    assert site.query("SELECT DISTINCT season FROM coefficients") == [(EARLIER,)]
    assert not page(site).exists()
    assert "needs two seasons" in (site.home.reports / "shooter-trends.html").read_text()


def test_a_removed_season_loses_its_page(site):
    shutil.rmtree(site.data / "seasons" / EARLIER)
    site.refresh("shooters")
    assert not page(site, EARLIER).exists()
    assert best_ratings(site).keys() == {SEASON}


def test_a_metric_that_never_varies_is_left_out_with_a_warning(site):
    edit_table(site.data, "defense", lambda table: table.assign(BLK=0))
    site.refresh("shooters")
    assert "Left out: blocks" in page(site).read_text()
    assert site.query(f"FROM coefficients WHERE term = 'blocks' AND season = '{SEASON}'") == []
