"""How often the touches agree with the scorer, who never saw the tracking. It needs no labels."""

import pandas as pd

LAST_TOUCH = "The last touch before a shot is the shooter's"
ASSIST = "The passer has the assist"
REBOUND = "The next touch after a miss has the rebound"
_KEY = ["game_id", "event_id"]


def check_touches(shots: pd.DataFrame, touches: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """One row per check, from the stored tables of any number of games.

    Of its `cases`, the `share` that `agreed` is NaN if there are none. `unseen` counts the further
    cases in which the tracking is cut where the answer lies.
    """
    found = shots[shots["release_unix_ms"].notna()].astype({"release_unix_ms": "int64"})
    found = found.sort_values("release_unix_ms").reset_index(drop=True)
    last, following = (_touch_near(found, touches, way) for way in ("backward", "forward"))
    rebounder_id = found[_KEY].merge(_rebounds(events), on=_KEY, how="left")["rebounder_id"]
    shows_pass = found["passer_id"].notna() | last["after_break"].isin([False])
    plays_on = following["after_break"].isin([False])
    has_touches = found["game_id"].isin(touches["game_id"])  # Tracking without a ball has none.
    checks = {
        LAST_TOUCH: (found["shooter_id"], last["player_id"], has_touches),
        ASSIST: (found["assister_id"], found["passer_id"], shows_pass),
        REBOUND: (rebounder_id, following["player_id"], plays_on),
    }
    rows = []
    for check, (logged, tracked, seen) in checks.items():
        is_case = logged.notna() & seen
        agreed = (logged == tracked)[is_case].sum()
        rows.append((check, is_case.sum(), agreed, logged.notna().sum() - is_case.sum()))
    table = pd.DataFrame(rows, columns=["check", "cases", "agreed", "unseen"])
    return table.assign(share=table["agreed"] / table["cases"])


def _touch_near(found: pd.DataFrame, touches: pd.DataFrame, direction: str) -> pd.DataFrame:
    """For each shot, the last touch to begin by its release, or the first to begin after it."""
    return pd.merge_asof(
        found[["game_id", "release_unix_ms"]],
        touches.sort_values("start_unix_ms"),
        left_on="release_unix_ms",
        right_on="start_unix_ms",
        by="game_id",
        direction=direction,
        allow_exact_matches=direction == "backward",
    )


def _rebounds(events: pd.DataFrame) -> pd.DataFrame:
    """Each shot's rebounder. Team rebounds have none."""
    plays = events[events["kind"].isin(["shot", "free_throw", "rebound"])]
    plays = plays.sort_values(["game_id", "sequence"])
    following = plays.groupby("game_id")[["kind", "player_id"]].shift(-1)
    rebounded = (plays["kind"] == "shot") & following["kind"].isin(["rebound"])
    rebounds = plays[_KEY].assign(rebounder_id=following["player_id"])[rebounded]
    return rebounds.drop_duplicates(_KEY)
