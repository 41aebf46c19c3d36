"""The one place that knows MLflow."""

import json
import logging
import math
import os
import shutil
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

import dagster as dg
from pydantic import Field

from nba_shots_dag.atomic import replacing
from nba_shots_dag.home import Home
from nba_shots_dag.storage.mlflow_store import artifacts_uri, database_file, relocate
from nba_shots_dag.storage.models import StoredModel, champion, decisions
from nba_shots_dag.storage.store import Facts
from nba_shots_dag.storage.tracker_queue import (
    RunRecord,
    mark_decisions_sent,
    mark_sent,
    queued_runs,
    sent_run,
    tracker_is_behind,
)

if TYPE_CHECKING:
    from mlflow import MlflowClient

MLFLOW_PORT = 5050
REGISTERED_MODEL = "shot_model"
CHAMPION_ALIAS = "champion"
QUIET_MLFLOW = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    # Its defaults retry for minutes, and the queue here keeps a record until the server is back.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "30",
}

# Without these, MLflow opens in its view for language models.
_TRAINING_LINK = {"workflowType": "machine_learning"}
_TRAINING_VIEW = {"mlflow.experimentKind": "custom_model_development"}

log = logging.getLogger(__name__)


def embedded_store(home: Home) -> str:
    """The URI of the home's own store. It is made aside: a half-made one would never open."""
    path = database_file(home)
    if not path.exists():
        # It is copied, because MLflow keeps its file open and Windows cannot rename such a file.
        aside = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        with aside, replacing(path) as scratch, chdir(path.parent):
            made = Path(aside.name, path.name)
            connect_client(_sqlite_uri(made)).search_experiments()
            shutil.copyfile(made, scratch)
    relocate(home)
    return _sqlite_uri(path)


def _sqlite_uri(path: Path) -> str:
    return f"sqlite:///{quote(str(path))}"


def connect_client(uri: str) -> "MlflowClient":
    for name, value in QUIET_MLFLOW.items():
        os.environ.setdefault(name, value)
    from mlflow import MlflowClient

    return MlflowClient(uri, uri)


class TrackerResource(dg.ConfigurableResource):
    """MLflow: runs to compare, and the registry of shot models. The home holds the originals."""

    uri: str = Field(default="", description="An MLflow server. Empty means the home's own store.")
    link: str = Field(
        default=f"http://127.0.0.1:{MLFLOW_PORT}", description="Where browsers find MLflow."
    )

    def send_queued(self, home: Home) -> None:
        """Send the runs that stages have queued. After an outage they wait for the next run."""
        if not tracker_is_behind(home):
            return
        try:
            with home.lock("tracker"):
                client = connect_client(self.uri or embedded_store(home))
                for record in queued_runs(home):
                    mark_sent(home, record.key, self._send(client, home, record))
                if (reigning := champion(home)) and tracker_is_behind(home):
                    _crown(client, home, reigning.id)
        except Exception as error:  # MLflow passes on its drivers' errors, which share no class.
            log.warning("MLflow did not take its runs; the next run sends them. %s", error)

    def links(self, home: Home, facts: Facts) -> dict[str, dg.MetadataValue]:
        """For Dagster's metadata: links to a result's runs, and to their comparison."""
        pages = {}
        if compared := list(filter(None, (sent_run(home, k) for k in facts.get("_compared", ())))):
            chosen = {
                "runs": json.dumps([sent["run_id"] for sent in compared]),
                "experiments": json.dumps([compared[0]["experiment_id"]]),
            }
            pages["compare"] = f"compare-runs?{urlencode(chosen, quote_via=quote)}&"
        for label, key in facts.get("_runs", {}).items():
            if sent := sent_run(home, key):
                pages[label] = f"experiments/{sent['experiment_id']}/runs/{sent['run_id']}?"
        return {
            f"MLflow: {label}": dg.MetadataValue.url(
                f"{self.link}/#/{page}{urlencode(_TRAINING_LINK)}"
            )
            for label, page in pages.items()
        }

    def _send(self, client: "MlflowClient", home: Home, record: RunRecord) -> dict[str, str]:
        from mlflow.entities import Metric, Param

        experiment_id = self._experiment(client, home, record.experiment)
        for cut_short in client.search_runs([experiment_id], f"tags.key = '{record.key}'"):
            client.delete_run(cut_short.info.run_id)
        tags = {**record.tags, "key": record.key, "simulated": str(home.simulated).lower()}
        tags |= {"mlflow.note.content": record.verdict} if record.verdict else {}
        run = client.create_run(experiment_id, tags=tags, run_name=record.name).info
        now_ms = int(time.time() * 1000)
        curves = {name: [value] for name, value in record.metrics.items()} | record.curves
        client.log_batch(
            run.run_id,
            metrics=[
                Metric(name, value, now_ms, step)
                for name, values in curves.items()
                for step, value in enumerate(values)
                if math.isfinite(value)
            ],
            params=[Param(name, str(value)) for name, value in record.params.items()],
        )
        for file in record.files:
            if (home.root / file).is_file():  # A newer result may have replaced it in an outage.
                client.log_artifact(run.run_id, str(home.root / file))
        if record.model_id:
            _register(client, home, record.model_id, run.run_id)
        client.set_terminated(run.run_id)
        return {"experiment_id": experiment_id, "run_id": run.run_id}

    def _experiment(self, client: "MlflowClient", home: Home, name: str) -> str:
        experiment = client.get_experiment_by_name(name)
        if experiment is None:
            artifacts = None if self.uri else f"{artifacts_uri(home)}/{name}"
            return client.create_experiment(name, artifacts, _TRAINING_VIEW)
        if experiment.lifecycle_stage == "deleted":
            client.restore_experiment(experiment.experiment_id)
        return experiment.experiment_id


