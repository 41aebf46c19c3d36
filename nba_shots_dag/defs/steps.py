"""What one step of a Dagster run does, whether of an asset or of `catch_up`."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import dagster as dg

from nba_shots_dag.defs.events import check_evaluations, materialisations, untold
from nba_shots_dag.defs.partitions import mark_failed, register_partitions
from nba_shots_dag.defs.resources import failing_plainly
from nba_shots_dag.pipeline import workers
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.stage import Grain, Machine, Stage

RESOURCES = {"project", "executor", "gpu", "tracker"}

Event = dg.AssetMaterialization | dg.AssetCheckEvaluation


@dataclass(frozen=True)
class Step:
    context: dg.OpExecutionContext
    progress: Progress

    def run(self, stage: Stage, keys: Collection[str], selected: bool = True) -> Iterator[Event]:
        """Bring a stage up to date for `keys`, and give the events of all that Dagster lacks.

        The stages that it draws on go first, so no selection can mix old settings with new.
        """
        progress = self.progress
        for earlier in stage.lineage[:-1]:
            its_keys = keys if earlier.grain == stage.grain else progress.keys(earlier.grain)
            if stale := [key for key in its_keys if progress.is_stale(earlier, key)]:
                self.context.log.info(
                    "%s needs %s to be up to date first.", stage.name, earlier.name
                )
                yield from self._refresh(earlier, stale, force=False, always_tell=False)
        yield from self._refresh(stage, keys, progress.project.forces(stage), selected)

    def _refresh(
        self, stage: Stage, keys: Collection[str], force: bool, always_tell: bool
    ) -> Iterator[Event]:
        context, progress = self.context, self.progress
        instance, gpu, tracker = context.instance, context.resources.gpu, context.resources.tracker
        workers.progress.info(stage.name)
        machine = Machine(context.resources.executor.map_jobs, gpu.name, gpu.hold)
        redone = progress.refresh(stage, keys, machine, force)
        if "mlflow" in stage.kinds or stage.closes_run:
            tracker.send_queued(progress.project.home)
        said = f"{len(redone)} of {len(keys)} {stage.grain}" if any(redone) else bool(redone)
        context.log.info("%s redone: %s", stage.name, said)
        told = keys if always_tell else {*redone, *untold(instance, progress, stage, keys)}
        yield from materialisations(instance, progress, stage, sorted(told), redone, tracker)
        yield from check_evaluations(instance, progress, stage)
        for line in progress.cautions(stage, told):
            context.log.warning("%s", line)
        mark_failed(context, progress, stage, told)


@contextmanager
def open_step(
    context: dg.OpExecutionContext, stage: Stage, reread: Collection[str] | None = ()
) -> Iterator[Step]:
    """Hold the stage's lock. `reread` names those whose files count, and None means all."""
    with failing_plainly(), context.resources.project.chosen_home().lock(stage.lock):
        project, grain = context.resources.project.current(), stage.grain
        if grain != Grain.HOME and (reread is None or reread):
            held = project.adopt(grain).origins
            register_partitions(context.instance, grain, held)
            reread = [key for key in held if reread is None or key in reread]
        progress = Progress(project, {grain: set(reread or ())})
        yield Step(context, progress)
