"""How the ball moves, and who is near it, about eight times a second.

Faster tracking is thinned to that rate, so one set of thresholds serves every camera system.
"""

from dataclasses import dataclass

import numpy as np

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT
from nba_shots_dag.basketball.tracking import Tracking

_SHORTEST_STEP_MS, _USUAL_STEP_S = 100, 0.12
# Frames further apart than this have a cut between them.
_LONGEST_STEP_MS = 500
_FURTHEST_REACH_FT = 7.0
_BALL_RADIUS_FT = 0.4
# A ball without a height is taken to be always within reach.
_USUAL_HEIGHT_FT = 4.0
_GRAVITY_FT_S2 = 32.2


@dataclass(frozen=True, eq=False)
class Samples:
    """The frames in which the ball is looked at. Nothing is measured across a cut."""

    tracking: Tracking
    frames: np.ndarray
    """Their places in the game's whole tracking."""
    after_cut: np.ndarray

    @property
    def spans_ms(self) -> tuple[np.ndarray, np.ndarray]:
        """The time that each sample stands for: from and to half way to its neighbours."""
        stamps = self.tracking.unix_ms
        since = np.where(self.after_cut, stamps, (np.roll(stamps, 1) + stamps) // 2)
        return since, np.where(np.roll(self.after_cut, -1), stamps, np.roll(since, -1) - 1)

    def at(self, unix_ms: np.ndarray) -> np.ndarray:
        """The latest sample whose span has begun at each time."""
        return np.asarray(np.searchsorted(self.spans_ms[0], unix_ms, "right") - 1)

    @property
    def afresh(self) -> np.ndarray:
        """Where a sample can't be compared with the one before: places shift with the line-up."""
        ids = self.tracking.player_ids
        return np.asarray(self.after_cut | (ids != np.roll(ids, 1, axis=0)).any(axis=1))


@dataclass(frozen=True, eq=False)
class Ball:
    """One value a sample. Speeds, and the changes in them at the sample, are in feet a second."""

    step_s: np.ndarray
    height_ft: np.ndarray
    basket: np.ndarray
    """The nearer one."""
    basket_ft: np.ndarray
    """Along the floor, like all that follows unless it says otherwise."""
    rim_ft: np.ndarray
    """Through the air, from where a ball rests on the rim."""
    player_ft: np.ndarray
    speed: np.ndarray
    closing: np.ndarray
    """Towards the basket."""
    rising: np.ndarray
    turn: np.ndarray
    lift: np.ndarray
    """The change in `rising`, which is negative in free fall."""
    knock: np.ndarray
    """All the change in velocity that gravity does not explain."""


@dataclass(frozen=True, eq=False)
class Reach:
    """One value for each sample and player who is near enough to the ball to have it."""

    sample: np.ndarray
    place: np.ndarray
    ball_ft: np.ndarray


def has_ball(tracking: Tracking) -> np.ndarray:
    x, y, z = tracking.ball.T
    return np.asarray(np.isfinite(x + y + z if tracking.has_ball_height else x + y))


def take_samples(tracking: Tracking, cut_after_ms: np.ndarray | None = None) -> Samples:
    """Thin the frames that have the ball, and cut them at holes and after the given times.

    Each stretch is thinned from its end, so its samples do not depend on any later frame.
    """
    seen = np.flatnonzero(has_ball(tracking))
    stamps = tracking.unix_ms[seen]
    is_cut = np.ones(len(seen) + 1, bool)
    is_cut[1:-1] = (np.diff(stamps) > _LONGEST_STEP_MS) | (np.diff(tracking.period[seen]) != 0)
    if cut_after_ms is not None:
        is_cut[np.searchsorted(stamps, cut_after_ms, "right")] = True
    start = np.maximum.accumulate(np.arange(len(seen)) * is_cut[:-1])
    step_back = np.searchsorted(stamps, stamps - _SHORTEST_STEP_MS, "right")
    previous = (np.maximum(step_back, start) - 1).tolist()
    chain, frame = [], len(seen) - 1
    while frame >= 0:
        chain.append(frame)
        frame = previous[frame]
    kept = np.array(chain[::-1], np.intp)
    return Samples(tracking.take(seen[kept]), seen[kept], np.diff(start[kept], prepend=-1) > 0)


def measure(samples: Samples) -> tuple[Ball, Reach]:
    tracking, afresh = samples.tracking, samples.afresh
    now = np.arange(len(tracking))
    before, after = now - ~afresh, now + ~np.roll(afresh, -1)
    # A step that a cut has taken away is NaN, and so is whatever is measured over it.
    back_s, on_s, span_s = (
        np.where(a != b, (tracking.unix_ms[b] - tracking.unix_ms[a]) / 1000, np.nan)
        for a, b in ((before, now), (now, after), (before, after))
    )
    ball, court = np.nan_to_num(tracking.ball, nan=_USUAL_HEIGHT_FT), tracking.competition.court
    basket = (ball[:, 0] > court.length_ft / 2).astype(np.intp)
    basket_ft = _length(ball[:, :2] - court.baskets[basket])
    velocity = np.nan_to_num((ball[after] - ball[before]) / span_s[:, None])
    change = (ball[after] - ball) / on_s[:, None] - (ball - ball[before]) / back_s[:, None]
    knock = np.hypot(_length(change), change[:, 2] + _GRAVITY_FT_S2 * span_s / 2)

    x, y = (tracking.positions[..., axis] - ball[:, axis, None] for axis in (0, 1))
    ball_ft = np.sqrt(x * x + y * y)
    sample, place = np.nonzero(ball_ft < _FURTHEST_REACH_FT)
    return Ball(
        step_s=np.nan_to_num(back_s, nan=_USUAL_STEP_S),
        height_ft=ball[:, 2],
        basket=basket,
        basket_ft=basket_ft,
        rim_ft=np.hypot(basket_ft, ball[:, 2] - RIM_HEIGHT_FT - _BALL_RADIUS_FT),
        player_ft=np.fmin.reduce(ball_ft, axis=1, initial=_FURTHEST_REACH_FT),
        speed=_length(velocity),
        closing=np.nan_to_num((basket_ft[before] - basket_ft[after]) / span_s),
        rising=velocity[:, 2],
        turn=np.nan_to_num(_length(change)),
        lift=np.nan_to_num(change[:, 2]),
        knock=np.nan_to_num(knock),
    ), Reach(sample, place, ball_ft[sample, place])


def _length(vectors: np.ndarray) -> np.ndarray:
    """Along the floor."""
    return np.asarray(np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2))
