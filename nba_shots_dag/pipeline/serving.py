"""A stored model as MLflow's `pyfunc` loads it: by importing this module, with no pickle."""

from pathlib import Path

import pandas as pd

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.storage.models import StoredModel


class ServedModel:
    def __init__(self, stored: StoredModel) -> None:
        self.graph_settings = stored.graph_settings
        self.model = stored.load()

    def predict(self, model_input: ShotGraphs | Path | str) -> pd.DataFrame:
        """Held-out `game_id, event_id, model, fold, p_make` for graphs, or for a file of them."""
        if not isinstance(model_input, ShotGraphs):
            model_input = ShotGraphs.load(Path(model_input))
        return self.model.predict(model_input)


def _load_pyfunc(path: str) -> ServedModel:
    return ServedModel(StoredModel(Path(path)))
