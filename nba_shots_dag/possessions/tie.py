"""The tie between the tracking's frames and the play-by-play's possessions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking

NO_POSSESSION = 0
# The ball is in the hands of the nearest player when it is this near him and this low.
REACH_FT, HELD_BELOW_FT = 2.5, 8.0
# On a drive a defender is often the nearest, so a ball up at the basket counts for more.
AT_BASKET_FT, SHOT_WEIGHT = 5.0, 5
# The ball really changes hands up to so many seconds before and after the time that is logged.
BEFORE_LOGGED_S, AFTER_LOGGED_S = 4.0, 2.0
# Without a play-by-play, a side attacks once it has had the ball for this long.
SETTLED_S = 1.0
# A period with less play than this takes its baskets from the rest of the game.
FEW_SECONDS = 10.0


@dataclass(frozen=True, eq=False)
class Tie:
    """One value a frame.

    `possession_id`, `attacking` and `basket` USE THE FUTURE. A possession's end is found from the
    logged outcome and the frames after it, so they describe play and must not reach a model.
    `home_basket` is fixed before the tip-off, and is safe.
    """

    possession_id: np.ndarray
    """NO_POSSESSION where the play-by-play has none."""
    attacking: np.ndarray
    """0 for the home team and 1 for the visitors, whose players are in places 5 to 9."""
    home_basket: np.ndarray
    """The basket that the home team attacks in this period, as `Court.baskets` counts them."""

    @property
    def basket(self) -> np.ndarray:
        """The basket that the attacking side attacks."""
        return np.asarray(self.home_basket ^ self.attacking)


def tie_frames(tracking: Tracking, possessions: pd.DataFrame | None) -> Tie:
    """`possessions` are the game's rows of that table, or None if it has no play-by-play."""
    holding = _side_holding(tracking)
    attacking = _settled_side(tracking, holding)
    home_basket = home_baskets(tracking)
    evidence = holding + SHOT_WEIGHT * _side_shooting(tracking, home_basket)
    possession_id = np.full(len(tracking), NO_POSSESSION, np.int32)
    for period, rows in [] if possessions is None else possessions.groupby("period"):
        frames = np.flatnonzero(tracking.period == period)
        sides = (rows["team_id"] == tracking.away.team_id).to_numpy(np.int8)
        clocks = rows["end_clock"].to_numpy(float)
        starts = _changes_of_hands(tracking.game_clock[frames], evidence[frames], sides, clocks)
        row = np.searchsorted(starts, np.arange(len(frames)), side="right")
        possession_id[frames] = rows["possession_id"].to_numpy()[row]
        attacking[frames] = sides[row]
    return Tie(possession_id, attacking, home_basket)


def _side_holding(tracking: Tracking) -> np.ndarray:
    """+1 where the ball is in the home team's hands, -1 in the visitors', and 0 elsewhere."""
    x, y = (tracking.positions[..., axis] - tracking.ball[:, axis, None] for axis in (0, 1))
    squares = np.nan_to_num(x * x + y * y, nan=np.inf, copy=False)
    nearest = squares.argmin(axis=1)
    is_near = squares[np.arange(len(nearest)), nearest] < REACH_FT**2
    is_held = is_near & ~(tracking.ball[:, 2] >= HELD_BELOW_FT)  # It may have no height.
    return np.asarray(np.where(nearest < PLAYERS_A_SIDE, 1, -1) * is_held)


def _settled_side(tracking: Tracking, holding: np.ndarray) -> np.ndarray:
    """The side that last had the ball to itself for a while."""
    held = np.flatnonzero(holding)
    if not len(held):
        return np.zeros(len(tracking), np.int8)
    runs = np.flatnonzero(np.r_[True, np.diff(holding[held]) != 0])
    is_long = np.diff(runs, append=len(held)) * _frame_s(tracking) >= SETTLED_S
    starts = held[runs[is_long] if is_long.any() else runs]
    latest = np.searchsorted(starts, np.arange(len(tracking)), side="right") - 1
    return np.asarray(holding[starts[latest.clip(0)]] < 0, np.int8)


def _side_shooting(tracking: Tracking, home_basket: np.ndarray) -> np.ndarray:
    """+1 where the ball is up at the basket that the home team attacks, -1 at the other, or 0."""
    up = np.flatnonzero(tracking.ball[:, 2] > HELD_BELOW_FT)
    offsets = tracking.ball[up, None, :2] - tracking.competition.court.baskets
    frames, baskets = np.nonzero(np.linalg.norm(offsets, axis=-1) < AT_BASKET_FT)
    shooting = np.zeros(len(tracking), np.int8)
    shooting[up[frames]] = np.where(baskets == home_basket[up[frames]], 1, -1)
    return shooting


def _changes_of_hands(
    clock: np.ndarray, evidence: np.ndarray, sides: np.ndarray, end_clocks: np.ndarray
) -> np.ndarray:
    """The first frame of each of a period's possessions but the first.

    It is the frame near the logged time that best parts the `evidence` for the old side from that
    for the new one. A loose ball stays with the old possession.
    """
    starts = [0]
    for side, end_clock, next_end_clock in zip(sides, end_clocks, end_clocks[1:], strict=False):
        window = end_clock + BEFORE_LOGGED_S, max(end_clock - AFTER_LOGGED_S, next_end_clock)
        # The game clock steps back and forth, so it has no single crossing to look up.
        first, last = (starts[-1] + _best_split(np.sign(clock[starts[-1] :] - c)) for c in window)
        starts.append(first + _best_split(evidence[first:last] * (1 - 2 * side)))
    return np.array(starts[1:], np.intp)


def _best_split(votes: np.ndarray) -> int:
    """The last place with the most positive votes before it and negative ones after."""
    return len(votes) - int(np.r_[0, np.cumsum(votes[::-1])].argmin())


def home_baskets(tracking: Tracking) -> np.ndarray:
    """Defenders stand nearer to their basket than attackers do, whoever the scorer says attacks."""
    step = max(1, round(1 / _frame_s(tracking)))
    positions, period = tracking.positions[::step], tracking.period[::step]
    court = tracking.competition.court
    is_far = positions[..., 0] > court.length_ft / 2
    near_basket = is_far[:, 0].astype(np.intp)
    distances = np.linalg.norm(court.to_half_court(positions, near_basket), axis=-1)
    home_further = distances[:, :PLAYERS_A_SIDE].sum(1) - distances[:, PLAYERS_A_SIDE:].sum(1)
    in_one_half = (is_far == is_far[:, :1]).all(axis=1)
    for_far_basket = np.nan_to_num(np.sign(home_further)) * (2 * near_basket - 1) * in_one_half

    votes = np.bincount(period, for_far_basket, tracking.period.max(initial=0) + 1)
    # Teams change ends at half-time, and only then.
    half = np.where(np.arange(len(votes)) <= tracking.competition.periods // 2, 1, -1)
    steadied = votes + FEW_SECONDS * half * np.sign(votes @ half)
    return np.asarray(steadied[tracking.period] > 0, np.int8)


def _frame_s(tracking: Tracking) -> float:
    return float(np.median(np.diff(tracking.unix_ms))) / 1000 if len(tracking) > 1 else 1.0
