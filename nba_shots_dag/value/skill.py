"""How a player differs from the typical shooter, judged by his games before the day in question.

The model is hierarchical and normal, in log odds. A player's skills at the `KINDS` of shot are
drawn together, about a mean that depends on which shots he takes and how many. His makes above the
league's rate then update them. Every figure here is either a constant or a sum over earlier days,
so neither a game itself nor a later one can move its skills. `benchmarks/shot_value.py --priors`
estimates the spreads, correlations and weights.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from nba_shots_dag.basketball.zones import HEAVE_FT

KINDS = ("rim", "short", "middle", "long two", "three")
_EDGES_FT, _MIDDLES_FT = (4, 10, 16), (3, 7, 13, 19)
FADE_A_YEAR = 0.7
SPREADS = np.array([0.20, 0.17, 0.13, 0.13, 0.08])
CORRELATIONS = np.array(
    [
        [1.00, 0.45, 0.19, 0.20, 0.43],
        [0.45, 1.00, 0.36, 0.54, 0.67],
        [0.19, 0.36, 1.00, 0.73, 0.43],
        [0.20, 0.54, 0.73, 1.00, 0.50],
        [0.43, 0.67, 0.43, 0.50, 1.00],
    ]
)
# For each kind, the weights of `Record.habits` in the mean.
HABIT_WEIGHTS = np.array(
    [
        [0.01, 0.11, 0.08],
        [-0.02, 0.24, 0.10],
        [-0.04, 0.33, 0.08],
        [-0.03, 0.28, 0.10],
        [-0.06, 0.27, 0.13],
    ]
)
# The rest of his record comes from the looks that he gets, or does not last.
CARRIED_OVER = 0.8
FREE_THROW_SPREAD, FOUL_SPREAD = 0.5, 0.3
# How many attempts it takes before his habits count for half, and a team's regular shooters.
_MIX_ATTEMPTS, _ROLE_ATTEMPTS, _TEAM_SHOOTERS = 30, 50, 10
_EPOCH = pd.Timestamp("2015-01-01")


@dataclass(frozen=True)
class Record:
    """What earlier days show of each asked player. All are [players, kinds], and faded by age."""

    surplus: np.ndarray
    """Makes above the league's rate."""
    information: np.ndarray
    """The variance that chance gives the surplus."""
    habits: np.ndarray
    """[players, kinds, 3]: whether he is known, how he favours the kind, and his role."""

    def skills(self, covariance: np.ndarray, means: np.ndarray) -> np.ndarray:
        """The posterior mean."""
        precision = np.linalg.inv(covariance) + self.information[..., None] * np.eye(len(KINDS))
        unexplained = self.surplus - self.information * means
        return means + np.linalg.solve(precision, unexplained[..., None])[..., 0]


def kinds_of(shots: pd.DataFrame) -> np.ndarray:
    """Places in `KINDS`, by `points` and `distance_ft`; -1 for a heave, or a two with no spot."""
    distance_ft = shots["distance_ft"].to_numpy(float)
    twos = np.where(np.isnan(distance_ft), -1, np.digitize(distance_ft, _EDGES_FT))
    threes = np.where(distance_ft > HEAVE_FT, -1, KINDS.index("three"))
    return np.where(shots["points"] == 3, threes, twos)


def making_skill(history: pd.DataFrame, shots: pd.DataFrame) -> np.ndarray:
    """What each shot's shooter adds to its log odds of going in; 0 for an unknown player.

    Both hold `game_date, shooter_id, team_id, points, distance_ft`, and `history` also `made`.
    """
    record = record_before(history, shots)
    covariance = CORRELATIONS * np.outer(SPREADS, SPREADS)
    skills = record.skills(covariance, (record.habits * HABIT_WEIGHTS).sum(axis=-1))
    # A two takes from the kinds on either side of its distance, or from all if it has no spot.
    distance_ft, peaks = shots["distance_ft"].to_numpy(float), np.eye(len(_MIDDLES_FT))
    shares = np.stack([np.interp(distance_ft, _MIDDLES_FT, peak) for peak in peaks], axis=1)
    twos = (skills[:, :-1] * np.nan_to_num(shares, nan=1 / len(peaks))).sum(axis=1)
    return CARRIED_OVER * np.where(shots["points"] == 3, skills[:, -1], twos)


