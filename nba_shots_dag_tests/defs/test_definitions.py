import dagster as dg
from hypothesis import given
from hypothesis import strategies as st
from nba_shots_dag.defs.shots import shot_graphs

from nba_shots_dag.definitions import defs
from nba_shots_dag.defs.catch_up import covering_ranges
from nba_shots_dag.defs.instance import open_instance
from nba_shots_dag.defs.jobs import ASSETS
from nba_shots_dag.storage.games import game_store


def test_the_definitions_load_and_all_is_described():
    dg.Definitions.validate_loadable(defs)
    assert all(spec.description for asset in ASSETS for spec in asset.specs)
    assert all(check.description for asset in ASSETS for check in asset.check_specs)


def test_both_branches_lead_to_the_warehouse():
    upstream = dg.AssetSelection.assets("warehouse").upstream().resolve(ASSETS)
    assert {key.to_user_string() for key in upstream} >= {
        *("raw_tracking", "corrected_shots", "shot_graphs", "shot_model"),
        *("shot_quality", "embeddings", "player_metrics", "three_point_rating", "quantile_models"),
    }


def test_the_command_leaves_its_work_in_dagster(built_home):
    with open_instance(built_home) as instance:
        latest = {
            a.key.to_user_string(): instance.get_latest_materialization_event(a.key) for a in ASSETS
        }
        assert len(instance.get_materialized_partitions(shot_graphs.key)) == 8
    assert [name for name, event in latest.items() if event is None] == ["model_sweep"]
    assert (
        "/runs/" in latest["shot_model"].asset_materialization.metadata["MLflow: gnn_brier"].value
    )
    assert latest["corrected_shots"].asset_materialization.metadata["preview"].records


def test_the_launchpad_changes_a_setting_for_one_run(built_site, tmp_path, monkeypatch):
    site, game_id = built_site.copy(tmp_path / "copy"), "0091500001"
    monkeypatch.setenv("NBA_SHOTS_HOME", str(site.home.root))
    saved = site.home.settings_file.read_text()
    config = {"settings": {"graphs": {"neighbours": 2}}}
    with open_instance(site.home) as instance:
        defs.resolve_job_def("games").execute_in_process(
            {"resources": {"project": {"config": config}}}, instance, game_id
        )
    assert game_store(site.home, game_id, "shot_graphs").current().facts["neighbours"] == 2
    assert site.home.settings_file.read_text() == saved


@given(st.sets(st.integers(0, 39)), st.integers(1, 10))
def test_ranges_cover_what_is_wanted_once_and_stay_short(wanted, most):
    ranges = list(covering_ranges(list(range(40)), wanted, most))
    covered = [key for keys in ranges for key in keys]
    assert wanted <= set(covered)
    assert len(covered) == len(set(covered))
    assert all(len(keys) <= most and {keys[0], keys[-1]} <= wanted for keys in ranges)
    assert len(ranges) <= -(-40 // most)
