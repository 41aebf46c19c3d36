"""The last stage: what the others hold becomes the warehouse."""

from functools import cache
from pathlib import Path

import duckdb
import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.registry import shot_model
from nba_shots_dag.pipeline.stage import STAGES, Grain, Source, Stage, Task
from nba_shots_dag.storage.store import Facts, Output, fingerprint
from nba_shots_dag.warehouse.build import build_warehouse
from nba_shots_dag.warehouse.connection import connect
from nba_shots_dag.warehouse.schema import Table
from nba_shots_dag.warehouse.tables.model import PROVENANCE


def _provenance(home: Home) -> dict:
    """That of the warehouse as it stands. Empty if there is none, or it is damaged."""
    try:
        with connect(home) as old:
            [row] = old.execute("FROM provenance").fetchall()
            return dict(zip(PROVENANCE.column_names, row, strict=True))
    except (InputError, duckdb.Error):
        return {}


def _is_in_place(home: Home, output: Output) -> bool:
    size = home.warehouse.stat().st_size if home.warehouse.exists() else None
    same_size = size == output.facts.get("_bytes")
    return same_size and _provenance(home).get("fingerprint") == output.facts["_provenance"]


def _gather(progress: Progress, _: str) -> Source:
    """A branch that is part of the way through a change keeps the tables that it had.

    So no table mixes settings or code versions, and a failure takes nothing away.
    """
    stages = [stage for stage in STAGES.values() if stage.tables]
    behind = {
        stage.branch
        for stage in stages
        if any(progress.is_stale(stage, key) for key in progress.keys(stage.grain))
    }
    shares = {
        stage: [output for output in progress.results(stage).values() if not output.unusable]
        for stage in stages
        if stage.branch not in behind
    }
    last = progress.result(warehouse_stage())
    kept = last.facts["_digests"] if last else {}
    digests = {stage.name: kept.get(stage.name, fingerprint([])) for stage in stages}
    digests |= {s.name: fingerprint([o.digest for o in outputs]) for s, outputs in shares.items()}
    tables = [table for stage in stages for table in stage.tables]
    return Source((digests, repr(tables), sorted(behind)), (digests, tables, shares))


def warehouse(task: Task) -> Facts:
    """`warehouse.duckdb`: every table, built beside the old file and then put in its place."""
    home, (digests, tables, shares) = task.home, task.source
    last = _provenance(home)
    model_id = last.get("quality_model_id")
    if shot_model in shares:
        model_id = next((output.facts["champion"] for output in shares[shot_model]), None)
    provenance = {
        "fingerprint": fingerprint(digests, repr(tables)),
        "simulated": home.simulated,
        "quality_model_id": model_id,
        "embedding_model_id": model_id,
    }
    task.write(PROVENANCE, pd.DataFrame([provenance]))
    folders: dict[Table, list[Path] | None] = dict.fromkeys(tables, None if last else [])
    for stage, outputs in shares.items():
        folders |= {table: table.among(o.folder for o in outputs) for table in stage.tables}
    rows = build_warehouse(home, folders | {PROVENANCE: [task.folder]})
    behind = {
        s.branch for s in STAGES.values() if s not in shares and any(rows[t.name] for t in s.tables)
    }
    waiting = [
        f"The tables of the {branch} branch stay as they were until it has been brought up to date."
        for branch in sorted(behind)
    ]
    return {
        "rows": rows,
        "faults": {"up_to_date": waiting},
        "_provenance": provenance["fingerprint"],
        "_digests": digests,
        "_bytes": home.warehouse.stat().st_size,
    }


def warehouse_stage() -> Stage:
    """It follows every stage that has a table, so it can be declared only after them all."""
    return _following(tuple(stage for stage in STAGES.values() if stage.tables))


@cache
def _following(stages: tuple[Stage, ...]) -> Stage:
    return Stage(
        build=warehouse,
        branch="warehouse",
        grain=Grain.HOME,
        version=2,
        after=stages,
        closes_run=True,
        source=_gather,
        checks={"up_to_date": "No branch keeps older tables for being unfinished."},
        is_intact=_is_in_place,
        kinds=("duckdb",),
    )
