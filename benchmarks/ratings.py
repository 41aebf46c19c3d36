"""How well each rating repeats, and whether flights judge a shooter better than outcomes do.

python -m benchmarks.ratings HOME
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.quality import confirms
from nba_shots_dag.basketball.season import seasons_in
from nba_shots_dag.ratings.credit import rate
from nba_shots_dag.ratings.definitions import PLAYER, RATINGS
from nba_shots_dag.ratings.ledger import ledger, valued_shots
from nba_shots_dag.ratings.reliability import split_half
from nba_shots_dag.warehouse.reader import Warehouse

RESAMPLES = 200


def agreements(rows: pd.DataFrame) -> pd.Series:
    flights, outcomes = split_half(rows, "points"), split_half(rows, "naive")
    ahead = split_half(rows, "points", "naive")
    return pd.Series(
        {
            "flights with flights": flights,
            "outcomes with outcomes": outcomes,
            "lead of flights": flights - outcomes,
            "flights with the other half's outcomes": ahead,
            "its lead over outcomes": ahead - outcomes,
        }
    )


def with_intervals(rows: pd.DataFrame) -> pd.DataFrame:
    """From resampling the players."""
    players, rng = [own for _, own in rows.groupby("owner")], np.random.default_rng(0)
    draws = rng.integers(len(players), size=(RESAMPLES, len(players)))
    resampled = pd.DataFrame(
        agreements(pd.concat([players[each].assign(owner=n) for n, each in enumerate(draw)]))
        for draw in draws
    )
    return resampled.quantile([0.025, 0.975]).T.assign(seen=agreements(rows)).round(2)


def main(home: Path) -> None:
    with Warehouse(home) as warehouse:
        print(warehouse.table("FROM rating_reliability ORDER BY subject").round(2).to_string())
        tables = ("shot_values", "shots", "fouled_misses", "possessions")
        shots = valued_shots(*(warehouse.table(f"FROM {table}") for table in tables))
        arenas = warehouse.table("FROM games WHERE status = 'ok'").set_index("game_id")
    shots, rating = seasons_in(shots)[0].rows_of(shots), RATINGS["flight_making"]
    chances = replace(rating, points=lambda s: (s.flight_p_make - s.p_make) * s.points)
    rows = ledger(shots, rating, PLAYER)
    # An arena's cameras could make its home players' flights alike from game to game.
    measures = rows[["points", "naive"]]
    in_arena = measures.groupby(rows["game_id"].map(arenas["home_team_id"])).transform("mean")
    for name, own in {
        "All games": rows,
        "Confirmation games": rows[rows["game_id"].map(confirms)],
        "Less each arena's average": rows.assign(**(measures - in_arena)),
        "The plain mean of the flights' chances": ledger(shots, chances, PLAYER),
    }.items():
        own = own[own["owner"].map(rate(own, rating)[0]["compared"])]
        print(f"{name}: {own['owner'].nunique()} players, {len(own):,} jump shots")
        print(with_intervals(own))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    main(parser.parse_args().home)
