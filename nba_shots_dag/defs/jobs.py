"""All of Dagster's definitions, made from the stages."""

from collections.abc import Mapping

import dagster as dg

from nba_shots_dag.defs import automation
from nba_shots_dag.defs.assets import assets_of
from nba_shots_dag.defs.catch_up import catch_up_job
from nba_shots_dag.pipeline.stage import Grain
from nba_shots_dag.pipeline.stages import all_stages

_JOBS = {
    Grain.GAME: "Games, from their files to graphs.",
    Grain.SEASON: "Seasons, from their player tables to quantile models.",
    Grain.HOME: "All that draws on every game or season, up to the warehouse.",
}


def definitions(resources: Mapping[str, object]) -> dg.Definitions:
    stages = all_stages()
    assets = {grain: assets_of(stages, grain) for grain in _JOBS}
    jobs = [dg.define_asset_job(g.value, assets[g], description=text) for g, text in _JOBS.items()]
    return dg.Definitions(
        assets=[asset for some in assets.values() for asset in some],
        jobs=[*jobs, catch_up_job(stages)],
        sensors=[automation.register_files, automation.process_changes],
        schedules=[automation.nightly_catch_up, automation.weekly_retrain],
        resources=resources,
        # The stages spread their own work, and a process for each step would add seconds to it.
        executor=dg.in_process_executor,
    )
