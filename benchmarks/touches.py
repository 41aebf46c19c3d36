"""Touches and passes against the scorer, the NBA's shot logs and its season tables, and their cost.

The thresholds were chosen on the first, third, fifth... game in order of id. The others are
held out.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.copies import game_files
from benchmarks.timing import interleaved, print_table
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.reconcile import reconcile
from nba_shots_dag.possessions.shot_touches import add_touches
from nba_shots_dag.possessions.tie import tie_frames
from nba_shots_dag.possessions.touch_checks import check_touches
from nba_shots_dag.possessions.touches import find_touches
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game

LEAST_MINUTES = 150
SAME_PASS_MS = 500


def league_tables(data: Path) -> list[pd.DataFrame]:
    """The shots, touches, events and tracked minutes of every game."""
    labels, games = LabelSource(data), []
    for tracking in map(read_game, game_files(data)):
        logged = labels.read(tracking.game_id)
        possessions = reconcile(logged.events, tracking.competition, tracking)
        events = possessions.with_ids(logged.events)
        shots = add_touches(correct_shots(tracking, logged.attempts), tracking, events)
        touches = find_touches(tracking, tie_frames(tracking, possessions.rows), shots)
        games.append((shots, touches, events, tracked_minutes(tracking)))
    return [pd.concat(parts, ignore_index=True) for parts in zip(*games, strict=True)]


def tracked_minutes(tracking: Tracking) -> pd.DataFrame:
    ran_s = -np.diff(tracking.game_clock) * (np.diff(tracking.unix_ms) < 500)
    ids = tracking.player_ids[1:]
    minutes = pd.Series(np.repeat(ran_s.clip(0, 0.5) / 60, ids.shape[1]), name="minutes")
    return minutes.groupby(ids.ravel()).sum().rename_axis("player_id").reset_index()


def agreement(
    shots: pd.DataFrame, touches: pd.DataFrame, events: pd.DataFrame, logs: pd.DataFrame
) -> Iterator[tuple[str, str]]:
    for row in check_touches(shots, touches, events).itertuples():
        yield row.check, f"{row.share:.1%} of {row.cases:,} ({row.unseen} unseen)"
    in_the_air = shots["action_type"].str.contains("Tip|Putback|Alley Oop", na=False)
    last_touch = check_touches(shots[~in_the_air], touches, events).iloc[0]
    yield (
        "The last touch, without tips, put-backs and alley-oops",
        f"{last_touch['share']:.1%} of {last_touch['cases']:,}",
    )
    found = shots.dropna(subset="release_unix_ms")
    both = found.merge(logs, on=["game_id", "event_id"], suffixes=("", "_logged"))
    seen = both.dropna(subset="dribbles")
    dribbles_off = (seen["dribbles"] - seen["dribbles_logged"]).abs()
    for check, agrees in {
        "Dribbles equal the log's": dribbles_off == 0,
        "Dribbles are within one": dribbles_off <= 1,
        "Touch time is within 0.5 s": (seen["touch_seconds"] - seen["touch_time"]).abs() <= 0.5,
    }.items():
        yield check, f"{agrees.mean():.1%} of {len(seen):,} ({len(both) - len(seen)} unseen)"


def season_rates(touches: pd.DataFrame, minutes: pd.DataFrame, season: Path) -> Iterator[tuple]:
    held, passing, speed = (
        pd.read_csv(season / f"{name}.csv", index_col="PLAYER_ID")
        for name in ("possessions", "passing", "speed_distance")
    )
    # The tables give no minutes, but miles and miles an hour.
    season_minutes = 60 * speed["DIST_MILES"] / speed["AVG_SPEED"]
    played = minutes.groupby("player_id")["minutes"].sum().loc[lambda m: m >= LEAST_MINUTES]
    own, passes = touches.groupby("player_id"), touches["from_player_id"].value_counts()
    for name, (ours, theirs) in {
        "Touches a minute": (own.size() / played, held["TOUCHES"] / season_minutes),
        "Passes a minute": (passes / played, passing["PASSES_MADE"] / season_minutes),
        "Seconds a touch": (own["seconds"].mean(), held["AVG_SEC_PER_TOUCH"]),
        "Dribbles a touch": (own["dribbles"].mean(), held["AVG_DRIB_PER_TOUCH"]),
    }.items():
        both = pd.DataFrame({"ours": ours, "nba": theirs}, played.index, dtype=float).dropna()
        ranks = both.corr("spearman").loc["ours", "nba"]
        yield name, len(both), f"{ranks:.3f}", *(f"{mean:.2f}" for mean in both.mean())


def passes_of(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    touches = find_touches(tracking, tie_frames(tracking, None), correct_shots(tracking, attempts))
    return touches.dropna(subset="from_player_id")


def thinning(tracking: Tracking, attempts: pd.DataFrame) -> Iterator[tuple]:
    passes = passes_of(tracking, attempts)
    for first in range(3):
        thinned = passes_of(tracking.take(slice(first, None, 3)), attempts)
        kept = pd.merge_asof(
            passes,
            thinned.assign(kept=True),
            on="start_unix_ms",
            by=["player_id", "from_player_id"],
            direction="nearest",
            tolerance=SAME_PASS_MS,
        )["kept"].count()
        yield first, len(thinned), f"{kept / len(passes):.1%} of {len(passes)}"


def cost(path: Path, tracking: Tracking, attempts: pd.DataFrame) -> Iterator[tuple]:
    shots, tie = correct_shots(tracking, attempts), tie_frames(tracking, None)
    started = time.process_time()
    find_touches(tracking.take(slice(100)), tie, shots[:0])
    yield "Loading numba, once a process", f"{time.process_time() - started:.3f}"
    rivals = {
        "Reading the archive": lambda: read_game(path),
        "Touches": lambda: find_touches(tracking, tie, shots),
        "The shots' lead-ups": lambda: add_touches(shots, tracking, None),
    }
    for name, seconds in interleaved(rivals).items():
        yield name, f"{seconds:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with league, full-rate and truth")
    data = parser.parse_args().data
    (path,) = game_files(data / "full-rate")
    tracking = read_game(path)
    attempts = LabelSource(path.parent).attempts(tracking.game_id)
    print_table(["One game at 25 Hz", "CPU seconds"], cost(path, tracking, attempts))
    print_table(["Every third frame from", "Passes", "Kept"], thinning(tracking, attempts))

    shots, touches, events, minutes = league_tables(data / "league")
    logs = pd.read_csv(data / "truth" / "shot_logs.csv", dtype={"game_id": str})
    games = sorted(shots["game_id"].unique())
    held_out, chosen_on = (
        dict(agreement(shots[shots["game_id"].isin(half)], touches, events, logs))
        for half in (games[1::2], games[::2])
    )
    rows = [(check, held_out[check], chosen_on[check]) for check in held_out]
    print_table(["Check", "Held-out games", "Games chosen on"], rows)
    rates = season_rates(touches, minutes, data / "league" / "seasons" / "2015-16")
    print_table(["Rate", "Players", "Rank correlation", "Our mean", "The NBA's"], rates)


if __name__ == "__main__":
    main()
