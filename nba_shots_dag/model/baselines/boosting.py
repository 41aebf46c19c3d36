"""LightGBM's trees: fitting them, and reading them back from the text that they are stored as."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.threads import one_thread

# The best of a random search on the exploration games. Squared error is the Brier score, and
# random thresholds (extra_trees) suit effects as smooth and noisy as these.
BOOSTING: dict[str, Any] = {
    "objective": "l2",
    "extra_trees": True,
    "learning_rate": 0.01,
    "feature_fraction": 0.4,
    "min_data_in_leaf": 20,
    "lambda_l2": 30,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}
# Trees times their learning rate, for this many rows. Cross-validation finds about the same for
# every outcome, and more with the root of the rows. The best is so flat that a rule does as well.
SUMMED_RATE, USUAL_ROWS = 10.0, 6000
# Past this many, the trees take longer steps instead.
MOST_TREES = 1200


def boost(
    features: np.ndarray,
    label: np.ndarray,
    changes: dict[str, Any],
    earlier_scores: np.ndarray | None = None,
    pace: float = 1.0,
) -> str:
    """Trees for the rows that have a label. They add to `earlier_scores`, if there are any.

    `changes` are to `BOOSTING`, and `pace` is the share of the usual learning that they do.
    """
    known = ~np.isnan(label)
    summed_rate = pace * SUMMED_RATE * (known.sum() / USUAL_ROWS) ** 0.5
    parameters = BOOSTING | changes
    trees = int(np.clip(summed_rate / parameters["learning_rate"], 1, MOST_TREES))
    leaves = max(round((known.sum() / 25) ** (1 / 3)), 2)  # 6 for 5,000 rows, 15 for 80,000
    parameters |= {"learning_rate": summed_rate / trees, "num_leaves": leaves}
    label, start = label[known], None if earlier_scores is None else earlier_scores[known]
    if start is not None and parameters["objective"] == "l2":
        label, start = label - start, None  # Then LightGBM begins with the gap between the means.
    with _lightgbm() as lightgbm:
        rows = lightgbm.Dataset(features[known], label, init_score=start, params=parameters)
        return lightgbm.train(parameters, rows, trees).model_to_string()


def tree_scores(trees: str, features: np.ndarray) -> np.ndarray:
    """The trees' sum. Those of an older model read as many columns as there were then."""
    with _lightgbm() as lightgbm:
        booster = _booster(lightgbm, trees)
        return booster.predict(features[:, : booster.num_feature()], raw_score=True, num_threads=1)


@lru_cache(maxsize=64)
def _booster(lightgbm: ModuleType, trees: str) -> Any:
    return lightgbm.Booster(model_str=trees)


@contextmanager
def _lightgbm() -> Iterator[ModuleType]:
    """The only way to it, because on macOS its threads crash beside torch's copy of OpenMP."""
    try:
        import lightgbm
    except OSError as error:
        raise NbaShotsError(
            "LightGBM cannot be loaded, most likely for lack of OpenMP. Install it with "
            "`brew install libomp` on macOS, or `apt install libgomp1` on Debian and Ubuntu. "
            f"The system said: {error}"
        ) from error
    with one_thread():
        yield lightgbm
