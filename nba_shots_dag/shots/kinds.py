"""Broad kinds of attempt, from the scorer's words. For checking and reporting, never for models."""

import numpy as np
import pandas as pd

TIPS, DUNKS, LAY_UPS = "Tips and putbacks", "Dunks", "Lay-ups"
_WORDS = {TIPS: "tip|putback", DUNKS: "dunk", LAY_UPS: "lay.?up"}


def attempt_kinds(attempts: pd.DataFrame) -> pd.Series:
    """Each attempt's one kind: a putback dunk counts as a putback."""
    action = _actions(attempts)
    kinds = {"Threes": attempts["points"] == 3} | {
        kind: action.str.contains(words) for kind, words in _WORDS.items()
    }
    chosen = [rows.to_numpy(bool) for rows in kinds.values()]
    return pd.Series(np.select(chosen, list(kinds), "Other twos"), attempts.index)


def is_at_the_rim(attempts: pd.DataFrame) -> pd.Series:
    """Whether the scorer calls each attempt a lay-up, a dunk or a tip."""
    return _actions(attempts).str.contains(r"lay.?up|dunk|\btip").astype(bool)


def _actions(attempts: pd.DataFrame) -> pd.Series:
    return attempts["action_type"].astype("string").fillna("").str.casefold()
