"""Whether possessions and touches are right, judged from stored tables with no outside labels."""

import numpy as np
import pandas as pd

from nba_shots_dag.possessions.reconcile import is_whole
from nba_shots_dag.possessions.touch_checks import ASSIST, LAST_TOUCH, REBOUND, check_touches
from nba_shots_dag.shots.release_checks import reaches_floor

POINTS = "A game's possessions add up to its final score"
WHOLE = "A possession has five players a side"
TRACKED = "The tracking shows the same ten players"
ENDING = "The play-by-play says how a possession ended"
# Floors lie well under what sound files give, so that falling short means a fault in the files.
CHECKS = {
    POINTS: ("points_add_up", 0.95),
    WHOLE: ("line_ups_whole", 0.97),
    TRACKED: ("line_ups_tracked", 0.95),
    ENDING: ("endings_known", 0.99),
    LAST_TOUCH: ("last_touch", 0.93),
    ASSIST: ("passer", 0.9),
    REBOUND: ("rebounder", 0.75),
}


def possession_checks(
    possessions: pd.DataFrame, events: pd.DataFrame, shots: pd.DataFrame, touches: pd.DataFrame
) -> pd.DataFrame:
    """By each check's name: `meaning`, `cases`, `share`, `floor`, `passed` and `detail`."""
    line_ups = zip(possessions["attackers"], possessions["defenders"], strict=True)
    conditions = {
        POINTS: _points_add_up(possessions, events),
        WHOLE: pd.Series([is_whole(*sides) for sides in line_ups], dtype=bool),
        TRACKED: possessions["line_ups_agree"].dropna(),
        ENDING: possessions["ended_by"] != "unknown",
    }
    counts = {meaning: (len(holds), holds.sum()) for meaning, holds in conditions.items()}
    for check in check_touches(shots, touches, events).to_dict("records"):
        counts[check["check"]] = (check["cases"], check["agreed"])

    rows = {}
    for meaning, (cases, agreed) in counts.items():
        name, floor = CHECKS[meaning]
        share = agreed / cases if cases else np.nan
        detail = f"{meaning}: so in {agreed:,} of {cases:,} cases; at least {floor:.0%} should be."
        rows[name] = (meaning, cases, share, floor, reaches_floor(share, floor, cases), detail)
    columns = ["meaning", "cases", "share", "floor", "passed", "detail"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def _points_add_up(possessions: pd.DataFrame, events: pd.DataFrame) -> pd.Series:
    """For each game with a logged score, whether each team's possessions give its last one."""
    scores = events.dropna(subset="home_score").sort_values("sequence").groupby("game_id")
    final = scores[["home_score", "away_score"]].last()
    home_team_id = events[events["at_home"].isin([True])].groupby("game_id")["team_id"].first()
    at_home = (possessions["team_id"] == possessions["game_id"].map(home_team_id)).isin([True])
    ours, theirs = possessions["points"], possessions["opponent_points"]
    points = pd.DataFrame(
        {"home_score": ours.where(at_home, theirs), "away_score": theirs.where(at_home, ours)}
    )
    totals = points.groupby(possessions["game_id"]).sum().reindex(final.index, fill_value=0)
    return (totals == final).all(axis="columns")
