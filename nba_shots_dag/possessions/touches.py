"""The `touches` table: every spell in which a player has the ball while it is in play."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.ball_motion import Samples, take_samples
from nba_shots_dag.possessions.control import LOOSE, NOBODY, follow_ball, state_costs
from nba_shots_dag.possessions.spells import find_spells
from nba_shots_dag.possessions.tie import NO_POSSESSION, Tie

# A stopped clock means a dead ball, but for a throw-in, and for a shot after the whistle.
_THROW_IN_MS, _AND_ONE_MS = 3000, 2000
# The ball stays within reach for a moment after the release.
_FOLLOW_THROUGH_MS = 1000


def find_touches(tracking: Tracking, tie: Tie, shots: pd.DataFrame) -> pd.DataFrame:
    """One game's rows of `touches`.

    Only the release times of the corrected `shots` are read. They say how a touch ended and never
    whose it was, so that the shooters can check the touches.
    """
    release_ms = np.sort(shots["release_unix_ms"].dropna().to_numpy(np.int64))
    samples = take_samples(tracking)
    state, holder = follow_ball(samples, state_costs(samples, tie.home_basket[samples.frames]))
    stamps, clock = samples.tracking.unix_ms, samples.tracking.game_clock
    runs = (clock < np.roll(clock, 1)) & ~samples.after_cut
    dead = _until_ms(stamps, stamps[runs]) > _THROW_IN_MS
    dead &= _until_ms(stamps, release_ms) > _AND_ONE_MS
    state[dead], holder[dead] = LOOSE, NOBODY
    in_play = replace(samples, after_cut=samples.after_cut | dead)
    spells = find_spells(in_play, state, holder, release_ms)

    since_ms, until_ms = samples.spans_ms
    start_ms, end_ms = since_ms[spells["first"]], until_ms[spells["last"]]
    late_ms = np.maximum(start_ms, end_ms - _FOLLOW_THROUGH_MS)
    spells["start_unix_ms"] = start_ms
    spells["end_unix_ms"] = np.minimum(end_ms, late_ms + _until_ms(late_ms, release_ms)).astype(int)
    # Free throws are no touches, and nor is a ball that is handed to the referee.
    ticks, released = np.cumsum(runs), _until_ms(start_ms, release_ms) <= _AND_ONE_MS
    is_live = runs[spells["first"]] | (ticks[spells["last"]] > ticks[spells["first"]]) | released
    is_kept = is_live | (spells["passed"].to_numpy() & np.roll(is_live, -1))
    whistle = np.r_[dead & ~samples.after_cut, False][spells["next_cut"]]
    spells["ended_by"] = np.select(
        [
            spells["shot"],
            spells["cut"] & ~whistle,
            spells["cut"] | ~np.roll(is_kept, -1),
            spells["passed"],
        ],
        ["shot", "untracked", "stoppage", "pass"],
        "lost",
    )
    spells = spells[is_kept].reset_index(drop=True)
    spells["after_break"] = np.diff(np.cumsum(in_play.after_cut)[spells["first"]], prepend=0) > 0
    return _rows(samples, tie, spells)


def handlers_at(touches: pd.DataFrame, unix_ms: np.ndarray) -> np.ndarray:
    """The id of the player who has the ball at each time, or `NOBODY`, from one game's touches."""
    columns = touches.sort_values("touch_id")[["start_unix_ms", "end_unix_ms", "player_id"]]
    start_ms, end_ms, player_id = columns.to_numpy(np.int64).T
    # The first touch that is not over yet.
    touch = np.searchsorted(end_ms, unix_ms)
    has_begun = np.r_[start_ms, np.inf][touch] <= unix_ms
    return np.where(has_begun, np.r_[player_id, NOBODY][touch], NOBODY)


def _until_ms(now_ms: np.ndarray, events_ms: np.ndarray) -> np.ndarray:
    return np.asarray(np.r_[events_ms, np.inf][np.searchsorted(events_ms, now_ms)] - now_ms)


def _rows(samples: Samples, tie: Tie, spells: pd.DataFrame) -> pd.DataFrame:
    tracking = samples.tracking
    first, last, place, side = spells[["first", "last", "place", "side"]].to_numpy(np.intp).T
    last_place = (tracking.player_ids[last] == spells[["player_id"]].to_numpy()).argmax(axis=1)
    caught, let_go = tracking.positions[first, place], tracking.positions[last, last_place]
    basket = tie.home_basket[samples.frames[first]] ^ side
    x_ft, y_ft = tracking.competition.court.to_half_court(caught, basket).T
    possession_id = pd.Series(tie.possession_id[samples.frames[(first + last) // 2]], dtype="Int32")
    received = spells["ended_by"].shift() == "pass"
    pass_ft = np.linalg.norm(caught - np.roll(let_go, 1, axis=0), axis=1)
    return pd.DataFrame(
        {
            "game_id": tracking.game_id,
            "touch_id": spells.index + 1,
            "possession_id": possession_id.mask(possession_id == NO_POSSESSION),
            "player_id": spells["player_id"],
            "team_id": np.where(side, tracking.away.team_id, tracking.home.team_id),
            "period": tracking.period[first],
            "start_clock": tracking.game_clock[first],
            "end_clock": tracking.game_clock[last],
            "start_unix_ms": spells["start_unix_ms"],
            "end_unix_ms": spells["end_unix_ms"],
            "seconds": (spells["end_unix_ms"] - spells["start_unix_ms"]) / 1000,
            "dribbles": spells["dribbles"],
            "x_ft": x_ft,
            "y_ft": y_ft,
            "from_player_id": spells["player_id"].astype("Int64").shift().where(received),
            "pass_ft": np.where(received, pass_ft, np.nan),
            "after_break": spells["after_break"],
            "ended_by": spells["ended_by"],
        }
    )
