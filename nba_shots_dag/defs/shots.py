"""The assets from a game's file to its graphs, and the report on its releases."""

import dagster as dg
import pandas as pd

from nba_shots_dag.defs.metadata import column_schema, preview, rejected_games_check, warning_check
from nba_shots_dag.defs.partitions import game_ranges, games
from nba_shots_dag.defs.resources import ExecutorResource, ProjectResource
from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES
from nba_shots_dag.pipeline.game_stages import graphs_jobs, run_jobs, shots_jobs, tracking_jobs
from nba_shots_dag.pipeline.games import corrected_games, load_graphs, load_shots
from nba_shots_dag.pipeline.league import RELEASE_REPORT
from nba_shots_dag.pipeline.versions import CODE_VERSIONS
from nba_shots_dag.shots.release_checks import SHARES, release_checks
from nba_shots_dag.storage.store import Facts
from nba_shots_dag.warehouse.tables.shots import SHOTS

_PREVIEWED = [
    *("event_id", "shooter_name", "made", "status"),
    *("logged_clock", "release_clock", "shot_distance_ft", "closest_defender_ft"),
]


@dg.asset(
    group_name="shots",
    partitions_def=games,
    backfill_policy=game_ranges,
    code_version=CODE_VERSIONS["raw_tracking"],
    kinds={"numpy"},
    check_specs=[
        dg.AssetCheckSpec(
            "files_usable", asset="raw_tracking", description="No game file has been rejected."
        )
    ],
)
def raw_tracking(
    context: dg.AssetExecutionContext, project: ProjectResource, executor: ExecutorResource
) -> dg.MaterializeResult:
    """One frame per time stamp: a game's overlapping SportVU events, stitched in time order."""
    with project.open() as opened:
        facts = run_jobs(tracking_jobs(opened, context.partition_keys), executor.map_jobs)
        for game_id, game in _describe(context, facts):
            shown = {**game["game"], "roster": preview(pd.DataFrame(game["players"]))}
            context.add_asset_metadata(shown, partition_key=game_id)
        return dg.MaterializeResult(check_results=[rejected_games_check(opened.home)])


@dg.asset(
    group_name="shots",
    deps=[raw_tracking],
    partitions_def=games,
    backfill_policy=game_ranges,
    code_version=CODE_VERSIONS["corrected_shots"],
    kinds={"parquet"},
    metadata=column_schema(SHOTS),
)
def corrected_shots(
    context: dg.AssetExecutionContext, project: ProjectResource, executor: ExecutorResource
) -> None:
    """One row per logged attempt, with the moment of its release or the reason for having none."""
    with project.open() as opened:
        facts = run_jobs(shots_jobs(opened, context.partition_keys), executor.map_jobs)
        for game_id, _ in _describe(context, facts):
            shown = {"preview": preview(load_shots(opened.home, [game_id])[_PREVIEWED])}
            context.add_asset_metadata(shown, partition_key=game_id)


@dg.asset(
    group_name="shots",
    deps=[corrected_shots],
    partitions_def=games,
    backfill_policy=game_ranges,
    code_version=CODE_VERSIONS["shot_graphs"],
    kinds={"pytorch"},
)
def shot_graphs(
    context: dg.AssetExecutionContext, project: ProjectResource, executor: ExecutorResource
) -> None:
    """One graph per found shot: ten players and the ball over the frames up to the release."""
    with project.open() as opened:
        facts = run_jobs(graphs_jobs(opened, context.partition_keys), executor.map_jobs)
        for game_id, _ in _describe(context, facts):
            at_release = load_graphs(opened.home, game_id, opened.settings.graphs).nodes[:1, -1]
            nodes = pd.DataFrame(at_release.reshape(-1, len(NODE_FEATURES)), columns=NODE_FEATURES)
            shown = {"first shot's nodes at the release": preview(nodes, most=len(nodes))}
            context.add_asset_metadata(shown, partition_key=game_id)


@dg.asset(
    group_name="shots",
    deps=[corrected_shots],
    code_version=CODE_VERSIONS["release_report"],
    kinds={"html"},
    check_specs=[
        dg.AssetCheckSpec(name, asset="release_report", description=f"{floor:.0%} of {meaning}.")
        for name, (meaning, floor) in SHARES.items()
    ],
)
def release_report(project: ProjectResource) -> dg.MaterializeResult:
    """One page on whether the releases are the right frames, by labels kept from the finder."""
    with project.open() as opened:
        home = opened.home
        output = RELEASE_REPORT.refresh(home)
        checks = release_checks(load_shots(home, corrected_games(home)))
    shown = {**output.facts, "page": dg.MetadataValue.path(home.release_report)} if output else {}
    results = [warning_check(c.passed, c.detail, name=c.Index) for c in checks.itertuples()]
    return dg.MaterializeResult(metadata=shown, check_results=results)


def _describe(
    context: dg.AssetExecutionContext, facts: dict[str, Facts]
) -> list[tuple[str, Facts]]:
    """Give each partition its status and counts, and return the games that were not rejected.

    Raising for one game would fail its whole range and keep a backfill from reaching the model.
    """
    for game_id in context.partition_keys:
        game = facts.get(game_id)
        shown: Facts
        if game is None:
            shown = {"status": "left as it is: not in the data folder, or not read yet"}
        elif "rejected" in game:
            shown = {"status": "rejected", "reason": game["rejected"]}
            context.log.warning("Rejected %s. %s", game_id, game["rejected"])
        else:
            shown = {"status": "ok"} | {n: v for n, v in game.items() if isinstance(v, int)}
        context.add_asset_metadata(shown, partition_key=game_id)
    return [(game_id, game) for game_id, game in facts.items() if "rejected" not in game]
