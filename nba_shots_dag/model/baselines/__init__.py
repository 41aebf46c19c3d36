"""The constant, logistic and boosting models that the network is judged against."""

from dataclasses import dataclass, field

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.baselines.shot_features import (
    foul_features,
    hurry,
    rebound_features,
    shot_features,
    shot_log_features,
)
from nba_shots_dag.model.folds import folds_of
from nba_shots_dag.model.targets import AND_ONE, FOULED_MISS, MAKE, OFFENSIVE_REBOUND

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
# Rare outcomes are fitted as log odds, which keeps their chances above zero.
_FOR_A_HEAD = {"objective": "cross_entropy", "learning_rate": 0.04, "lambda_l2": 10}
_FOR_SIX_COLUMNS = {"feature_fraction": 0.7}
MOST_TREES, PATIENCE_TREES = 3000, 100
UNCHECKED_TREES, FEWEST_TO_CHECK = 50, 1000
# Trees fitted to squared error can step outside 0 to 1.
SUREST = 0.98
LOGISTIC_C = 0.02
_PLACE_COLUMNS = 3  # The first of `shot_features`, which say how far out the shooter is.
_HEAD_FEATURES = {
    FOULED_MISS: foul_features,
    AND_ONE: foul_features,
    OFFENSIVE_REBOUND: rebound_features,
}

Chances = dict[tuple[str, str], np.ndarray]  # by head and model


@dataclass(frozen=True)
class Baselines:
    """Fitted baselines, as plain numbers and text so that they are stored without pickle."""

    make_rate: float
    logistic_weights: list[float]
    logistic_intercept: float
    trees: str
    per_hurry: float = 0.0  # What boosting starts from.
    shot_log_trees: str | None = None
    heads: dict[str, tuple[float, str]] = field(default_factory=dict)  # its rate, and its trees

    def predict(self, graphs: ShotGraphs) -> Chances:
        features = shot_features(graphs)[:, : len(self.logistic_weights)]
        boosted = self.per_hurry * hurry(graphs) + _boosted(self.trees, features)
        chances = {
            (MAKE, "constant"): np.full(len(graphs), self.make_rate),
            (MAKE, "logistic"): expit(features @ self.logistic_weights + self.logistic_intercept),
            (MAKE, "boosting"): boosted.clip(1 - SUREST, SUREST),
        }
        if self.shot_log_trees:
            by_log = _boosted(self.shot_log_trees, shot_log_features(graphs))
            chances[MAKE, "shot_log"] = by_log.clip(1 - SUREST, SUREST)
        for head, (rate, trees) in self.heads.items():
            chances[head, "constant"] = np.full(len(graphs), rate)
            chances[head, "boosting"] = _boosted(trees, _HEAD_FEATURES[head](graphs))
        return chances


def fit_baselines(
    graphs: ShotGraphs, targets: pd.DataFrame, heads: list[str], seed: int
) -> Baselines:
    """Boosting learns the same `targets` as the networks. The others learn from the outcomes."""

    def boost(features: np.ndarray, label: pd.Series, changes: dict) -> str:
        known = label.notna().to_numpy()
        leaves = max(round((known.sum() / 25) ** (1 / 3)), 2)  # 6 for 5,000 rows, 15 for 80,000
        parameters = BOOSTING | changes | {"seed": seed, "num_leaves": leaves}
        data = lightgbm.Dataset(features[known], label[known].to_numpy(), params=parameters)
        trees = _best_tree_count(parameters, data, folds_of(graphs.shots["game_id"])[known])
        return lightgbm.train(parameters, data, trees).model_to_string()

    features, logged = shot_features(graphs), targets[MAKE].notna().to_numpy()
    made = graphs.shots["made"].astype(float).where(logged)
    logistic = LogisticRegression(C=LOGISTIC_C, max_iter=1000).fit(features[logged], made[logged])
    # Trees this cautious learn only half of what the last seconds cost, so they start from it.
    hurried = hurry(graphs)
    beside_place = np.c_[hurried, np.ones(len(graphs)), features[:, :_PLACE_COLUMNS]]
    per_hurry = np.linalg.lstsq(beside_place[logged], targets[MAKE][logged])[0][0]
    return Baselines(
        float(made.mean()),
        logistic.coef_[0].tolist(),
        float(logistic.intercept_[0]),
        boost(features, targets[MAKE] - per_hurry * hurried, {}),
        float(per_hurry),
        boost(shot_log_features(graphs), made, _FOR_SIX_COLUMNS),
        {
            head: (
                float(targets[head].mean()),
                boost(_HEAD_FEATURES[head](graphs), targets[head], _FOR_A_HEAD),
            )
            for head in heads
        },
    )


def _boosted(trees: str, features: np.ndarray) -> np.ndarray:
    return np.asarray(lightgbm.Booster(model_str=trees).predict(features, num_threads=1))


def _best_tree_count(parameters: dict, data: lightgbm.Dataset, shot_folds: np.ndarray) -> int:
    """Cross-validated among the training games alone."""
    folds = np.unique(shot_folds)
    if len(folds) < 2 or len(shot_folds) < FEWEST_TO_CHECK:
        return UNCHECKED_TREES
    splits = [(np.flatnonzero(shot_folds != f), np.flatnonzero(shot_folds == f)) for f in folds]
    stop = lightgbm.early_stopping(PATIENCE_TREES, verbose=False)
    scores = lightgbm.cv(parameters, data, MOST_TREES, folds=splits, callbacks=[stop])
    best = len(np.asarray(next(iter(scores.values()))))  # The curve is cut at its lowest point.
    # The last fit has more shots than these had, and so bears more trees.
    return round(best * (len(folds) / (len(folds) - 1)) ** 0.5)
