"""What training would cost on a season, from one fold's fits on copies of a home's shots.

    python -m benchmarks.season_training HOME [--attempts 100000] [--steps 40]

The baselines are fitted in full. The network takes a few steps, uncompiled, and is scaled up.
"""

import argparse
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from benchmarks.quality import graphs_and_targets
from benchmarks.timing import print_table
from nba_shots_dag.home import Home
from nba_shots_dag.model.baselines.shot_features import FlatShots
from nba_shots_dag.model.folds import FOLDS
from nba_shots_dag.model.networks.inference import chances
from nba_shots_dag.model.networks.network import ShotNetwork
from nba_shots_dag.model.settings import PRESETS
from nba_shots_dag.model.targets import HEADS, TAUGHT
from nba_shots_dag.model.training import Trainer
from nba_shots_dag.model.training.fits import Fits
from nba_shots_dag.storage.models import champion


def main(home, attempts, steps):
    graphs, targets = graphs_and_targets(home, champion(home))
    copies = np.arange(attempts) % len(graphs)
    graphs, targets = graphs[copies], targets[TAUGHT].iloc[copies].reset_index(drop=True)
    settings, rows = PRESETS["standard"].sized_for(attempts), []

    @contextmanager
    def costing(part, times):
        started_s = time.process_time()
        yield
        resident_gb = psutil.Process().memory_info().rss / 1e9
        rows.append((part, round(times * (time.process_time() - started_s)), f"{resident_gb:.1f}"))

    with costing("flat features", 1):
        flat = FlatShots.of(graphs)
    fits = Fits(graphs, flat, targets, list(HEADS), settings, [0], "cpu", None, None)
    with costing("baselines", FOLDS):
        fits.run(0)
    network = ShotNetwork(settings, graphs.offsets_s)
    trainer = Trainer(network, graphs, settings, "brier", 0, targets)
    # Each shot trains the final network and those of the four other folds.
    with costing("networks", FOLDS * settings.epochs * trainer.steps_per_epoch / steps):
        trainer.epoch(np.full(steps, settings.learning_rate))
    with costing("held-out chances", attempts / 2000):
        chances(network, graphs[:2000])
    rows.append(("all", sum(row[1] for row in rows), ""))
    print_table(["part", "CPU seconds", "GB held after it"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=lambda path: Home(Path(path)))
    parser.add_argument("--attempts", type=int, default=100_000)
    parser.add_argument("--steps", type=int, default=40)
    main(**vars(parser.parse_args()))
