"""How far a home has got: what each stage holds, what it should hold, and closing the gap.

This is the only place that decides what is stale.
"""

import shutil
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.stage import PAGE_FILE, WHOLE_HOME, Grain, Machine, Source, Stage, Task
from nba_shots_dag.storage.origins import origins
from nba_shots_dag.storage.store import Facts, Output, fingerprint


@dataclass(frozen=True)
class Job:
    """A stage with its task, and what it lacks for that, if anything. Any worker can run it."""

    stage: Stage
    task: Task
    lacking: str | None

    def run(self) -> Output:
        task = self.task
        return self.stage.store(task.home, task.key).replace(task.fingerprint, self._build)

    def _build(self, folder: Path) -> Facts:
        if self.lacking:
            return {"skipped": self.lacking}
        stage, previous = self.stage, self.task.previous
        try:
            facts = stage.build(replace(self.task, folder=folder))
        except NbaShotsError as error:
            if stage.grain == Grain.HOME:
                raise
            # A result too, so that a bad file neither stops its neighbours nor is read again.
            facts = {"rejected": str(error)}
        # Once the code has changed, it is the old result that is in doubt, and not the file.
        is_good = (
            previous and not previous.unusable and previous.facts.get("_version") == stage.version
        )
        if "rejected" in facts and stage.reads_data and previous and is_good:
            shutil.copytree(previous.folder, folder, dirs_exist_ok=True)
            return previous.facts | {"kept": facts["rejected"]}
        return facts | {"_version": stage.version}


