"""The constant, logistic and boosting models that the network is judged against."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from nba_shots_dag.model.baselines.boosting import boost, tree_scores
from nba_shots_dag.model.baselines.shot_features import FlatShots
from nba_shots_dag.model.targets import AND_ONE, FOULED_MISS, MAKE, OFFENSIVE_REBOUND

SHOT_LOG = "shot_log"
# Rare outcomes are fitted as log odds, which keeps their chances above zero.
_FOR_A_HEAD = {"objective": "cross_entropy", "learning_rate": 0.04, "lambda_l2": 10}
_FOR_SIX_COLUMNS = {"feature_fraction": 0.7, "learning_rate": 0.04}
# Trees fitted to squared error can step outside 0 to 1.
SUREST = 0.98
LOGISTIC_C = 0.02
_FEATURES = {
    MAKE: attrgetter("shot"),
    SHOT_LOG: attrgetter("shot_log"),
    FOULED_MISS: attrgetter("foul"),
    AND_ONE: attrgetter("foul"),
    OFFENSIVE_REBOUND: attrgetter("rebound"),
}
_PLACE_COLUMNS = 3  # The first of `FlatShots.shot`, which say how far out the shooter is.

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
    earlier: "Baselines | None" = None  # Those of another home, whose trees these add to.

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        if earlier := stored.get("earlier"):
            stored = stored | {"earlier": cls.from_dict(earlier)}
        return cls(**stored)

    def predict(self, flat: FlatShots) -> Chances:
        scores, everywhere = self.scores(flat), np.ones(len(flat.shot))
        linear = flat.shot[:, : len(self.logistic_weights)] @ self.logistic_weights
        chances = {
            (MAKE, "constant"): self.make_rate * everywhere,
            (MAKE, "logistic"): expit(linear + self.logistic_intercept),
            (MAKE, "boosting"): scores[MAKE].clip(1 - SUREST, SUREST),
        }
        if self.shot_log_trees:
            chances[MAKE, SHOT_LOG] = scores[SHOT_LOG].clip(1 - SUREST, SUREST)
        for head, (rate, _) in self.heads.items():
            chances[head, "constant"] = rate * everywhere
            chances[head, "boosting"] = expit(scores[head])
        return chances

    def scores(self, flat: FlatShots) -> dict[str, np.ndarray]:
        """What all the trees so far add up to: a chance for the make, and log odds for a head."""
        own = {MAKE: self.trees, SHOT_LOG: self.shot_log_trees}
        own |= {head: trees for head, (_, trees) in self.heads.items()}
        scores = self.earlier.scores(flat) if self.earlier else {}
        for name, trees in own.items():
            if trees:
                scores[name] = scores.get(name, 0) + tree_scores(trees, _FEATURES[name](flat))
        return scores | {MAKE: scores[MAKE] + self.per_hurry * flat.hurry}


def fit_baselines(
    flat: FlatShots,
    targets: pd.DataFrame,
    made: np.ndarray,
    heads: list[str],
    seed: int,
    earlier: Baselines | None = None,
    pace: float = 1.0,
) -> Baselines:
    """Boosting learns the same `targets` as the networks. The others learn from what was `made`.

    Trees that `earlier` has are continued at `pace`. The constant and the logistic start afresh.
    """
    from sklearn.linear_model import LogisticRegression

    earlier_scores = earlier.scores(flat) if earlier else {}

    def trees(name: str, label: np.ndarray, changes: dict[str, Any]) -> str:
        continued = (earlier_scores[name], pace) if name in earlier_scores else ()
        return boost(_FEATURES[name](flat), label, changes | {"seed": seed}, *continued)

    taught = targets[MAKE].to_numpy(float)
    logged = ~np.isnan(taught)
    logistic = LogisticRegression(C=LOGISTIC_C, solver="newton-cholesky")
    logistic.fit(flat.shot[logged], made[logged])
    # Trees this cautious learn only half of what the last seconds cost, so they start from it.
    beside_place = np.c_[flat.hurry, np.ones(len(made)), flat.shot[:, :_PLACE_COLUMNS]]
    per_hurry = 0.0 if earlier else np.linalg.lstsq(beside_place[logged], taught[logged])[0][0]
    return Baselines(
        float(made[logged].mean()),
        logistic.coef_[0].tolist(),
        float(logistic.intercept_[0]),
        trees(MAKE, taught - per_hurry * flat.hurry, {}),
        float(per_hurry),
        trees(SHOT_LOG, np.where(logged, made, np.nan), _FOR_SIX_COLUMNS),
        {
            head: (float(targets[head].mean()), trees(head, targets[head].to_numpy(), _FOR_A_HEAD))
            for head in heads
        },
        earlier,
    )
