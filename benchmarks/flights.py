"""Fitted flights and fouled misses in a home: how many, how right, and what they give away.

python -m benchmarks.flights HOME [--full-rate DATA]
"""

import argparse
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.quality import confirms
from benchmarks.releases import games, share
from nba_shots_dag.home import Home
from nba_shots_dag.model.calibration import auc, brier, ece
from nba_shots_dag.model.flight import fit_flight, has_flight
from nba_shots_dag.shots import arcs
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.plausibility import doubts_of_a_fouled_miss
from nba_shots_dag.shots.releases import OK, find_releases
from nba_shots_dag.storage.games import game_store, load_shots, load_tracking
from nba_shots_dag.warehouse.tables.shots import FOULED_MISSES

BEFORE_S = (0, 0.2, 0.36, 0.72)
WIDE_CLEARANCE_FT, WRONG_BY_S = 1.5, 10


def studied(home: Home, game_id: str) -> pd.DataFrame:
    """A game's shots and fouled misses, with what other ways of finding and fitting give."""
    tracking, shots = load_tracking(home, game_id), load_shots(home, [game_id])
    misses = FOULED_MISSES.read(game_store(home, game_id, "corrected_shots").current().folder)
    flags = [shots[name].fillna(False).to_numpy(bool) for name in ("fouled", "blocked", "made")]
    shots["kind"] = np.select(flags, ["and-one", "blocked", "make"], "miss")
    rows = pd.concat([shots, misses.assign(kind="fouled miss")], ignore_index=True)
    found = rows[rows["status"] == OK]
    release_ms = found["release_unix_ms"].astype(np.int64)

    others = found[~found["kind"].isin(["and-one", "fouled miss"])]
    fouls = found.drop(others.index)
    weigh = partial(doubts_of_a_fouled_miss, logged=others)
    frame = np.searchsorted(tracking.unix_ms, release_ms)
    found = found.assign(frame=frame)
    rows["same_frame"] = (find_releases(tracking, fouls, weigh)["frame"] - found["frame"]) == 0
    wrong = find_releases(
        tracking, fouls.eval(f"logged_clock = logged_clock + {WRONG_BY_S}"), weigh
    )
    rows["found_when_wrong"] = (wrong["status"] == OK)[wrong["covered"]]

    for before_s in BEFORE_S:
        then_ms = release_ms.to_numpy() - 1000 * np.array([[before_s], [before_s + 0.12]])
        now_ft, earlier_ft = np.interp(then_ms, tracking.unix_ms, tracking.ball[:, 2])
        rows.loc[found.index, f"height {before_s}"] = now_ft
        rows.loc[found.index, f"rise {before_s}"] = now_ft - earlier_ft
    with patch.object(arcs, "_CLEARANCE_FT", WIDE_CLEARANCE_FT):
        return rows.join(arcs.fit_arcs(tracking, found[has_flight(found)]).add_prefix("wide "))


def flights(shots: pd.DataFrame) -> None:
    """The chance is learnt on the exploration games, and scored on the confirmation games."""
    shots = shots.assign(made=shots["made"].astype(bool), fitted=has_flight(shots))
    share("jump shots with a flight", shots["fitted"])
    for kind, rows in shots.groupby("kind"):
        share(f"  {kind}", rows["fitted"])
    print(shots.query("fitted").groupby("made")[arcs.ARC_COLUMNS].agg(["mean", "std"]).round(2))
    wide = shots.assign(**{name: shots[f"wide {name}"] for name in arcs.ARC_COLUMNS})
    for label, rows in (("as fitted", shots), (f"{WIDE_CLEARANCE_FT} ft clear", wide)):
        rows = rows[has_flight(rows)]
        scored = rows[rows["confirms"]]
        made, chance = scored["made"], fit_flight(rows[~rows["confirms"]]).p_make(scored)
        print(
            f"{label}: {len(made):,} shots, Brier {brier(made, chance):.4f} "
            f"(a constant {made.var(ddof=0):.4f}), ECE {ece(made, chance, 10):.3f}, "
            f"mean {chance.mean():.3f} (made {made.mean():.3f}), variance {chance.var():.3f}"
        )


