"""What came of each graph's attempt, and what led up to it: all that a model learns and never sees.

Targets are a DataFrame with a row for each graph. NaN is where a head has nothing to learn.
"""

import numpy as np
import pandas as pd

from nba_shots_dag.graphs.shot_graphs import SHOT_CLOCK, ShotGraphs
from nba_shots_dag.shots.arcs import ARC_COLUMNS

MAKE = "make"  # of a logged attempt
FOULED_MISS = "fouled_miss"  # of any attempt
AND_ONE = "and_one"  # of a make
OFFENSIVE_REBOUND = "offensive_rebound"  # of a rebound that a player gets
HEADS = (FOULED_MISS, AND_ONE, OFFENSIVE_REBOUND)
REBOUNDER = "rebounder"  # His place among the graph's players.
ACTIONS = ("ball_screen", "hand_off", "drive", "post_up", "isolation")
# An action is part of a lead-up if it is this close to the release, or in the shooter's touch.
LEAD_UP_S = 4.0

TAUGHT = [MAKE, *HEADS, REBOUNDER, *ACTIONS, *ARC_COLUMNS]  # The columns that training reads.

_KEY = ["game_id", "event_id"]
_MOVES_THE_BALL = ("shot", "free_throw", "rebound", "turnover", "jump_ball", "period_end")


def makes_only(graphs: ShotGraphs) -> pd.DataFrame:
    """The targets of logged attempts of which nothing is known but whether they went in."""
    made = graphs.shots["made"].astype(float).to_frame(MAKE)
    return made.reindex(columns=TAUGHT)


def read_targets(
    graphs: ShotGraphs,
    shots: pd.DataFrame,
    fouled_misses: pd.DataFrame,
    events: pd.DataFrame,
    actions: pd.DataFrame,
) -> pd.DataFrame:
    """From the warehouse's tables of these names. The columns of `shots` come along."""
    both = pd.concat([shots.assign(logged=True), fouled_misses.assign(logged=False)])
    rows = graphs.shots[_KEY].merge(both.astype({"event_id": "int64"}), how="left", validate="1:1")
    logged, made = rows["logged"].astype(bool), graphs.shots["made"]
    has_play_by_play = rows["game_id"].isin(events["game_id"])
    rebound = rows[_KEY].merge(_rebounds(events), how="left")
    is_him = graphs.player_ids == rebound["player_id"].to_numpy(np.int64, na_value=-1)[:, None]
    offensive = rebound["team_id"].astype(float) == graphs.shots["team_id"]
    labels = {
        MAKE: made.astype(float).where(logged),
        FOULED_MISS: (~logged).astype(float).where(has_play_by_play),
        AND_ONE: rows["fouled"].astype(float).where(has_play_by_play & made),
        OFFENSIVE_REBOUND: offensive.astype(float).where(rebound["player_id"].notna()),
        REBOUNDER: np.where(is_him.any(axis=1), is_him.argmax(axis=1), np.nan),
        # To judge by. The clock of `shots` is read at the release, which a foul may have reset.
        "time_to_shoot_s": graphs.nodes[:, 0, 0, SHOT_CLOCK],
    }
    return rows.assign(**labels).join(_lead_up_actions(rows, actions))


def _lead_up_actions(shots: pd.DataFrame, actions: pd.DataFrame) -> pd.DataFrame:
    """For each found shot, 1 under each kind of action that led to it. NaN in a game with none."""
    shared = {"game_id": "str", "team_id": "int64", "unix_ms": "int64"}
    asking = shots.rename(columns={"release_unix_ms": "unix_ms"}).reset_index(names="row")
    asking = asking[["row", *shared, "shooter_id", "touch_seconds"]].astype(shared)
    plays = actions[[*shared, "player_id"]].astype(shared).assign(began_ms=actions["unix_ms"])
    held = {}
    for kind in ACTIONS:
        sides = (rows.sort_values("unix_ms") for rows in (asking, plays[actions["kind"] == kind]))
        latest = pd.merge_asof(*sides, on="unix_ms", by=["game_id", "team_id"]).set_index("row")
        ago_s = (latest["unix_ms"] - latest["began_ms"].astype(float)) / 1000
        is_own = latest["player_id"].astype(float) == latest["shooter_id"].astype(float)
        held[kind] = (ago_s <= LEAD_UP_S) | is_own & (ago_s <= latest["touch_seconds"])
    table = pd.DataFrame(held, dtype=float).reindex(shots.index)
    return table.where(shots["game_id"].isin(actions["game_id"]), axis=0)


def _rebounds(events: pd.DataFrame) -> pd.DataFrame:
    """The `player_id` and `team_id` of each missed shot's rebound, under the shot's key."""
    play = events[events["kind"].isin(_MOVES_THE_BALL)].sort_values(["game_id", "sequence"])
    after = play.groupby("game_id")[["kind", "player_id", "team_id"]].shift(-1)
    missed = (play["kind"] == "shot") & ~play["made"].astype("boolean").fillna(True)
    rebounds = play[_KEY].join(after)[missed & after["kind"].isin(["rebound"])]
    return rebounds.astype({"event_id": "int64"}).drop_duplicates(_KEY)
