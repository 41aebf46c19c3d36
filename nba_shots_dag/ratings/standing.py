"""In words, where a rating stands, or why it is not ranked."""

from collections.abc import Mapping
from typing import Any

import pandas as pd


def why_unranked(verdict: Mapping[Any, Any]) -> str | None:
    """For a row of `rating_reliability`; None if the rating is ranked."""
    if verdict["repeats"]:
        return None
    if pd.isna(verdict["reliability"]):
        return f"too few {verdict['subject']}s have enough games"
    return "these games do not show that it repeats"


def standing(row: Mapping[str, Any]) -> str:
    """For an owner's row with its rating's verdict, and how many it is `out_of`."""
    if why := why_unranked(row):
        return f"not ranked: {why}"
    if not row["compared"]:
        return "not ranked: too few games or shots"
    return f"ranked {row['rank']} of {row['out_of']}"
