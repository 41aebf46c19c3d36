"""Shot quality in each competition alone, and beside the chance that its provider gives."""

import pandas as pd

from nba_shots_dag.model.calibration import auc, brier
from nba_shots_dag.model.comparison import brier_gain


def competition_scores(scored: pd.DataFrame) -> pd.DataFrame:
    """A row for each competition of these shots, which have their held-out `p_make`."""
    rows = [
        (name, len(own), own["p_make"].mean(), own["made"].mean(), *_scores(own))
        for name, own in scored.groupby("competition")
    ]
    return pd.DataFrame(rows, columns=["competition", "shots", "p_make", "made", "brier", "auc"])


def rival_scores(scored: pd.DataFrame) -> pd.DataFrame:
    """Both sides' scores and our paired `gain`, on the shots that have a `rival_p_make`."""
    rows = []
    for name, ours in scored.dropna(subset="rival_p_make").groupby("competition"):
        theirs = ours.assign(p_make=ours["rival_p_make"])
        sample = name, len(ours), ours["game_id"].nunique()
        rows.append((*sample, *_scores(ours), *_scores(theirs), *brier_gain(ours, theirs)))
    scores = ["brier", "auc", "rival_brier", "rival_auc", "gain", "gain_lower", "gain_upper"]
    return pd.DataFrame(rows, columns=["competition", "shots", "games", *scores])


def _scores(shots: pd.DataFrame) -> tuple[float, float]:
    return brier(shots["made"], shots["p_make"]), auc(shots["made"], shots["p_make"])
