"""What the champion's report costs, and what its tests of the embeddings find.

    python -m benchmarks.model_report HOME [--copies 10]

The baseline is embedding every shot once, which the report cannot do without. Renumbered copies
of the games show how the cost grows.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.home import Home
from nba_shots_dag.model.embeddings import embed
from nba_shots_dag.model.evidence import gather_evidence
from nba_shots_dag.pipeline import games
from nba_shots_dag.pipeline.registry import champion
from nba_shots_dag.reports.model_report import write_model_report


def renumbered(rows: pd.DataFrame, copies: int) -> pd.DataFrame:
    season_and_number = rows["game_id"].str[2:]
    return pd.concat(
        [rows.assign(game_id=f"{copy:02d}" + season_and_number) for copy in range(copies)],
        ignore_index=True,
    )


def main(home: Home, copies: int) -> None:
    stored = champion(home)
    if stored is None:
        raise SystemExit(f"{home.root} has no model. Run the pipeline first.")
    model = stored.load()
    graphs = games.load_league_graphs(home, model.training_games, stored.graph_settings)
    shots = games.load_shots(home, model.training_games)
    fouls = games.load_shooting_fouls(home, model.training_games)
    players, teams = games.players_and_teams(home)

    evidence = gather_evidence(model, graphs, shots)
    for test in ("action_type", "assisted", "players", "attention"):
        print(test, getattr(evidence, test).round(4).to_string(index=False), sep="\n", end="\n\n")

    for count in sorted({1, copies}):
        many = ShotGraphs.concatenate([graphs] * count)
        many = replace(many, shots=renumbered(graphs.shots, count))
        started = time.process_time()
        embed(model.network, many)
        embedded = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            write_model_report(
                Path(folder, "report.html"),
                model=model,
                graphs=many,
                predictions=renumbered(stored.predictions(), count),
                shots=renumbered(shots, count),
                shooting_fouls=renumbered(fouls, count),
                players=players,
                teams=teams,
                warnings=[],
                checks=stored.checks,
                simulated=home.simulated,
            )
        report_s, once_s = time.process_time() - embedded, embedded - started
        print(
            f"{len(many):,} shots: {report_s:.1f} CPU s, {report_s / once_s:.1f} embedding passes"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        main(Home(arguments.home.resolve()), arguments.copies)
