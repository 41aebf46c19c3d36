"""How alike each measure's five nearest players are by Synergy's play types, which none sees.

python -m benchmarks.similar_players HOME play_types.csv
"""

import argparse
from pathlib import Path

import pandas as pd

from nba_shots_dag.answers.charts import list_seasons, list_shooters
from nba_shots_dag.answers.limits import MIN_SHOTS
from nba_shots_dag.answers.players import Measure, similar_players
from nba_shots_dag.warehouse.reader import Warehouse

NEAREST = 5


def main(home: Path, play_types: Path) -> None:
    plays = pd.read_csv(play_types).pivot_table("POSS", "PLAYER_ID", "PLAY_TYPE", "sum", 0)
    shares, scores = plays.div(plays.sum(axis=1), axis=0), {}
    with Warehouse(home) as warehouse:
        for shooter in list_shooters(warehouse, list_seasons(warehouse)[0]):
            own = shooter["player_id"]
            if shooter["shots"] < MIN_SHOTS or own not in shares.index:
                continue
            others = similar_players(warehouse, own, count=len(shares)).neighbours
            overlap = 1 - (shares - shares.loc[own]).abs().sum(axis=1) / 2
            others = others.join(overlap.rename("synergy"), on="player_id", how="inner")
            scores[own] = {
                **{by: others.nsmallest(NEAREST, f"{by}_rank")["synergy"].mean() for by in Measure},
                "anybody": others["synergy"].mean(),
                "the best possible": others["synergy"].nlargest(NEAREST).mean(),
            }
    rows = pd.DataFrame(scores).T
    for half, own in rows.groupby(rows.index % 2):
        lead = own[Measure.STYLE] - own[Measure.EMBEDDING]
        print(f"{len(own)} players with {('even ids, chosen on', 'odd ids, held out')[half]}")
        print(own.mean().round(3).to_string())
        print(f"Style's lead over the embedding: {lead.mean():.3f} ± {1.96 * lead.sem():.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("play_types", type=Path)
    main(**vars(parser.parse_args()))
