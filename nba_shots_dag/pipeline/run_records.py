"""Fitted models as runs for the tracker, to compare side by side."""

import dataclasses
from typing import Any

from nba_shots_dag.home import Home
from nba_shots_dag.model.comparison import RECOMMENDED
from nba_shots_dag.pipeline.stage import Task
from nba_shots_dag.shooters.metrics import METRICS
from nba_shots_dag.shooters.saved_fits import SavedFit
from nba_shots_dag.storage.models import StoredModel
from nba_shots_dag.storage.tracker_queue import RunRecord, queue_run

NETWORK_PREFIX = "gnn_"


def run_keys(stored: StoredModel, experiment: str = "shot_model") -> dict[str, str]:
    return {name: f"{experiment}-{stored.id}-{name}" for name in stored.card["scores"]}


def queue_model_runs(home: Home, stored: StoredModel, verdict: str) -> None:
    """One run for each loss and baseline. That of the recommended model also registers it."""
    for name, key in run_keys(stored).items():
        record = _record(home, stored, name, key, "shot_model", name)
        registered = stored.id if name == RECOMMENDED else None
        queue_run(home, dataclasses.replace(record, model_id=registered, verdict=verdict))


def queue_sweep_runs(home: Home, stored: StoredModel, point: dict[str, Any]) -> list[str]:
    swept = " ".join(f"{setting}={value}" for setting, value in point.items())
    keys = {n: key for n, key in run_keys(stored, "sweep").items() if n.startswith(NETWORK_PREFIX)}
    for name, key in keys.items():
        queue_run(home, _record(home, stored, name, key, "sweep", f"{name} {swept}"))
    return list(keys.values())


def queue_fit(task: Task, fit: SavedFit, players: int) -> str:
    metrics = {
        "max_r_hat": float(fit.coefficients.r_hat.max()),
        "min_ess": float(fit.coefficients.ess.min()),
        "players": players,
        "sweeps": fit.sweeps,
        "seconds": fit.seconds,
    }
    means = fit.coefficients.set_index("term")["mean"]
    record = RunRecord(
        key=f"{task.fingerprint}-{fit.name}",
        experiment="shooters",
        name=f"{task.key} {fit.name}",
        params={"season": task.key, "model": fit.model, "tau": fit.tau}
        | dataclasses.asdict(task.settings.shooters),
        metrics=metrics | {f"effect/{name}": means[name] for name in METRICS if name in means},
        files=[task.home.portable(fit.posterior)],
    )
    queue_run(task.home, record)
    return record.key


def _record(
    home: Home, stored: StoredModel, name: str, key: str, experiment: str, title: str
) -> RunRecord:
    card = stored.card
    scores = dict(card["scores"][name])
    loss = {"loss": name.removeprefix(NETWORK_PREFIX)} if name.startswith(NETWORK_PREFIX) else {}
    return RunRecord(
        key=key,
        experiment=experiment,
        name=title,
        params={
            "model": name,
            **loss,
            **card["graphs"],
            **card["model"],
            "games": len(card["games"]),
            "shots": scores.pop("shots"),
            "data_fingerprint": card["data_fingerprint"],
        },
        metrics=scores,
        curves={"train_loss": card["train_loss"].get(name, [])},
        tags={"model_id": stored.id, "device": card["device"]},
        files=[home.portable(stored.figures / f"{name}.png")],
    )