def record_before(history: pd.DataFrame, shots: pd.DataFrame) -> Record:
    """Of the shooter of each of `shots`, on the morning of its game."""
    of_kind = kinds_of(history)[:, None] == np.arange(len(KINDS))
    counts = np.hstack([of_kind, of_kind & history["made"].to_numpy(bool)[:, None]])
    attempts, makes = np.hsplit(sums_before(history, counts, shots, "shooter_id"), 2)
    all_attempts, all_makes = np.hsplit(sums_before(history, counts, shots), 2)
    team = sums_before(history, of_kind, shots, "team_id").sum(axis=1, keepdims=True)
    rate = (all_makes + 1) / (all_attempts + 2)
    usual = (all_attempts + 1) / (all_attempts + 1).sum(axis=1, keepdims=True)
    total = attempts.sum(axis=1, keepdims=True)
    known = total / (total + _MIX_ATTEMPTS)
    favour = np.log((attempts + _MIX_ATTEMPTS * usual) / (total + _MIX_ATTEMPTS) / usual)
    role = np.log((total + _ROLE_ATTEMPTS) / (team / _TEAM_SHOOTERS + _ROLE_ATTEMPTS))
    # A player who was traded can have many more attempts on record than his new team.
    role = np.where(total > 0, role.clip(max=1), 0)
    habits = np.stack(np.broadcast_arrays(known, favour, role), axis=-1)
    return Record(makes - attempts * rate, attempts * rate * (1 - rate), habits)


def free_throw_skill(free_throws: pd.DataFrame, shots: pd.DataFrame) -> np.ndarray:
    """The same for free throws, which hold `game_date, shooter_id, made`."""
    counts = np.column_stack([np.ones(len(free_throws)), free_throws["made"].to_numpy(float)])
    attempts, makes = sums_before(free_throws, counts, shots, "shooter_id").T
    all_attempts, all_makes = sums_before(free_throws, counts, shots).T
    return _one_skill(attempts, makes, (all_makes + 3) / (all_attempts + 4), FREE_THROW_SPREAD)


def foul_skill(history: pd.DataFrame, shots: pd.DataFrame) -> np.ndarray:
    """The same for being fouled, by the rows of `history` that have `fouled` and a `p_foul`."""
    rated = history.dropna(subset=["fouled", "p_foul"])
    counts = rated.assign(one=1)[["one", "fouled", "p_foul"]].to_numpy(float)
    attempts, fouls, expected = sums_before(rated, counts, shots, "shooter_id").T
    return _one_skill(attempts, fouls, (expected + 0.1) / (attempts + 1), FOUL_SPREAD)


def with_skill(chance: pd.Series, skill: np.ndarray) -> pd.Series:
    return expit(logit(chance) + skill)


def sums_before(
    history: pd.DataFrame, amounts: np.ndarray, asked: pd.DataFrame, by: str | None = None
) -> np.ndarray:
    """For each asked row, the faded sums of `amounts` on earlier days with the same `by`."""

    def keys(rows: pd.DataFrame) -> pd.DataFrame:
        days = (pd.to_datetime(rows["game_date"]) - _EPOCH).dt.days
        return pd.DataFrame({"day": days, "who": rows[by] if by else 0}).astype("int64")

    def growth(days: pd.Index | pd.Series) -> np.ndarray:
        return FADE_A_YEAR ** (-days.to_numpy()[:, None] / 365)

    rows = pd.DataFrame(amounts, pd.MultiIndex.from_frame(keys(history)), dtype=float)
    daily = rows.groupby(["day", "who"]).sum()
    running = (daily * growth(daily.index.get_level_values("day"))).groupby("who").cumsum()
    wanted = keys(asked).reset_index(drop=True).sort_values("day")
    found = pd.merge_asof(
        wanted, running.reset_index(), on="day", by="who", allow_exact_matches=False
    )
    found = found.set_axis(wanted.index).sort_index()
    return found[rows.columns].fillna(0).to_numpy() / growth(found["day"])


def _one_skill(tries: np.ndarray, hits: np.ndarray, rate: np.ndarray, spread: float) -> np.ndarray:
    """A beta prior about `rate`, since these chances lie too far from a half to be normal."""
    weight = 1 / (spread**2 * rate * (1 - rate))
    return logit((hits + weight * rate) / (tries + weight)) - logit(rate)