@dataclass
class Progress:
    """One look at a home. Take a new one whenever another run may have written."""

    project: Project
    reread: Mapping[Grain, Collection[str]] = field(default_factory=dict)
    """The games and seasons whose files count. For the others, what was read last stands."""
    _results: dict[tuple[Stage, str], Output | None] = field(default_factory=dict)
    _stale: dict[tuple[Stage, str], bool] = field(default_factory=dict)

    @cached_property
    def origins(self) -> dict[Grain, dict[str, Path]]:
        return {grain: origins(self.project.home, grain) for grain in (Grain.GAME, Grain.SEASON)}

    def keys(self, grain: Grain) -> list[str]:
        """Those that the home has begun on, or is about to."""
        if grain == Grain.HOME:
            return [WHOLE_HOME]
        home, wanted = self.project.home, set(self.reread.get(grain, ()))
        return [k for k in self.origins[grain] if k in wanted or home.folder_of(grain, k).exists()]

    def result(self, stage: Stage, key: str = WHOLE_HOME) -> Output | None:
        if (stage, key) not in self._results:
            home = self.project.home
            held = stage.store(home, key).current()
            self._results[stage, key] = held if held and stage.is_intact(home, held) else None
        return self._results[stage, key]

    def results(self, stage: Stage) -> dict[str, Output]:
        return {key: found for key in self.keys(stage.grain) if (found := self.result(stage, key))}

    def is_stale(self, stage: Stage, key: str = WHOLE_HOME) -> bool:
        """Whether this result, or any that it draws on, has to be built."""
        if (stage, key) not in self._stale:
            self._stale[stage, key] = any(
                self.is_stale(parent, each)
                for parent in stage.inputs
                for each in self._keys_for(parent, stage, key)
            ) or bool(self._job(stage, key))
        return self._stale[stage, key]

    def has_work(self, stage: Stage) -> bool:
        return any(
            self.is_stale(stage, key) or not self._is_published(stage, key)
            for key in self.keys(stage.grain)
        )

    def refresh(
        self, stage: Stage, keys: Collection[str], machine: Machine, force: bool = False
    ) -> list[str]:
        """Build those of its results that are stale, and name them. Its inputs must be fresh."""
        jobs = [job for key in keys if (job := self._job(stage, key, force))]
        if stage.grain == Grain.GAME:
            outputs = machine.map_jobs(Job.run, jobs)
        else:  # There are few of these, so each spreads its own work.
            outputs = (replace(j, task=replace(j.task, machine=machine)).run() for j in jobs)
        for job, output in zip(jobs, outputs, strict=True):
            self._results[stage, job.task.key] = output
        self._stale.clear()
        for key in keys:
            stage.store(self.project.home, key).prune()
            if not self._is_published(stage, key):
                self._publish(stage, key)
        return [job.task.key for job in jobs]

    def faults(self, stage: Stage, check: str) -> Iterator[str]:
        """A check speaks of the whole home, so the latest games hide no earlier one."""
        if check == stage.usable_check:
            for earlier in stage.lineage:
                for key, output in self.results(earlier).items():
                    yield from _refusals(key, output)
        for key, output in self.results(stage).items():
            yield from _about(key, output.facts.get("faults", {}).get(check, ()))

    def cautions(self, stage: Stage, keys: Collection[str]) -> Iterator[str]:
        """All that a user should hear of these results."""
        for key in keys:
            if output := self.result(stage, key):
                yield from _refusals(key, output)
                for sentences in output.facts.get("faults", {}).values():
                    yield from _about(key, sentences)
                yield from _about(key, output.facts.get("warnings", ()))

    def _job(self, stage: Stage, key: str, force: bool = False) -> Job | None:
        """What it takes to make a result fit its inputs as they stand, if anything."""
        project, previous = self.project, self.result(stage, key)
        if stage.reads_data and previous and key not in self.reread.get(stage.grain, ()):
            return None
        source = stage.source(self, key) if stage.source else Source(None)
        if source is None and (previous or not stage.reads_data):
            return None
        inputs, lacking = self._inputs(stage, key)
        if source is None:
            source, lacking = Source(None), f"{self.origins[stage.grain][key]} no longer holds it."
        digests = {
            parent.name: {k: o.facts if stage.reads_facts else o.digest for k, o in by.items()}
            for parent, by in inputs.items()
        }
        settings = [project.settings.value(name) for name in stage.settings]
        wanted = fingerprint(
            stage.name, stage.version, source.digest, lacking or (settings, digests)
        )
        if previous and previous.fingerprint == wanted and not force:
            return None
        redo = stage.name in project.redo
        task = Task(project.home, project.settings, key, wanted, inputs, source.content, previous)
        return Job(stage, replace(task, redo=redo, retrain=project.retrain), lacking)

    def _inputs(self, stage: Stage, key: str) -> tuple[dict[Stage, dict[str, Output]], str | None]:
        """The usable results that it draws on, and why there are none if so."""
        inputs = {
            parent: {
                k: o for k in self._keys_for(parent, stage, key) if (o := self.result(parent, k))
            }
            for parent in stage.inputs
        }
        if stage.reads_facts:
            return inputs, None
        unusable = {k: o.unusable for by in inputs.values() for k, o in by.items() if o.unusable}
        if key in unusable:
            return inputs, unusable[key]
        inputs = {s: {k: o for k, o in by.items() if k not in unusable} for s, by in inputs.items()}
        empty = [parent.grain for parent, by_key in inputs.items() if not by_key]
        return inputs, f"The home has no usable {empty[0]}." if empty else None

    def _keys_for(self, parent: Stage, stage: Stage, key: str) -> list[str]:
        return [key] if parent.grain == stage.grain else self.keys(parent.grain)

    def _stored_page(self, stage: Stage, key: str) -> bytes | None:
        output = self.result(stage, key)
        return _content(output.folder / PAGE_FILE) if output and not output.unusable else None

    def _is_published(self, stage: Stage, key: str) -> bool:
        page = stage.page_path(self.project.home, key)
        return page is None or _content(page) == self._stored_page(stage, key)

    def _publish(self, stage: Stage, key: str) -> None:
        page, content = stage.page_path(self.project.home, key), self._stored_page(stage, key)
        if page and content is None:
            page.unlink(missing_ok=True)
        elif page and content is not None:
            with replacing(page) as scratch:
                scratch.write_bytes(content)


def _refusals(key: str, output: Output) -> Iterator[str]:
    if reason := output.facts.get("rejected"):
        yield f"Rejected {key}: {reason}"
    if reason := output.facts.get("kept"):
        yield f"Kept the last good results of {key}. {reason}"


def _about(key: str, sentences: Collection[str]) -> list[str]:
    return [f"{key}: {sentence}" if key else sentence for sentence in sentences]


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None
