"""What a team gets by not shooting yet, by the time left and by how it got the ball.

A *chance* runs from a team's getting the ball, or its own rebound, to its next shot, free throws
or turnover. Its points leave out second chances, as a shot's expected points do.
"""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import Competition
from nba_shots_dag.model.comparison import SHOT_KEY
from nba_shots_dag.model.folds import FOLDS, folds_of
from nba_shots_dag.value.rates import rate_elsewhere

SITUATIONS = ("live ball", "dead ball", "second chance", "last shot")
# Another shot takes at least a pass or a dribble.
NEXT_SHOT_S = 1.0
_LIKE_ANY_SITUATION = 200
_CHANCE = ["game_id", "chance"]


def waiting_values(
    shots: pd.DataFrame, events: pd.DataFrame, possessions: pd.DataFrame, competition: Competition
) -> pd.DataFrame:
    """Each shot's `seconds_to_shoot`, and `waiting_points` as the other folds' games show them."""
    clock = shots["release_clock"]
    last_shot = clock.where(clock <= competition.shot_clock_s)
    seen_s = np.fmin(shots["shot_clock"], last_shot).where(shots["tracked"])
    if events.empty:
        return pd.DataFrame({"seconds_to_shoot": seen_s, "waiting_points": np.nan})
    reset_s = shots.groupby("game_id")["season"].first().map(competition.rebound_reset_s)
    reset_s = events["game_id"].map(reset_s).fillna(competition.shot_clock_s)
    events = events.assign(rebound_reset_s=reset_s)
    log = _clocked(events, possessions, competition)
    log = log.merge(shots[SHOT_KEY].assign(seen_s=seen_s), how="left", on=SHOT_KEY)
    log["seconds"] = _seconds_left(log, competition)
    own = shots[SHOT_KEY].merge(log.drop_duplicates(SHOT_KEY), how="left").set_axis(shots.index)
    seconds = seen_s.fillna(own["seconds"])
    curves = waiting_curves(chances_of(log), competition)
    # A game without play-by-play has no situations, and takes the curve of them all.
    situation = own["situation"].fillna(len(SITUATIONS)).astype(int)
    grid, points = np.arange(curves.shape[-1]), pd.Series(np.nan, shots.index)
    for (fold, kind), left in seconds.groupby([shots["fold"], situation]):
        points[left.index] = np.interp(left, grid, curves[fold, kind])
    return pd.DataFrame({"seconds_to_shoot": seconds, "waiting_points": points})


def chances_of(log: pd.DataFrame) -> pd.DataFrame:
    """One row per chance: `situation`, `points`, and its `first_s` and `least_s` to shoot."""
    points = log["points"].where(log["is_own"] & log["made"] & log["detail"].ne("technical"), 0)
    ended = log.groupby(_CHANCE)["ends"].cumsum() - log["ends"] > 0
    rows = log.assign(points=points.astype(float), least_s=log["seconds"].mask(ended))
    chances = rows.groupby(_CHANCE).agg(
        {"situation": "first", "points": "sum", "first_s": "first", "least_s": "min"}
    )
    return chances.reset_index()


def waiting_curves(chances: pd.DataFrame, competition: Competition) -> np.ndarray:
    """[fold, situation or all, second]: the points of the chances that went on past it."""
    from scipy.optimize import isotonic_regression

    seconds = np.arange(int(competition.shot_clock_s) + 1)
    first_s, least_s = chances[["first_s", "least_s"]].to_numpy(float).T[..., None]
    waited = (seconds <= first_s) & (least_s < seconds - NEXT_SHOT_S)
    counts, points = np.zeros((2, FOLDS, len(SITUATIONS), len(seconds)))
    cell = folds_of(chances["game_id"]), chances["situation"].to_numpy(int)
    np.add.at(counts, cell, waited)
    np.add.at(points, cell, waited * chances["points"].to_numpy()[:, None])
    # With no time for another shot, or no example of one, waiting is worth nothing.
    pooled = rate_elsewhere(points.sum(1, keepdims=True), counts.sum(1, keepdims=True), 0, 1)
    own = rate_elsewhere(points, counts, pooled, _LIKE_ANY_SITUATION)
    # More time is never worse.
    return np.apply_along_axis(
        lambda curve: isotonic_regression(curve).x, -1, np.concatenate([own, pooled], axis=1)
    )


def _clocked(events: pd.DataFrame, possessions: pd.DataFrame, rules: Competition) -> pd.DataFrame:
    """The events, each with its `chance` and the shot clock that the logged times imply."""
    key = ["game_id", "possession_id"]
    starts = possessions[[*key, "team_id", "start_clock", "started_by"]]
    log = events.astype({"kind": "str", "detail": "str"}).merge(
        starts, on=key, suffixes=("", "_with_ball")
    )
    log = log.sort_values(["game_id", "sequence"], ignore_index=True)
    kind, detail, clock = log["kind"], log["detail"].fillna(""), log["logged_clock"]
    is_own = log["team_id"].eq(log["team_id_with_ball"]).fillna(False).astype(bool)
    is_first = ~log.duplicated(key)
    is_rebound = is_own & (kind == "rebound") & (detail != "dead_ball") & (clock > 0)
    chance = (is_first | is_rebound).cumsum()
    is_foul = ~is_own & (kind == "foul") & detail.isin(["personal", "loose_ball"])
    ends = is_own & kind.isin(["shot", "free_throw", "turnover"]) & (detail != "technical")
    ends |= (kind == "period_end") | ~is_own & (detail == "shooting")

    # The game clock at which the shot clock will run out. A blocked shot leaves it running.
    is_reset = is_rebound & (detail.where(kind == "shot").ffill() != "blocked")
    began = clock.where(is_reset, log["start_clock"].where(is_first))
    run = began.notna().cumsum()
    reprieve = (clock - rules.foul_reset_s).where(is_foul).groupby(run).ffill().groupby(run).shift()
    allowed_s = log["rebound_reset_s"].where(is_reset, rules.shot_clock_s)
    runs_out = np.fmin((began - allowed_s).ffill(), reprieve)
    situations = [runs_out <= 0, is_rebound, log["started_by"].isin(["rebound", "steal"])]
    codes = [SITUATIONS.index(name) for name in ("last shot", "second chance", "live ball")]
    situation = pd.Series(np.select(situations, codes, SITUATIONS.index("dead ball")))
    return log.assign(
        chance=chance,
        situation=situation.groupby(chance).transform("first"),
        detail=detail,
        made=log["made"].fillna(False).astype(bool),
        is_own=is_own,
        ends=ends,
        first_s=clock.where(is_rebound, log["start_clock"]) - runs_out.clip(lower=0),
        implied_s=clock - runs_out.clip(lower=0),
        clock_began=log["started_by"].mask(is_reset.groupby(run).cummax() | reprieve.notna(), ""),
    )


def _seconds_left(log: pd.DataFrame, rules: Competition) -> pd.Series:
    """As tracked, or else as implied, but for the usual lag that tracked shots show.

    The scorer logs a shot late, and after a basket the shot clock waits for the throw-in. He logs
    a whistle on time.
    """
    is_shot = log["kind"] == "shot"
    gap = (log["seen_s"] - log["implied_s"]).where(is_shot)
    lag = gap.groupby([log["clock_began"], log["situation"]]).transform("median").fillna(0)
    late = gap[log["situation"] == SITUATIONS.index("last shot")].median()
    implied = log["implied_s"] + lag - np.where(is_shot, 0, np.nan_to_num(late))
    return log["seen_s"].fillna(implied.clip(0, rules.shot_clock_s))
