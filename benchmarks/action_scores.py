"""Matchups and actions, scored against other people's labels and season tables."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.touches import LEAST_MINUTES, tracked_minutes
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.actions import HalfCourtPlay, read_half_court
from nba_shots_dag.possessions.attacks import STEP_S
from nba_shots_dag.possessions.reconcile import reconcile
from nba_shots_dag.possessions.tie import Tie, tie_frames
from nba_shots_dag.possessions.touches import find_touches
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.sources.labels import LabelSource

# The rules were chosen on these games and on these teams' players, and on no others.
CHOSEN_ON_GAMES = ("0021500009", "0021500278", "0021500436", "0021500459")
CHOSEN_ON_TEAMS = (1610612752, 1610612754, 1610612761)
WITHIN_S = 2.0
PLAY_TYPES = {
    "ball_screen": "PnR Ball-Handler",
    "post_up": "Postup",
    "isolation": "Isolation",
    "hand_off": "Handoff",
}


@dataclass(frozen=True)
class Game:
    tracking: Tracking
    tie: Tie
    touches: pd.DataFrame
    events: pd.DataFrame | None
    play: HalfCourtPlay


def analyse(tracking: Tracking, labels: LabelSource) -> Game:
    """What the pipeline's stages make of one game."""
    log, events, possessions = labels.read(tracking.game_id), None, None
    if log.events is not None:
        found = reconcile(log.events, tracking.competition, tracking)
        events, possessions = found.with_ids(log.events), found.rows
    tie = tie_frames(tracking, possessions)
    shots = correct_shots(tracking, log.attempts)
    touches = find_touches(tracking, tie, shots)
    return Game(tracking, tie, touches, events, read_half_court(tracking, tie, touches, events))


def calls_at_labels(path: Path, games: dict[str, Game], kind: str) -> pd.DataFrame:
    """The labels that have frames `WITHIN_S` either way, and whether each was `called`.

    A call answers one label at most, and must name the label's players if it has any.
    """
    labels = pd.read_csv(path, dtype={"game_id": str})
    # Labels are whole seconds, rounded down.
    labels["clock"] += 0.5
    labels = labels[[_has_frames(games, label) for label in labels.itertuples()]]
    calls = pd.concat(games[game_id].play.actions for game_id in labels["game_id"].unique())
    calls = calls[calls["kind"] == kind].assign(
        taker_id=lambda rows: rows["player_id"], giver_id=lambda rows: rows["partner_id"]
    )
    key = [name for name in ("game_id", "period", "giver_id", "taker_id") if name in labels]
    pairs = labels.reset_index().merge(calls, on=key, suffixes=("_labelled", ""))
    pairs["apart_s"] = (pairs["clock"] - pairs["clock_labelled"]).abs()
    pairs = pairs[pairs["apart_s"] <= WITHIN_S].sort_values("apart_s")
    pairs = pairs.drop_duplicates("index").drop_duplicates(["game_id", "action_id"])
    return labels.assign(
        called=labels.index.isin(pairs["index"]),
        called_coverage=pairs.set_index("index")["coverage"],
        held_out=~labels["game_id"].isin(CHOSEN_ON_GAMES),
    )


def screen_scores(labels: pd.DataFrame) -> dict[str, float]:
    both = labels.dropna(subset=["coverage", "called_coverage"])
    return {
        "labels": len(labels),
        "found": labels["called"].mean(),
        "with a coverage": len(both),
        "coverage right": (both["coverage"] == both["called_coverage"]).mean(),
        "always over": (both["coverage"] == "over").mean(),
    }


def hand_off_scores(labels: pd.DataFrame) -> dict[str, float]:
    true, called = labels["hand_off"], labels["called"]
    return {
        "candidates": len(labels),
        "hand-offs": true.sum(),
        "precision": true[called].mean(),
        "recall": called[true].mean(),
        "F1": 2 * (true & called).sum() / (true.sum() + called.sum()),
    }


