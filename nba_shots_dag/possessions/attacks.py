"""A game's front-court play as the attack sees it, at a fixed rate whatever the cameras' was."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking
from nba_shots_dag.possessions.tie import NO_POSSESSION, Tie
from nba_shots_dag.possessions.touches import handlers_at

STEP_S = 0.1
NOBODY = -1
_LONGEST_GAP_MS = 600
_CLOCK_MOVES_WITHIN_MS = 300
_SPEED_OVER_S = 0.4


@dataclass(frozen=True, eq=False)
class Attacks:
    """One row every `STEP_S` while the clock runs and the attack has the ball in the front court.

    A point is the complex number x + iy, in feet from the attacked basket with +x towards
    mid-court. So `abs(a - b)` is a distance, and `abs(a)` is the distance to the basket.
    Players are known by their place, 0 to 4, which holds for a stretch: an unbroken run of steps
    with the same ten players and the same possession.
    """

    game_id: str
    frame: np.ndarray
    """The nearest frame of the tracking."""
    stretch: np.ndarray
    """Rises by one with each new stretch."""
    possession_id: np.ndarray
    team_id: np.ndarray
    opponent_id: np.ndarray
    attacker_ids: np.ndarray
    defender_ids: np.ndarray
    attackers: np.ndarray
    """[steps, 5] points."""
    defenders: np.ndarray
    """[steps, 5] points."""
    ball: np.ndarray
    handler: np.ndarray
    """The place of the attacker who has the ball, or `NOBODY`."""
    touch: np.ndarray
    """The position of his touch among the game's, or `NOBODY`."""

    def __len__(self) -> int:
        return len(self.frame)

    def later(self, steps: np.ndarray, seconds: float | np.ndarray) -> np.ndarray:
        """The steps `seconds` after `steps`, or before them, but never outside their stretch."""
        first, last = self._ends_of_stretch
        moved = steps + np.rint(np.asarray(seconds) / STEP_S).astype(int)
        return np.clip(moved, first[steps], last[steps])

    def around(self, steps: np.ndarray, from_s: float, to_s: float) -> np.ndarray:
        """[len(steps), n]: every step from `from_s` to `to_s` after each of `steps`."""
        return self.later(steps[:, None], np.arange(from_s, to_s + STEP_S / 2, STEP_S))

    @cached_property
    def speeds(self) -> np.ndarray:
        """[steps, 5]: the attackers', in feet a second."""
        steps = np.arange(len(self))
        before, after = (self.later(steps, sign * _SPEED_OVER_S / 2) for sign in (-1, 1))
        seconds = np.maximum(after - before, 1).astype(np.float32) * STEP_S
        return abs(self.attackers[after] - self.attackers[before]) / seconds[:, None]

    def as_table(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows with their game, and with NULL for a `possession_id` that is none."""
        possession_id = rows["possession_id"].astype("Int32").replace(NO_POSSESSION, pd.NA)
        return rows.assign(game_id=self.game_id, possession_id=possession_id)

    def of_handler(self, values: np.ndarray) -> np.ndarray:
        """The handler's value at each step, of [steps, 5]. It means nothing without a handler."""
        return values[np.arange(len(self)), self.handler]

    @cached_property
    def caught(self) -> np.ndarray:
        """The step at which the handler got the ball, or his stretch began."""
        return _ends_of_runs(changes(self.stretch, self.touch))[0]

    @cached_property
    def released(self) -> np.ndarray:
        """The last step at which the handler still has the ball."""
        return _ends_of_runs(changes(self.stretch, self.touch))[1]

    @cached_property
    def _ends_of_stretch(self) -> tuple[np.ndarray, np.ndarray]:
        return _ends_of_runs(changes(self.stretch))


def changes(*columns: np.ndarray) -> np.ndarray:
    """True in the first row, and wherever any of `columns` differs from the row before."""
    changed = np.arange(len(columns[0])) == 0
    for column in columns:
        changed[1:] |= (column[1:] != column[:-1]).any(axis=tuple(range(1, column.ndim)))
    return changed


def runs(starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last row of each run, given the rows that start one."""
    first = np.flatnonzero(starts)
    return first, np.r_[first[1:], len(starts)][: len(first)] - 1


def _ends_of_runs(starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the first and the last row of its run."""
    first, last = runs(starts)
    run = np.cumsum(starts) - 1
    return first[run], last[run]


def find_attacks(tracking: Tracking, tie: Tie, touches: pd.DataFrame) -> Attacks:
    """`touches` are the game's rows of that table, in order."""
    in_play = _in_front_court_play(tracking, tie) & _attack_has_ball(tracking, tie, touches)
    frames = np.flatnonzero(in_play)
    starts = changes(tracking.player_ids[frames], tie.attacking[frames], tie.possession_id[frames])
    starts[1:] |= np.diff(tracking.unix_ms[frames]) > _LONGEST_GAP_MS
    stretch, position = _steps(tracking.unix_ms[frames], starts)
    before, after = frames[np.floor(position).astype(int)], frames[np.ceil(position).astype(int)]
    share = (position % 1).astype(np.float32)[:, None, None]
    frame = np.where(position % 1 < 0.5, before, after)
    side, basket = tie.attacking[frame], tie.basket[frame]

    def points(xy: np.ndarray) -> np.ndarray:
        between = xy[before] * (1 - share) + xy[after] * share
        turned = tracking.competition.court.to_half_court(between, basket)
        return turned.astype(np.float32, order="C").view(np.complex64)[..., 0]

    def by_side(players: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        teams, steps = players.reshape(len(frame), 2, PLAYERS_A_SIDE), np.arange(len(frame))
        return teams[steps, side], teams[steps, 1 - side]

    attacker_ids, defender_ids = by_side(tracking.player_ids[frame])
    has_ball = attacker_ids == handlers_at(touches, tracking.unix_ms[frame])[:, None]
    touch = np.searchsorted(touches["end_unix_ms"], tracking.unix_ms[frame])
    held = has_ball.any(axis=1)
    team_ids = np.array([tracking.home.team_id, tracking.away.team_id])
    return Attacks(
        tracking.game_id,
        frame,
        stretch,
        tie.possession_id[frame],
        team_ids[side],
        team_ids[1 - side],
        attacker_ids,
        defender_ids,
        *by_side(points(tracking.positions)),
        ball=points(tracking.ball[:, None, :2])[:, 0],
        handler=np.where(held, has_ball.argmax(axis=1), NOBODY),
        touch=np.where(held, touch, NOBODY),
    )


def _in_front_court_play(tracking: Tracking, tie: Tie) -> np.ndarray:
    """Whether the clock runs, all ten are seen, and so is the ball, in the front court."""
    from_middle_ft = tracking.ball[:, 0] - tracking.competition.court.length_ft / 2
    earlier = np.searchsorted(tracking.unix_ms, tracking.unix_ms - _CLOCK_MOVES_WITHIN_MS)
    later = np.searchsorted(tracking.unix_ms, tracking.unix_ms + _CLOCK_MOVES_WITHIN_MS) - 1
    return (
        (np.where(tie.basket, from_middle_ft, -from_middle_ft) > 0)
        & np.isfinite(tracking.positions.sum(axis=(1, 2)))
        & (tracking.game_clock[earlier] != tracking.game_clock[later])
    )


def _attack_has_ball(tracking: Tracking, tie: Tie, touches: pd.DataFrame) -> np.ndarray:
    """In a touch or a pass of its own. After a shot or a steal, nobody guards anybody."""
    until_ms = touches["end_unix_ms"].where(touches["ended_by"] != "pass", np.inf)
    # Index 0 stands for the time before the first touch.
    latest = np.searchsorted(touches["start_unix_ms"], tracking.unix_ms, side="right")
    is_away = np.r_[False, touches["team_id"] == tracking.away.team_id][latest]
    return (is_away == tie.attacking) & (tracking.unix_ms <= np.r_[-np.inf, until_ms][latest])


def _steps(unix_ms: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each step's stretch, and its fractional position among the frames."""
    if not len(unix_ms):
        return np.empty(0, int), np.empty(0)
    first, last = runs(starts)
    # Steps fall on round time stamps, so that dropping a frame doesn't move them.
    step_ms = round(STEP_S * 1000)
    opening = -(-unix_ms[first] // step_ms)
    counts = unix_ms[last] // step_ms - opening + 1
    run = np.repeat(np.arange(len(first)), counts)
    step_unix_ms = (np.arange(len(run)) + (opening - np.cumsum(counts) + counts)[run]) * step_ms
    return np.cumsum(changes(run)) - 1, np.interp(step_unix_ms, unix_ms, np.arange(len(unix_ms)))
