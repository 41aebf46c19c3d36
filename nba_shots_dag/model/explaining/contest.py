"""What the tests of the embeddings share: held-out embeddings going in, a contest coming out."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from nba_shots_dag.model.judging.resampling import resampled_mean

EMBEDDING = "embedding"


class HeldOutSpace(NamedTuple):
    """Every shot as one network embeds it. Only the shots that it did not train on may ask."""

    vectors: np.ndarray  # [shots, dimensions]
    unseen: np.ndarray  # [shots], boolean


def contest(results: Mapping[str, np.ndarray], clusters: np.ndarray) -> pd.DataFrame:
    """One row per method: its `mean` result, and the `lead` of the first method over it.

    Each method has one result per trial, from 0 to 1. Both figures have 95% intervals, from
    resampling the trials' `clusters`, and the lead is paired. With no trials there are no rows.
    """
    first = next(iter(results.values()))
    rows = [
        (
            method,
            len(result),
            *np.clip(resampled_mean(result, clusters), 0, 1),
            *(resampled_mean(first - result, clusters) if result is not first else [np.nan] * 3),
        )
        for method, result in results.items()
        if len(result)
    ]
    columns = ["method", "trials", "mean", "lower", "upper", "lead", "lead_lower", "lead_upper"]
    return pd.DataFrame(rows, columns=columns)