def _register(client: "MlflowClient", home: Home, model_id: str, run_id: str) -> None:
    import mlflow.pyfunc

    with tempfile.TemporaryDirectory() as scratch:
        mlflow.pyfunc.save_model(
            scratch,
            loader_module="nba_shots_dag.pipeline.serving",
            data_path=str(StoredModel.in_home(home, model_id).folder),
            pip_requirements=[],  # It loads where nba-shots is installed.
        )
        client.log_artifacts(run_id, scratch, "model")
    if not client.search_registered_models(f"name = '{REGISTERED_MODEL}'"):
        client.create_registered_model(REGISTERED_MODEL)
    for cut_short in _versions(client, model_id):
        client.delete_model_version(REGISTERED_MODEL, cut_short)
    source = f"{client.get_run(run_id).info.artifact_uri}/model"
    client.create_model_version(REGISTERED_MODEL, source, run_id, tags={"model_id": model_id})


def _crown(client: "MlflowClient", home: Home, model_id: str) -> None:
    """Move the alias and the champion's mark, and give each version its latest verdict."""
    for decision in {decision.model_id: decision for decision in decisions(home)}.values():
        for version in _versions(client, decision.model_id):
            verdict = "took over" if decision.took_over else "turned down"
            client.set_model_version_tag(REGISTERED_MODEL, version, "verdict", verdict)
            client.update_model_version(REGISTERED_MODEL, version, decision.reason)
    for version in _versions(client, model_id):
        client.set_registered_model_alias(REGISTERED_MODEL, CHAMPION_ALIAS, version)
    experiment = client.get_experiment_by_name(REGISTERED_MODEL)
    for run in client.search_runs([experiment.experiment_id]) if experiment else ():
        reigns, name = run.data.tags.get("model_id") == model_id, run.data.params.get("model")
        if name and run.data.tags.get(CHAMPION_ALIAS) != str(reigns).lower():
            client.set_tag(run.info.run_id, CHAMPION_ALIAS, str(reigns).lower())
            client.update_run(run.info.run_id, name=f"{name} (champion)" if reigns else name)
    mark_decisions_sent(home)


def _versions(client: "MlflowClient", model_id: str) -> list[str]:
    found = client.search_model_versions(
        f"name = '{REGISTERED_MODEL}' and tags.model_id = '{model_id}'"
    )
    return [version.version for version in found]
