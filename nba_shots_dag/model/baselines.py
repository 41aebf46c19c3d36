"""The constant, logistic and boosting models that the network is judged against."""

from dataclasses import dataclass

import lightgbm
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.shot_features import shot_features

BOOSTING = {
    "objective": "binary",
    "num_leaves": 8,
    "learning_rate": 0.03,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True)
class Baselines:
    """Fitted baselines, as plain numbers and text so that they are stored without pickle."""

    make_rate: float
    logistic_weights: list[float]
    logistic_intercept: float
    trees: str

    def predict(self, graphs: ShotGraphs) -> dict[str, np.ndarray]:
        features = shot_features(graphs)
        return {
            "constant": np.full(len(graphs), self.make_rate),
            "logistic": expit(features @ np.array(self.logistic_weights) + self.logistic_intercept),
            "boosting": np.asarray(lightgbm.Booster(model_str=self.trees).predict(features)),
        }


def fit_baselines(graphs: ShotGraphs, seed: int) -> Baselines:
    features, made = shot_features(graphs), graphs.shots["made"].to_numpy()
    logistic = LogisticRegression(C=0.1, max_iter=1000).fit(features, made)
    booster = lightgbm.train(BOOSTING | {"seed": seed}, lightgbm.Dataset(features, made), 150)
    return Baselines(
        float(made.mean()),
        logistic.coef_[0].tolist(),
        float(logistic.intercept_[0]),
        booster.model_to_string(),
    )
