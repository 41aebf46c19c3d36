"""The attempts that were not found or are doubted, and whether leaving them out skews results."""

import numpy as np
import pandas as pd

from nba_shots_dag.model.comparison import SHOT_KEY, of_model, paired_gains
from nba_shots_dag.model.judging.resampling import resampled_mean
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.kinds import attempt_kinds
from nba_shots_dag.shots.releases import OK


def losses_by_reason(attempts: pd.DataFrame) -> pd.DataFrame:
    """The `attempts` with each `status`, their `share` of all, and the share of them `made`."""
    status = attempts["status"].replace(OK, "found, with doubts").mask(is_sound(attempts), "used")
    table = attempts.groupby(status)["made"].agg(attempts="size", made="mean")
    table["share"] = table["attempts"] / len(attempts)
    return table.sort_values("attempts", ascending=False).reset_index()


def losses_by_kind(attempts: pd.DataFrame) -> pd.DataFrame:
    """The share `found` and sound of each `kind` of attempt: of all, and of those covered."""
    kinds = {
        "All attempts": attempts,
        "Made": attempts[attempts["made"]],
        "Missed": attempts[~attempts["made"]],
        "Blocked": attempts[attempts["blocked"].astype("boolean").fillna(False)],
        **dict(iter(attempts.groupby(attempt_kinds(attempts)))),
    }
    return pd.DataFrame(
        (
            (kind, len(rows), is_sound(rows).mean(), is_sound(rows[rows["covered"]]).mean())
            for kind, rows in kinds.items()
            if len(rows)
        ),
        columns=["kind", "attempts", "found", "found_of_covered"],
    )


def skews(attempts: pd.DataFrame) -> pd.DataFrame:
    """Figures per 100 attempts, for `logged` and `found` ones, and the `skew` with its interval."""
    measures = {
        "Makes": attempts["made"],
        "Points": attempts["made"] * attempts["points"],
        "Threes attempted": attempts["points"] == 3,
    }
    found, rows = is_sound(attempts), []
    for measure, values in measures.items():
        values = 100 * values.astype(float)
        # Found less logged is the lost share times found less lost. Written per attempt like this,
        # the interval counts the luck of the lost attempts, and not that of those in both figures.
        skew = (found / found.mean() - 1) * (values - values[found].mean())
        estimate = resampled_mean(skew, attempts["game_id"])
        rows.append((measure, values.mean(), values[found].mean(), *estimate))
    return pd.DataFrame(rows, columns=["measure", "logged", "found", "skew", "lower", "upper"])


def reweighted_gain(attempts: pd.DataFrame, predictions: pd.DataFrame, rival: str) -> float:
    """The Brier lead over `rival` if found shots stood in for lost ones of like kind and result."""
    share_found = (
        is_sound(attempts).groupby([attempt_kinds(attempts), attempts["made"]]).transform("mean")
    )
    gains = paired_gains(of_model(predictions), of_model(predictions, rival)).merge(
        attempts[SHOT_KEY].assign(share_found=share_found), on=SHOT_KEY
    )
    return float(np.average(gains["gain"], weights=1 / gains["share_found"]))
