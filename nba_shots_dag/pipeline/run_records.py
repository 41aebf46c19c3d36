"""A stored shot model as tracker runs: one for each loss and baseline, to compare side by side."""

from typing import Any

from nba_shots_dag.home import Home
from nba_shots_dag.model.comparison import RECOMMENDED
from nba_shots_dag.pipeline.experiments import RunRecord, queue_run
from nba_shots_dag.pipeline.registry import StoredModel

NETWORK_PREFIX = "gnn_"


def run_keys(stored: StoredModel, experiment: str = "shot_model") -> dict[str, str]:
    return {name: f"{experiment}-{stored.id}-{name}" for name in stored.card["scores"]}


def queue_model_runs(home: Home, stored: StoredModel) -> None:
    """The recommended model's run also registers the model."""
    for name, key in run_keys(stored).items():
        registered = stored.id if name == RECOMMENDED else None
        queue_run(home, _record(stored, name, key, "shot_model", name, registered))


def queue_sweep_runs(home: Home, stored: StoredModel, point: dict[str, Any]) -> None:
    swept = " ".join(f"{setting}={value}" for setting, value in point.items())
    for name, key in run_keys(stored, "sweep").items():
        if name.startswith(NETWORK_PREFIX):
            queue_run(home, _record(stored, name, key, "sweep", f"{name} {swept}", None))


def _record(
    stored: StoredModel, name: str, key: str, experiment: str, title: str, registered: str | None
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
        files=[str(path) for path in sorted(stored.figures.glob("*.png"))],
        model_id=registered,
    )
