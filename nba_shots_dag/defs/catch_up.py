"""Materialising what is new or stale. The command, the sensor and the schedules all do this."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import dagster as dg

from nba_shots_dag.defs import partitions
from nba_shots_dag.defs.instance import fail_killed_runs
from nba_shots_dag.defs.jobs import asset_definitions, keys_of
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.pipeline import league
from nba_shots_dag.pipeline.branches import BRANCHES
from nba_shots_dag.pipeline.experiments import tracker_is_behind
from nba_shots_dag.pipeline.game_stages import stale_games
from nba_shots_dag.pipeline.games import scorable_games
from nba_shots_dag.pipeline.origins import Holdings, adopt
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.publish import warehouse_is_stale
from nba_shots_dag.pipeline.season_trends import summary_is_stale
from nba_shots_dag.pipeline.seasons import season_is_stale
from nba_shots_dag.pipeline.sweep import sweep_is_stale
from nba_shots_dag.pipeline.training import wants_training

_PARTITIONS = {"games": partitions.games, "seasons": partitions.seasons}


def register_partitions(instance: dg.DagsterInstance, holdings: dict[str, Holdings]) -> None:
    for name, held in holdings.items():
        known = set(instance.get_dynamic_partitions(name))
        if new := [key for key in held.origins if key not in known]:
            instance.add_dynamic_partitions(name, new)
        for gone in known - held.origins.keys():
            instance.delete_dynamic_partition(name, gone)


def covering_ranges(keys: list[str], wanted: Collection[str], most: int) -> Iterator[list[str]]:
    """The fewest runs of at most `most` neighbouring keys that cover those `wanted`.

    A fresh key inside a range costs milliseconds, and another run would cost more.
    """
    places = [place for place, key in enumerate(keys) if key in wanted]
    while places:
        together = [place for place in places if place < places[0] + most]
        yield keys[together[0] : together[-1] + 1]
        places = places[len(together) :]


@dataclass
class CatchUp:
    """One pass over a home, as Dagster runs inside this process. Hold the home's lock."""

    instance: dg.DagsterInstance
    resources: Mapping[str, Any]
    branches: Collection[str] = tuple(BRANCHES)
    seasons: Collection[str] = ()  # Empty means all.
    retrain: bool = False
    redone: dict[str, list[str]] = field(default_factory=dict)  # By job: its keys or its assets.

    @cached_property
    def project(self) -> Project:
        return self.resources["project"].load()

    def run(self) -> dict[str, Holdings]:
        """Stop at the first failure, so that no model trains on half of the games."""
        project, holdings = self.project, adopt(self.project)
        fail_killed_runs(self.instance, project.home)
        register_partitions(self.instance, holdings)
        if "shots" in self.branches:
            games = holdings["games"].in_folder
            self._run_ranges("games", games, stale_games(project, games))
        if "shooters" in self.branches:
            found = holdings["seasons"].in_folder
            seasons = [season for season in found if season in (self.seasons or found)]
            self._run_ranges(
                "seasons", seasons, {s for s in seasons if season_is_stale(project, s)}
            )
        if stale := self._stale_league_assets():
            self._run("league", asset_selection=[dg.AssetKey(name) for name in stale])
            self.redone["league"] = stale
        return holdings

    def _run_ranges(self, job: str, keys: list[str], stale: set[str]) -> None:
        partitions_def = _PARTITIONS[job]
        for asset in keys_of(partitions_def):
            # A run may have been killed after storing a result and before telling Dagster.
            stale |= set(keys) - self.instance.get_materialized_partitions(asset)
        ordered = list(self.instance.get_dynamic_partitions(job))
        for keys_of_run in covering_ranges(ordered, stale, partitions.GAMES_PER_RUN):
            tags = {
                "dagster/asset_partition_range_start": keys_of_run[0],
                "dagster/asset_partition_range_end": keys_of_run[-1],
            }
            self._run(job, tags=tags)
        if stale:
            self.redone[job] = sorted(stale)

    def _stale_league_assets(self) -> list[str]:
        home = self.project.home
        stale = self._stale_model_assets() if "model" in self.branches else []
        if "shooters" in self.branches and summary_is_stale(self.project):
            stale.append("season_trends")
        if stale or warehouse_is_stale(home) or tracker_is_behind(home):
            stale.append("warehouse")
        if "shots" in self.branches and league.RELEASE_REPORT.is_stale(home):
            stale.append(league.RELEASE_REPORT.name)
        return stale

    def _stale_model_assets(self) -> list[str]:
        home, settings = self.project.home, self.project.settings
        stale = [stage.name for stage in league.MODEL_STAGES if stage.is_stale(home)]
        if scorable_games(home):
            # Finding the GPU means importing torch, and only the default preset depends on it.
            device = "cpu" if settings.preset else self.resources["gpu"].name()
            if wants_training(home, settings.recipe(device), self.retrain):
                stale = ["shot_model", *(stage.name for stage in league.MODEL_STAGES)]
            if sweep_is_stale(self.project, device):
                stale.append("model_sweep")
        return stale

    @cached_property
    def _definitions(self) -> dg.Definitions:
        return asset_definitions(self.resources)

    def _run(self, job: str, **selection: Any) -> None:
        run_config: dict[str, Any] = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
        if dg.AssetKey("shot_model") in selection.get("asset_selection", ()):
            run_config["ops"] = {"shot_model": {"config": {"retrain": self.retrain}}}
        result = self._definitions.resolve_job_def(job).execute_in_process(
            run_config, self.instance, raise_on_error=False, **selection
        )
        if not result.success:
            raise NbaShotsError("\n".join(_failures(result)))


def _failures(result: dg.ExecuteInProcessResult) -> Iterator[str]:
    """A `Failure` carries a message for users. Anything else is a bug, and needs its trace."""
    # The run's own failure repeats that of its steps, and matters only where no step began.
    for event in result.get_step_failure_events() or result.all_events:
        error = getattr(event.event_specific_data, "error", None)
        where = event.step_key or "The run"
        if error is None:
            continue
        if error.cls_name == "Failure":
            yield f"{where} failed. {error.message.partition('Failure: ')[2].strip()}"
        elif error.cls_name == dg.DagsterExecutionInterruptedError.__name__:
            yield f"{where} was interrupted."
        else:
            yield f"{where} failed.\n{(error.cause or error).to_string()}"
    yield "What was finished is kept, and the next run goes on from there."
