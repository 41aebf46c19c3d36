"""The embeddings flattened by t-SNE: the paper's Figure 5, and the same for teams."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import SEASON_KEY

FEWEST_POINTS = 4
# t-SNE is the dearest step of a study, and more dots would only hide one another.
MOST_SITUATIONS = 1000


def situation_map(situations: pd.DataFrame) -> pd.DataFrame:
    """A sample of the rows, each with its place."""
    return _placed(situations.sample(min(len(situations), MOST_SITUATIONS), random_state=0))


def season_maps(rows: pd.DataFrame, *apart: str) -> pd.DataFrame:
    """A map for each season and value of the columns `apart`, where there are enough rows.

    Those with most `shots` come first, so that theirs are the names that find room.
    """
    groups = rows.sort_values("shots", ascending=False, kind="stable").groupby(
        [*SEASON_KEY, *apart]
    )
    maps = [_placed(own) for _, own in groups if len(own) >= FEWEST_POINTS]
    return pd.concat(maps) if maps else rows[:0].drop(columns="embedding")


def _placed(rows: pd.DataFrame) -> pd.DataFrame:
    """`x, y` in place of `embedding`. They keep near ones near; long distances mean nothing."""
    from sklearn.manifold import TSNE

    perplexity = float(np.clip(len(rows) / 3, 1, 30))
    flatten = TSNE(perplexity=perplexity, max_iter=500, angle=0.7, random_state=0).fit_transform
    x, y = flatten(np.stack(rows["embedding"].tolist())).T
    return rows.drop(columns="embedding").assign(x=x, y=y)
