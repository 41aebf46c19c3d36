"""Which games are held out together."""

import hashlib

import numpy as np
import pandas as pd

FOLDS = 5


def fold_of(game_id: str) -> int:
    """A game's fold depends on its id alone, so it stays put as other games come and go."""
    return int.from_bytes(hashlib.sha256(game_id.encode()).digest()[:8]) % FOLDS


def folds_of(game_ids: pd.Series) -> np.ndarray:
    codes, games = pd.factorize(game_ids)
    return np.array([fold_of(game) for game in games], dtype=np.int64)[codes]
