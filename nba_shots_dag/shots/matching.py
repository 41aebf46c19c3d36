"""Matching attempts to flights jointly: one to one, in order, and with the best total score."""

import numpy as np
import pandas as pd

# Two candidates this close in time are the same release seen twice, not rival explanations.
SAME_RELEASE_MS = 300


def match_in_order(candidates: pd.DataFrame) -> pd.DataFrame:
    """The chosen rows of one period's `candidates`, with a `certainty` between 0 and 1.

    A candidate has an `attempt` (its place in the order of play), the `unix_ms` of its release,
    the time `busy_until_ms` before which the ball cannot be shot again, and a `score`: log odds
    against leaving the attempt unmatched. Attempts and flights may both stay unmatched.
    """
    viable = candidates[candidates["score"] > 0].sort_values(["attempt", "unix_ms"])
    chosen = viable.iloc[_best_chain(viable)]
    return chosen.assign(certainty=_certainty(chosen, candidates))


def _best_chain(candidates: pd.DataFrame) -> list[int]:
    attempt, unix_ms, busy_until_ms, score = _columns(candidates)
    total, previous = score.copy(), np.full(len(score), -1)
    for row, earlier in enumerate(np.searchsorted(attempt, attempt)):
        chains = np.where(busy_until_ms[:earlier] < unix_ms[row], total[:earlier], 0)
        if chains.any():
            previous[row] = chains.argmax()
            total[row] += chains.max()
    chain, row = [], int(total.argmax()) if len(total) else -1
    while row >= 0:
        chain.append(row)
        row = int(previous[row])
    return chain[::-1]


def _certainty(chosen: pd.DataFrame, candidates: pd.DataFrame) -> list[float]:
    """Each choice's share of the odds among all that fit between its neighbours, and no match."""
    attempt, unix_ms, busy_until_ms, score = _columns(candidates)
    chosen_attempt, chosen_ms, chosen_busy_ms, _ = _columns(chosen)
    after_ms, before_ms = np.r_[-1, chosen_busy_ms[:-1]], np.r_[chosen_ms[1:], np.inf]
    odds, shares = np.exp(score), []
    for own, release_ms, after, before in zip(
        chosen_attempt, chosen_ms, after_ms, before_ms, strict=False
    ):
        fits = (attempt == own) & (unix_ms > after) & (busy_until_ms < before)
        same = np.abs(unix_ms - release_ms) <= SAME_RELEASE_MS
        shares.append(odds[fits & same].sum() / (1 + odds[fits].sum()))
    return shares


def _columns(candidates: pd.DataFrame) -> list[np.ndarray]:
    return [
        candidates[name].to_numpy() for name in ("attempt", "unix_ms", "busy_until_ms", "score")
    ]
