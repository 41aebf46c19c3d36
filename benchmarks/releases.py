"""The releases of a data folder against the NBA's own shot logs, and what its doubts fall on.

    python -m benchmarks.releases DATA SHOT_LOGS.csv [--full-rate DATA]

The logs need game_id, event_id, defender_name, defender_distance and shot_clock.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots import doubts
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.release_checks import release_checks
from nba_shots_dag.shots.releases import OK
from nba_shots_dag.shots.shot_clock import read_shot_clock
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game

FULL_S = NBA.shot_clock_s


def games(data: Path):
    labels = LabelSource(data)
    for tracking in map(read_game, sorted(data.glob("*.7z"))):
        yield tracking, labels.attempts(tracking.game_id)


def studied(tracking: Tracking, attempts: pd.DataFrame) -> pd.DataFrame:
    """The shots, with the feed's own clock, and the clock as mended after it was spoilt."""
    shots = correct_shots(tracking, attempts)
    names = tracking.roster.set_index("player_id")["player_name"]
    shots = shots.assign(defender=shots["defender_id"].map(names), stuck=np.nan, early=np.nan)
    for shot in shots[shots["status"] == OK].itertuples():
        frame = int(np.searchsorted(tracking.unix_ms, shot.release_unix_ms))
        shots.loc[shot.Index, "feed"] = tracking.shot_clock[frame]
        play = tracking.take(slice(max(frame - 1000, 0), frame + 1))
        full = np.flatnonzero(play.shot_clock >= FULL_S - 0.2)
        if shot.mended or not len(full) or not (np.diff(play.shot_clock[full[-1] :]) <= 0).all():
            continue
        half_a_second_before = np.searchsorted(play.unix_ms, shot.release_unix_ms - 500)
        for name, first in (("stuck", full[-1]), ("early", half_a_second_before)):
            spoilt = np.where(np.arange(len(play)) >= first, FULL_S, play.shot_clock)
            shots.loc[shot.Index, name] = read_shot_clock(
                replace(play, shot_clock=spoilt), len(play) - 1, shot.shooter_id, shot.basket
            ).seconds
    return shots


def share(label: str, holds: pd.Series) -> None:
    print(f"{label:<72}{holds.sum():>7,} of {len(holds):<7,}{holds.mean():>7.1%}")


def same_player(tracked: object, logged: str) -> bool:
    """By surname and initial, since "Hayes, Charles" is tracked as "Chuck Hayes"."""
    surname, _, given = logged.partition(", ")
    return isinstance(tracked, str) and surname in tracked and tracked.startswith(given[:1])


def against_logs(shots: pd.DataFrame, logs: pd.DataFrame) -> None:
    logs = logs[["game_id", "event_id", "defender_name", "defender_distance", "shot_clock"]]
    both = shots.merge(logs.rename(columns={"shot_clock": "logged"}), how="left")
    own, both["misfiled"] = both.groupby(["game_id", "shooter_id"]), False
    for step in (-1, 1):
        both["misfiled"] |= (own["shot_clock"].shift(step) - both["logged"]).abs() <= 0.25
        both["misfiled"] |= (own["logged"].shift(step) - both["shot_clock"]).abs() <= 0.25
    both = both[(both["status"] == OK) & both["defender_name"].notna()]
    for label, rows in (("found", both), ("sound", both[doubts.is_sound(both)])):
        same = rows["defender"].combine(rows["defender_name"], same_player).astype(bool)
        share(f"{label}: the same closest defender", same)
        apart_ft = rows["closest_defender_ft"] - rows["defender_distance"]
        share(f"{label}: his distance within 1 ft", apart_ft.abs() <= 1)
    # The logs have 0 for a clock that is off.
    timed = both[both["logged"] > 0]
    share("shot clock within 0.5 s: the feed's own", (timed["feed"] - timed["logged"]).abs() <= 0.5)
    near = (timed["shot_clock"] - timed["logged"]).abs() <= 0.5
    share("shot clock within 0.5 s: ours", near)
    share("  ours, where the log is not stuck at a full clock", near[timed["logged"] < FULL_S - 1])
    share("  ours, where the shot is sound", near[doubts.is_sound(timed)])
    share("  ours, where both hold", near[doubts.is_sound(timed) & (timed["logged"] < FULL_S - 1)])
    misses = timed[~near & (timed["logged"] < FULL_S - 1)]
    share("  misses that fit the shooter's attempt before or after", misses["misfiled"])


def on_makes_and_misses(found: pd.DataFrame) -> None:
    share("free of doubts", doubts.is_sound(found))
    share("  of makes", doubts.is_sound(found[found["made"]]))
    share("  of misses", doubts.is_sound(found[~found["made"]]))
    chart_ft = np.hypot(found["chart_x_ft"], found["chart_y_ft"]).fillna(0)
    like = [found["points"], pd.cut(chart_ft, [-1, 4, 10, 16, 28, 100])]
    chance = found.groupby(like, observed=True)["made"].transform("mean")
    found = found.assign(expected=chance, variance=chance * (1 - chance))
    by_scorer = {*doubts.WRONG_PLAY, doubts.FAR_FROM_THE_CHART}
    found["source"] = found["doubts"].map(
        lambda reasons: list({"scorer" if r in by_scorer else "frames" for r in reasons})
    )
    for column in ("doubts", "source", "mended"):
        groups = found.explode(column).groupby(column)
        table = groups[["made", "expected", "variance"]].sum().assign(shots=groups.size())
        table["z"] = (table["made"] - table["expected"]) / table.pop("variance") ** 0.5
        print(table.round(1).to_string())


def by_frame_rate(tracking: Tracking, attempts: pd.DataFrame) -> None:
    whole_ms = correct_shots(tracking, attempts)["release_unix_ms"].dropna()
    rate_hz = 1000 / np.median(np.diff(tracking.unix_ms))
    for step in (2, 3, 5, 6, 7, 10, 12):
        thinned = (tracking.take(slice(first, None, step)) for first in range(step))
        shots = pd.concat(correct_shots(part, attempts).loc[whole_ms.index] for part in thinned)
        moved_ms = (shots["release_unix_ms"] - whole_ms[shots.index]).astype(float).abs()
        label = f"{rate_hz / step:.1f} Hz, {shots['covered'].mean():.0%} covered: within 0.3 s"
        share(label, moved_ms <= 300)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("logs", type=Path)
    parser.add_argument("--full-rate", type=Path, help="A data folder with a game at 25 Hz.")
    args = parser.parse_args()
    shots = pd.concat((studied(*game) for game in games(args.data)), ignore_index=True)
    print(release_checks(shots)[["shots", "share", "floor"]].round(3))
    against_logs(shots, pd.read_csv(args.logs, dtype={"game_id": str}))
    on_makes_and_misses(shots[shots["status"] == OK])
    for name in ("early", "stuck"):
        error_s = (shots[name] - shots["feed"]).dropna().abs()
        for limit_s in (0.5, 1, 3):
            share(f"a sound clock, made {name} and mended: within {limit_s} s", error_s <= limit_s)
    if args.full_rate:
        by_frame_rate(*next(games(args.full_rate)))


if __name__ == "__main__":
    main()
