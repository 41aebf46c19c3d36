import dataclasses

import dagster as dg

from nba_shots_dag.defs import shooters
from nba_shots_dag.defs.resources import ExecutorResource, ProjectResource
from nba_shots_dag.defs.tracker import TrackerResource, embedded_store
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.seasons import STAGES
from nba_shots_dag.simulation.season import simulate_season
from nba_shots_dag_tests.seasons import QUICK, SEASON, table_path

BROKEN = "2014-15"


def test_a_range_of_seasons_goes_on_past_a_rejected_one_and_logs_each_fit(tmp_path):
    data, home = tmp_path / "data", Home(tmp_path / "home")
    for season in (BROKEN, SEASON):
        simulate_season(data, season)
    table_path(data, "passing", BROKEN).unlink()
    settings = {"shooters": dataclasses.asdict(QUICK) | {"folds": 10}}
    with dg.DagsterInstance.ephemeral() as instance:
        instance.add_dynamic_partitions("seasons", [BROKEN, SEASON])
        result = dg.materialize(
            [getattr(shooters, stage) for stage in STAGES],
            instance=instance,
            resources={
                "project": ProjectResource(home=str(home.root), data=str(data), settings=settings),
                "executor": ExecutorResource(processes=1),
                "tracker": TrackerResource(),
            },
            tags={
                "dagster/asset_partition_range_start": BROKEN,
                "dagster/asset_partition_range_end": SEASON,
            },
        )
    statuses = {
        event.partition: event.metadata["status"].value
        for event in result.asset_materializations_for_node("quantile_models")
    }
    assert statuses == {BROKEN: "skipped", SEASON: "ok"}
    checks = {check.check_name: check for check in result.get_asset_check_evaluations()}
    assert "no table passing" in checks["tables_usable"].metadata[BROKEN].value
    assert {name for name, check in checks.items() if not check.passed} == {"tables_usable"}
    assert {"r_hat", "effective_sample_size"} < checks.keys()

    from mlflow import MlflowClient

    client = MlflowClient(embedded_store(home))
    runs = client.search_runs([client.get_experiment_by_name("shooters").experiment_id])
    files = {file.path for run in runs for file in client.list_artifacts(run.info.run_id)}
    assert files == {"balqr-0.5.nc", "blasso.nc"}
    assert all(run.data.metrics["min_ess"] >= QUICK.target_ess for run in runs)
