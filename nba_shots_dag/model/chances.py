"""The long table of every chance that a model gives, and the two views of it that are published.

It has a row for each attempt, head and model: game_id, event_id, fold, head, model, p.
"""

import pandas as pd

from nba_shots_dag.model.comparison import SHOT_KEY, of_model
from nba_shots_dag.model.targets import AND_ONE, FOULED_MISS, HEADS, MAKE, OFFENSIVE_REBOUND


def chance_rows(shots: pd.DataFrame, wide: pd.DataFrame, fold: pd.Series) -> pd.DataFrame:
    """From a column for each head and model, indexed like `shots`."""
    keys = shots[SHOT_KEY].assign(fold=fold)
    parts = [keys.assign(head=head, model=model, p=wide[head, model]) for head, model in wide]
    return pd.concat(parts or [keys.assign(head="", model="", p=0.0)], ignore_index=True)


def make_predictions(chances: pd.DataFrame, among: pd.DataFrame | None = None) -> pd.DataFrame:
    """game_id, event_id, model, fold, p_make: of all attempts, or of those `among` some shots."""
    makes = chances[chances["head"] == MAKE].rename(columns={"p": "p_make"})
    makes = makes if among is None else makes.merge(among[SHOT_KEY])
    return makes[[*SHOT_KEY, "model", "fold", "p_make"]].reset_index(drop=True)


def with_targets(chances: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """The chances that can be judged, with whether it `happened`."""
    happened = targets.melt(SHOT_KEY, [MAKE, *HEADS], "head", "happened").dropna(subset="happened")
    return chances.merge(happened)


def shot_chances(chances: pd.DataFrame) -> pd.DataFrame:
    """The recommended model's chances, a row an attempt. Those of a head that it lacks are NaN."""
    recommended = of_model(chances)
    p = recommended.pivot(index=SHOT_KEY, columns="head", values="p").reindex(
        columns=[MAKE, *HEADS]
    )
    rows = {
        "fold": recommended.groupby(SHOT_KEY)["fold"].first(),
        "p_make": p[MAKE],
        "p_fouled_miss": p[FOULED_MISS],
        "p_foul": p[FOULED_MISS] + (1 - p[FOULED_MISS]) * p[MAKE] * p[AND_ONE],
        "p_offensive_rebound": p[OFFENSIVE_REBOUND],
    }
    return pd.DataFrame(rows, index=p.index).reset_index()
