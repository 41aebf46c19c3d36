"""All assets, and the three jobs that they fall into: games and seasons cannot share a run."""

from collections.abc import Mapping

import dagster as dg

from nba_shots_dag.defs import model, partitions, shooters, shots, warehouse

ASSETS = [
    asset
    for asset in dg.load_assets_from_modules([shots, model, shooters, warehouse])
    if isinstance(asset, dg.AssetsDefinition)
]


def keys_of(partitions_def: dg.PartitionsDefinition | None) -> list[dg.AssetKey]:
    return [key for asset in ASSETS if asset.partitions_def == partitions_def for key in asset.keys]


def asset_definitions(resources: Mapping[str, object]) -> dg.Definitions:
    described = {
        "games": (partitions.games, "Games, from their files to graphs."),
        "seasons": (partitions.seasons, "Seasons, from their player tables to quantile models."),
        "league": (None, "All that draws on every game or season, up to the warehouse."),
    }
    return dg.Definitions(
        assets=ASSETS,
        jobs=[
            dg.define_asset_job(name, keys_of(partitions_def), description=description)
            for name, (partitions_def, description) in described.items()
        ],
        resources=resources,
        # The assets spread their own work, and a process for each step would add seconds to it.
        executor=dg.in_process_executor,
    )
