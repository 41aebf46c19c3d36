"""What the champion's study and report cost, and what its tests of the embeddings find.

    python -m benchmarks.model_report HOME [--copies 10]

The baseline is embedding every shot once, which the study cannot do without. Renumbered copies
of the games show how the cost grows.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.quality import graphs_and_targets
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.home import Home
from nba_shots_dag.model.explaining.embeddings import embed, embedding_tables
from nba_shots_dag.model.judging.study import study_model
from nba_shots_dag.reports.model_report import write_model_report
from nba_shots_dag.storage.models import champion
from nba_shots_dag.warehouse.reader import Warehouse


def renumbered(rows: pd.DataFrame, copies: int) -> pd.DataFrame:
    return pd.concat(
        [rows.assign(game_id=rows["game_id"] + "+" * copy) for copy in range(copies)],
        ignore_index=True,
    )


def main(home: Home, copies: int) -> None:
    stored = champion(home)
    if stored is None:
        raise SystemExit(f"{home.root} has no model. Run the pipeline first.")
    model = stored.load()
    graphs, targets = graphs_and_targets(home, stored)
    chances = pd.read_parquet(stored.chances_file)
    with Warehouse(home) as warehouse:
        shots, players, teams = (
            warehouse.table(f"FROM {table}") for table in ("shots", "players", "teams")
        )

    for count in sorted({1, copies}):
        many = replace(
            ShotGraphs.concatenate([graphs] * count), shots=renumbered(graphs.shots, count)
        )
        attempts, lessons = renumbered(shots, count), renumbered(targets, count)
        started = time.process_time()
        embeddings = embed(model.network, many[lessons["make"].notna().to_numpy()])
        once_s = time.process_time() - started
        tables = embedding_tables(attempts, embeddings, players)
        started = time.process_time()
        study = study_model(
            model=model,
            graphs=many,
            chances=renumbered(chances, count),
            targets=lessons,
            shots=attempts,
            situation_embeddings=tables["situation_embeddings"],
            shooter_embeddings=tables["shooter_embeddings"],
            team_embeddings=tables["team_embeddings"],
            players=players,
            teams=teams,
            warnings=[],
            checks=stored.checks,
        )
        studied = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            write_model_report(Path(folder, "report.html"), study, simulated=False)
        study_s, page_s = studied - started, time.process_time() - studied
        if count == 1:
            for test in ("action_type", "assisted", "lead_up", "centres", "players", "attention"):
                print(test, study.tables[f"{test}_test"].round(4).to_string(index=False), sep="\n")
        print(
            f"{len(many):,} shots: the study takes {study_s:.1f} CPU s, or {study_s / once_s:.1f} "
            f"embedding passes, and the page {page_s:.1f} s"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        main(Home(arguments.home.resolve()), arguments.copies)
