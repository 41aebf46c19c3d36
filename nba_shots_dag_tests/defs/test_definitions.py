"""What Dagster shows must be what the home holds."""

import dagster as dg
from dagster._core.definitions.data_version import CachingStaleStatusResolver
from dagster._core.loader import LoadingContextForTest

from nba_shots_dag.definitions import defs
from nba_shots_dag.defs.instance import open_instance
from nba_shots_dag.defs.partitions import PARTITIONS
from nba_shots_dag.model.checks import Verdict
from nba_shots_dag.pipeline.project import last_settings
from nba_shots_dag.pipeline.stage import Grain
from nba_shots_dag.pipeline.stages import all_stages

GAMES = [f"009150000{number}" for number in (1, 2, 3)]


def stale_in_dagster(site):
    """The assets that its UI marks as unsynced, for any partition."""
    with open_instance(site.home) as instance:
        resolver = CachingStaleStatusResolver(
            instance, defs.resolve_asset_graph(), LoadingContextForTest(instance)
        )
        return {
            stage.name
            for stage in all_stages()
            for key in instance.get_dynamic_partitions(stage.grain.value) or [None]
            if resolver.get_status(dg.AssetKey(stage.name), key).name == "STALE"
        }


def latest_check(site, asset, name):
    key = dg.AssetCheckKey(dg.AssetKey(asset), name)
    with open_instance(site.home) as instance:
        return instance.get_latest_asset_check_evaluation_record(key).evaluation


def partition_statuses(site):
    with open_instance(site.home) as instance:
        found = instance.get_status_by_partition(
            dg.AssetKey("corrected_shots"), GAMES, PARTITIONS[Grain.GAME]
        )
    return [found[game_id].name for game_id in GAMES]


def test_the_definitions_load_and_all_is_described():
    dg.Definitions.validate_loadable(defs)
    assert all(spec.description for asset in defs.assets for spec in asset.specs)
    assert all(check.description for asset in defs.assets for check in asset.check_specs)


def test_both_branches_lead_to_the_warehouse():
    upstream = dg.AssetSelection.assets("warehouse").upstream().resolve(defs.assets)
    assert {key.to_user_string() for key in upstream} >= {
        *("raw_tracking", "corrected_shots", "shot_graphs", "shot_model"),
        *("shot_quality", "embeddings", "player_metrics", "three_point_rating", "quantile_models"),
    }


def test_the_command_leaves_its_work_in_dagster(built_site):
    with open_instance(built_site.home) as instance:
        latest = {
            s.name: instance.get_latest_materialization_event(dg.AssetKey(s.name))
            for s in all_stages()
        }
        assert len(instance.get_materialized_partitions(dg.AssetKey("shot_graphs"))) == 8
    assert [name for name, event in latest.items() if event is None] == ["model_sweep"]
    links = latest["shot_model"].asset_materialization.metadata
    assert "/runs/" in links["MLflow: gnn_brier"].value
    assert "compare-runs?" in links["MLflow: compare"].value
    assert links["MLflow: compare"].value.endswith("workflowType=machine_learning")
    assert latest["corrected_shots"].asset_materialization.metadata["preview"].records
    assert stale_in_dagster(built_site) == set()
    few_shots = latest_check(built_site, "shot_model", "enough_shots")
    assert not few_shots.passed
    assert "learned from only" in few_shots.description


def test_a_no_op_makes_nothing_stale_and_a_new_champion_does(built_site, tmp_path, monkeypatch):
    site = built_site.copy(tmp_path / "copy")
    assert site.launch("games", partitions=GAMES[:2]).success
    assert site.launch("league", "shot_model", "shot_quality").success
    assert stale_in_dagster(site) == set()

    monkeypatch.setattr("nba_shots_dag.reports.calibration_figures.model_figures", lambda _: {})
    monkeypatch.setattr(
        "nba_shots_dag.pipeline.registry._judge", lambda *_: Verdict(True, "As told.")
    )
    changed = site.launch("league", "shot_model", settings={"model": {"losses": ["brier"]}})
    with open_instance(site.home) as instance:
        assert instance.get_run_by_id(changed.run_id).tags["changed"].startswith("model.losses: ")
    assert last_settings(site.home).recipe("cpu").model.losses == ("brier",)
    assert stale_in_dagster(site) >= {
        "shot_quality",
        "embeddings",
        "calibration_report",
        "warehouse",
    }


def test_the_launchpad_redoes_a_fresh_asset_when_asked(tiny_site):
    tiny_site.run("--only", "shots")
    for redo in ([], ["shot_graphs"]):
        result = tiny_site.launch("games", "shot_graphs", partitions=GAMES[:1], redo=redo)
        [event] = result.get_asset_materialization_events()
        assert event.materialization.metadata["redone"].value == bool(redo)


def test_a_game_without_labels_shows_as_failed_until_it_is_mended(tiny_site):
    site, events = tiny_site, tiny_site.data / "events" / f"{GAMES[1]}.csv"
    (site.data / "shots").rename(site.folder / "shots")
    kept_aside = events.rename(site.folder / events.name)
    site.run("--only", "shots")
    assert partition_statuses(site) == ["MATERIALIZED", "FAILED", "MATERIALIZED"]
    assert GAMES[1] in latest_check(site, "corrected_shots", "files_usable").description

    kept_aside.rename(events)
    assert site.launch("games", partitions=GAMES[1:2]).success
    assert partition_statuses(site) == ["MATERIALIZED"] * 3
    assert latest_check(site, "corrected_shots", "files_usable").passed
    assert stale_in_dagster(site) >= {"game_list", "release_report", "warehouse"}
