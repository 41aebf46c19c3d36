"""What led up to each shot: its possession, passer, assister, dribbles and touch time.

A model may read the passer, dribbles and touch time, so the tracking is cut after every release
before the ball is followed. That is why they are not copied from `touches`, which looks ahead.
"""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.ball_motion import has_ball, take_samples
from nba_shots_dag.possessions.control import HELD, follow_ball, state_costs
from nba_shots_dag.possessions.spells import find_spells

# All that the lead-up may know of a shot. The rest would leak its outcome.
KNOWN_OF_A_SHOT = ["release_unix_ms", "shooter_id", "team_id", "basket"]
# For this long after a release, a ball within the shooter's reach is on its way.
_FOLLOW_THROUGH_MS = 300


def add_touches(
    shots: pd.DataFrame, tracking: Tracking, events: pd.DataFrame | None
) -> pd.DataFrame:
    """One game's corrected `shots` with the `SHOT_TOUCH_COLUMNS`.

    `events` are the game's rows of that table, or None if it has no play-by-play.
    """
    found = shots[KNOWN_OF_A_SHOT].dropna().astype(np.int64).sort_values("release_unix_ms")
    with_ball = pd.Index(tracking.unix_ms[has_ball(tracking)])
    found = found[with_ball.get_indexer(found["release_unix_ms"]) >= 0]
    return shots.join(_as_logged(shots["event_id"], events)).join(_lead_ups(tracking, found))


def _as_logged(event_id: pd.Series, events: pd.DataFrame | None) -> pd.DataFrame:
    if events is None:
        return pd.DataFrame(None, event_id.index, ["possession_id", "assister_id"], "Int64")
    logged = events[events["kind"] == "shot"].drop_duplicates("event_id").set_index("event_id")
    logged["assister_id"] = logged["other_player_id"].where(logged["detail"].isin(["assisted"]))
    columns = logged[["possession_id", "assister_id"]].astype("Int64")
    return columns.reindex(event_id).set_axis(event_id.index)


def _lead_ups(tracking: Tracking, found: pd.DataFrame) -> pd.DataFrame:
    release_ms, shooter_id, team_id, basket = found.to_numpy().T
    end = np.searchsorted(tracking.unix_ms, release_ms.max(initial=-1), "right")
    samples = take_samples(tracking.take(slice(end)), cut_after_ms=release_ms)
    stamps = samples.tracking.unix_ms
    next_shot = np.searchsorted(release_ms, stamps)
    costs = state_costs(samples, (basket ^ (team_id != tracking.home.team_id))[next_shot])
    costs[stamps - np.r_[-np.inf, release_ms][next_shot] < _FOLLOW_THROUGH_MS, :, HELD] = np.inf
    # No later frame can tell a shooter from the man who guards him, so the scorer's word does.
    release = samples.at(release_ms)
    is_shooter = samples.tracking.player_ids[release] == shooter_id[:, None]
    costs[release] = np.inf
    costs[release, :, HELD] = np.where(is_shooter, 0, np.inf).reshape(costs[release, :, HELD].shape)
    spells = find_spells(samples, *follow_ball(samples, costs), release_ms)

    spells["passer_id"] = spells["player_id"].astype("Int64").where(spells["passed"]).shift()
    own = spells.set_index("last").reindex(release).set_axis(found.index)
    first = own["first"].fillna(0).to_numpy(np.intp)
    # A touch that was under way when the tracking began is of unknown length.
    is_whole = (own["player_id"] == shooter_id) & ~samples.after_cut[first]
    own["touch_seconds"] = (release_ms - samples.spans_ms[0][first]) / 1000
    return own[["passer_id", "dribbles", "touch_seconds"]].where(is_whole, axis=0)
