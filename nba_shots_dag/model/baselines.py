"""The constant, logistic and boosting models that the network is judged against."""

from dataclasses import dataclass

import lightgbm
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.folds import folds_of
from nba_shots_dag.model.shot_features import shot_features

# The best of a random search on the exploration games. Squared error is the Brier score, and
# random thresholds (extra_trees) suit effects as smooth and noisy as these.
BOOSTING = {
    "objective": "l2",
    "extra_trees": True,
    "learning_rate": 0.02,
    "feature_fraction": 0.4,
    "min_data_in_leaf": 20,
    "lambda_l2": 30,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}
MOST_TREES, PATIENCE_TREES = 3000, 100
UNCHECKED_TREES = 50
# Trees fitted to squared error can step outside 0 to 1.
SUREST = 0.98
LOGISTIC_C = 0.02


@dataclass(frozen=True)
class Baselines:
    """Fitted baselines, as plain numbers and text so that they are stored without pickle."""

    make_rate: float
    logistic_weights: list[float]
    logistic_intercept: float
    trees: str

    def predict(self, graphs: ShotGraphs) -> dict[str, np.ndarray]:
        features = shot_features(graphs)
        boosted = np.asarray(
            lightgbm.Booster(model_str=self.trees).predict(features, num_threads=1)
        )
        return {
            "constant": np.full(len(graphs), self.make_rate),
            "logistic": expit(features @ np.array(self.logistic_weights) + self.logistic_intercept),
            "boosting": boosted.clip(1 - SUREST, SUREST),
        }


def fit_baselines(graphs: ShotGraphs, seed: int) -> Baselines:
    features, made = shot_features(graphs), graphs.shots["made"].to_numpy()
    logistic = LogisticRegression(C=LOGISTIC_C, max_iter=1000).fit(features, made)
    leaves = max(round((len(made) / 25) ** (1 / 3)), 2)  # 6 for 5,000 shots, 15 for 80,000
    parameters = BOOSTING | {"seed": seed, "num_leaves": leaves}
    data = lightgbm.Dataset(features, made, params=parameters)
    trees = _best_tree_count(parameters, data, folds_of(graphs.shots["game_id"]))
    return Baselines(
        float(made.mean()),
        logistic.coef_[0].tolist(),
        float(logistic.intercept_[0]),
        lightgbm.train(parameters, data, trees).model_to_string(),
    )


def _best_tree_count(parameters: dict, data: lightgbm.Dataset, shot_folds: np.ndarray) -> int:
    """Cross-validated among the training games alone."""
    folds = np.unique(shot_folds)
    if len(folds) < 2:
        return UNCHECKED_TREES
    splits = [(np.flatnonzero(shot_folds != f), np.flatnonzero(shot_folds == f)) for f in folds]
    stop = lightgbm.early_stopping(PATIENCE_TREES, verbose=False)
    scores = lightgbm.cv(parameters, data, MOST_TREES, folds=splits, callbacks=[stop])
    best = len(np.asarray(scores["valid l2-mean"]))  # The curve is cut at its lowest point.
    # The last fit has more shots than these had, and so bears more trees.
    return round(best * (len(folds) / (len(folds) - 1)) ** 0.5)