def fouled_misses(rows: pd.DataFrame) -> None:
    misses, and_ones = (rows[rows["kind"] == kind] for kind in ("fouled miss", "and-one"))
    print(f"{len(misses):,} fouled misses", misses["status"].value_counts().to_dict())
    covered = misses[misses["covered"]]
    share("covered fouled misses found", covered["status"] == OK)
    share("  in the confirmation games", covered.loc[covered["confirms"], "status"] == OK)
    found = misses[misses["status"] == OK]
    share(
        "the closest defender is the fouler",
        found["defender_id"].eq(found["fouler_id"]).fillna(False),
    )
    share(
        f"found with a clock {WRONG_BY_S} s wrong", found["found_when_wrong"].dropna().astype(bool)
    )
    same = and_ones.loc[and_ones["status"] == OK, "same_frame"].astype(bool)
    share(f"of {len(and_ones)} and-ones, found as fouled misses at the same frame", same)
    print("sound:", is_sound(rows).groupby(rows["kind"]).mean().round(3).to_dict())


def what_the_ball_gives_away(sound: pd.DataFrame) -> None:
    near = sound[sound["shot_distance_ft"] < 10]
    print(near.groupby("kind")[[f"height {s}" for s in BEFORE_S]].mean().round(1))
    sound = sound[sound["kind"] != "and-one"]
    fouled, held_out = sound["kind"] == "fouled miss", sound["confirms"]
    for hidden_s in (np.inf, *BEFORE_S):
        ball = [f"{what} {s}" for s in BEFORE_S if s >= hidden_s for what in ("height", "rise")]
        known = sound[["shot_distance_ft", "closest_defender_ft", *ball]]
        boosting = HistGradientBoostingClassifier(max_iter=40, max_depth=4, max_bins=32)
        chance = boosting.fit(known[~held_out], fouled[~held_out]).predict_proba(known[held_out])
        print(f"AUC of a foul, ball hidden {hidden_s} s: {auc(fouled[held_out], chance[:, 1]):.3f}")


def by_frame_rate(data: Path, jump_shots: pd.DataFrame) -> None:
    tracking, attempts = next(games(data))
    whole, model = _jump_shots(correct_shots(tracking, attempts)), fit_flight(jump_shots)
    thinned = (tracking.take(slice(first, None, 3)) for first in range(3))
    third = pd.concat(correct_shots(part, attempts).loc[whole.index] for part in thinned)
    for label, shots in (("25 Hz", whole), ("8.3 Hz", third)):
        flown = shots[has_flight(shots)]
        score = brier(flown["made"], model.p_make(flown))
        share(
            f"{label}: Brier {score:.3f} (a constant {flown['made'].var():.3f})",
            shots["depth_ft"].notna(),
        )
    apart = third[arcs.ARC_COLUMNS] - whole.loc[third.index, arcs.ARC_COLUMNS]
    print("median apart:", apart.abs().median().round(2).to_dict())
    print("median shift:", apart.median().round(2).to_dict())


def _jump_shots(shots: pd.DataFrame) -> pd.DataFrame:
    return shots[shots["shot_distance_ft"] >= arcs.SHORTEST_JUMP_SHOT_FT]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--full-rate", type=Path, help="A data folder with a game at 25 Hz.")
    args = parser.parse_args()
    home = Home(args.home)
    game_ids = sorted(folder.name for folder in home.games.iterdir())
    rows = pd.concat((studied(home, game_id) for game_id in game_ids), ignore_index=True)
    rows["confirms"] = rows["game_id"].map(confirms)
    jump_shots = _jump_shots(rows[rows["kind"] != "fouled miss"])
    flights(jump_shots)
    fouled_misses(rows)
    what_the_ball_gives_away(rows[is_sound(rows)])
    if args.full_rate:
        by_frame_rate(args.full_rate, jump_shots)


if __name__ == "__main__":
    main()
