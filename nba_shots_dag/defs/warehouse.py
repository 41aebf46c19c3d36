"""The asset where both branches meet."""

import dagster as dg

from nba_shots_dag.defs import shooters
from nba_shots_dag.defs.metadata import rejected_games_check
from nba_shots_dag.defs.model import embeddings, shot_quality
from nba_shots_dag.defs.resources import ProjectResource
from nba_shots_dag.defs.tracker import TrackerResource
from nba_shots_dag.pipeline.experiments import tracker_is_behind
from nba_shots_dag.pipeline.publish import publish
from nba_shots_dag.pipeline.versions import CODE_VERSIONS


@dg.asset(
    group_name="warehouse",
    deps=[shot_quality, embeddings, shooters.quantile_models, shooters.season_trends],
    code_version=CODE_VERSIONS["warehouse"],
    kinds={"duckdb"},
    check_specs=[
        dg.AssetCheckSpec(
            "no_rejected_games", asset="warehouse", description="No game file is left out."
        )
    ],
)
def warehouse(project: ProjectResource, tracker: TrackerResource) -> dg.MaterializeResult:
    """`warehouse.duckdb`: every table, built beside the old file and then put in its place."""
    with project.open() as opened:
        home = opened.home
        rows = publish(home).facts["rows"]
        tracker.send_queued(home)
        shown = {"file": dg.MetadataValue.path(home.warehouse), "simulated": home.simulated, **rows}
        if tracker_is_behind(home):
            shown["MLflow"] = "It did not answer. Its records wait for the next run."
        return dg.MaterializeResult(metadata=shown, check_results=[rejected_games_check(home)])