def player_rates(games: list[Game], season: Path, play_types: Path) -> pd.DataFrame:
    """Each measure's `ours` and `theirs`, for every player with `LEAST_MINUTES` of tracked play."""
    played = pd.concat(tracked_minutes(game.tracking) for game in games).query("player_id != 0")
    minutes = played.groupby("player_id")["minutes"].sum().loc[lambda m: m >= LEAST_MINUTES]
    actions = pd.concat(game.play.actions for game in games)
    touches = pd.concat(game.touches for game in games)
    shots = touches[touches["ended_by"] == "shot"].set_index(["game_id", "touch_id"])["player_id"]

    moved = pd.read_csv(season / "speed_distance.csv", index_col="PLAYER_ID")
    drives = pd.read_csv(season / "drives.csv", index_col="PLAYER_ID")
    plays = pd.read_csv(play_types).pivot_table("POSS", "PLAYER_ID", "PLAY_TYPE", "sum", 0)
    measures = {
        "drives a minute": (
            actions.loc[actions["kind"] == "drive", "player_id"].value_counts() / minutes,
            drives["DRIVES"] / (60 * moved["DIST_MILES"] / moved["AVG_SPEED"]),
        )
    }
    for kind, play_type in PLAY_TYPES.items():
        held = actions[actions["kind"] == kind].set_index(["game_id", "touch_id"]).index
        ours = pd.Series(shots.index.isin(held)).groupby(shots.to_numpy()).mean()
        measures[f"share of {kind}"] = ours, plays[play_type] / plays.sum(axis=1)
    held_out = ~drives["TEAM_ID"].isin(CHOSEN_ON_TEAMS)
    return pd.concat(
        pd.DataFrame({"ours": ours, "theirs": theirs, "held_out": held_out}, minutes.index)
        .fillna({"ours": 0})
        .assign(measure=name)
        for name, (ours, theirs) in measures.items()
    )


def rate_scores(rates: pd.DataFrame) -> dict[str, float]:
    ours, theirs = rates["ours"], rates["theirs"]
    return {
        "players": theirs.count(),
        "rank correlation": ours.corr(theirs, method="spearman"),
        "correlation": ours.corr(theirs),
        "ours over theirs": ours.mean() / theirs.mean(),
    }


def matchup_scores(games: list[Game], season: Path, nearest: bool) -> dict[str, float]:
    """Of our matchups, or of giving each attacker his `nearest` defender."""
    heights = pd.read_csv(season / "player_index.csv", index_col="PERSON_ID")["HEIGHT"]
    inches = heights.str.split("-", expand=True).astype(float) @ [12, 1]
    pairs, changed = [], []
    for attacks, guards in ((game.play.attacks, game.play.guards) for game in games):
        if nearest:
            guards = abs(attacks.attackers[..., None] - attacks.defenders[:, None]).argmin(axis=2)
        changed.append(np.diff(guards, axis=0)[np.diff(attacks.stretch) == 0] != 0)
        defender_ids = np.take_along_axis(attacks.defender_ids, guards, axis=1)
        pairs.append(np.c_[attacks.attacker_ids[::10].ravel(), defender_ids[::10].ravel()])
    attacker, defender = (pd.Series(ids).map(inches) for ids in np.concatenate(pairs).T)
    return {
        "new defenders a minute": np.concatenate(changed).mean() * 60 / STEP_S,
        "correlation of heights": attacker.corr(defender),
    }


def shares_kept(actions: pd.DataFrame, others: pd.DataFrame, within_s: float = 1.0) -> pd.Series:
    """For each kind, the share of `actions` that `others` has too, with the same players."""
    key = ["game_id", "kind", "player_id", "partner_id"]
    pairs = actions.reset_index(drop=True).reset_index().merge(others, how="left", on=key)
    pairs["kept"] = (pairs["unix_ms_x"] - pairs["unix_ms_y"]).abs() <= 1000 * within_s
    return pairs.groupby(["kind", "index"])["kept"].any().groupby("kind").mean()


def _has_frames(games: dict[str, Game], label: tuple) -> bool:
    if label.game_id not in games:
        return False
    tracking = games[label.game_id].tracking
    clocks = tracking.game_clock[tracking.period == label.period]
    wanted = label.clock + np.arange(-WITHIN_S, WITHIN_S + 0.1, 0.5)
    return bool((abs(clocks[:, None] - wanted) < 0.25).any(axis=0).all())
