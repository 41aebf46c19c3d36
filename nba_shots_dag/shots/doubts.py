"""What is doubtful about a found shot, and which shots are sound enough to learn from."""

import pandas as pd

from nba_shots_dag.shots.releases import OK


def is_sound(shots: pd.DataFrame) -> pd.Series:
    """Found, and free of doubts. Only these reach models, ratings and similar plays."""
    return (shots["status"] == OK) & (shots["doubts"].map(len) == 0)
