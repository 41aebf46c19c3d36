"""Players whose non-shooting profile promises more than their rating shows."""

import pandas as pd

from nba_shots_dag.shooters.quantiles import MEDIAN
from nba_shots_dag.shooters.rating import RATING

LISTED = 15


def promising_players(players: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """Those who fall furthest short of their held-out median, the largest `shortfall` first.

    Held-out predictions matter here: a model that had seen a player's low rating would have
    learned to expect less of him.
    """
    medians = predictions[(predictions.model == "balqr") & (predictions.tau == MEDIAN)]
    expected = players.player_id.map(medians.set_index("player_id").predicted)
    rated = players.assign(expected_rating=expected, shortfall=expected - players[RATING])
    return rated[rated.shortfall > 0].nlargest(LISTED, "shortfall").reset_index(drop=True)
