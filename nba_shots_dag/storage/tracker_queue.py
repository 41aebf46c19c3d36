"""Runs on their way to the experiment tracker.

A stage queues its record while it builds its result, and the tracker's resource sends the queue.
So neither a kill nor an outage of the tracker loses a record or holds up a result.
"""

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nba_shots_dag.home import Home, read_json, write_json
from nba_shots_dag.storage.models import champion, decisions
from nba_shots_dag.storage.store import fingerprint


@dataclass(frozen=True)
class RunRecord:
    """One run. `key` names it for good: queueing the same key again adds no second run."""

    key: str
    experiment: str
    name: str
    params: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)
    curves: dict[str, list[float]] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)  # Relative to the home.
    model_id: str | None = None  # A shot model to register with this run,
    verdict: str = ""  # and why it did or did not become the champion.


def queue_run(home: Home, record: RunRecord) -> None:
    if sent_run(home, record.key) is None:
        write_json(_queued(home) / f"{record.key}.json", dataclasses.asdict(record))


def queued_runs(home: Home) -> list[RunRecord]:
    paths = sorted(_queued(home).glob("[!.]*.json"), key=lambda path: path.stat().st_mtime_ns)
    return [RunRecord(**read_json(path)) for path in paths]


def mark_sent(home: Home, key: str, receipt: dict[str, str]) -> None:
    write_json(_sent(home) / f"{key}.json", receipt)
    (_queued(home) / f"{key}.json").unlink(missing_ok=True)


def sent_run(home: Home, key: str) -> dict[str, str] | None:
    """The tracker's own ids for a run, once it has taken it."""
    return read_json(_sent(home) / f"{key}.json")


def mark_decisions_sent(home: Home) -> None:
    write_json(_decisions_sent(home), fingerprint(decisions(home)))


def tracker_is_behind(home: Home) -> bool:
    """Whether a run is waiting, or the tracker has yet to hear a verdict on a model."""
    is_told = read_json(_decisions_sent(home)) == fingerprint(decisions(home))
    return bool(queued_runs(home) or (champion(home) and not is_told))


def _decisions_sent(home: Home) -> Path:
    return home.mlflow / "champion.json"


def _queued(home: Home) -> Path:
    return home.mlflow / "queued"


def _sent(home: Home) -> Path:
    return home.mlflow / "sent"
