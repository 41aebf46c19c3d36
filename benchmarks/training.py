"""Training speed, beside the same equations in plain PyG with PyG's DataLoader.

    python -m benchmarks.training GRAPHS... [--device cuda] [--batch 256] [--threads 1]

GRAPHS are the `graphs.npz` files of a home. Both sides have the same weights, batch size,
threads and optimiser, and the baseline's graphs are built before the clock starts.
"""

import argparse
import copy
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch_geometric.loader import DataLoader

from benchmarks.timing import interleaved, print_table
from nba_shots_dag.graphs.dataset import ShotGraphDataset
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.networks.network import ShotNetwork
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.model.training import LOSS_FUNCTIONS, Trainer
from nba_shots_dag.model.training.acceleration import STEPS_WORTH_COMPILING
from nba_shots_dag_tests.model.oracle import Oracle

SIZES = {"default": (32, 1), "large": (64, 3)}
RATE = 1e-3


def oracle_epoch(oracle, optimiser, batches, device):
    for batch in batches:
        batch = batch.to(device)
        optimiser.zero_grad()
        loss = LOSS_FUNCTIONS["brier"](oracle(batch), batch.y).mean()
        loss.backward()
        optimiser.step()
    return loss.item()


def shots_a_second(graphs, settings, device):
    network = ShotNetwork(settings, graphs.offsets_s).to(device)
    oracle = Oracle(copy.deepcopy(network))
    optimiser = torch.optim.AdamW(oracle.parameters(), RATE, fused=True)
    loader = DataLoader(list(ShotGraphDataset(graphs)), settings.batch_size, shuffle=True)
    resident = [batch.to(device) for batch in loader]
    rivals = {
        "PyG with its DataLoader": partial(oracle_epoch, oracle, optimiser, loader, device),
        "PyG, batches on the device": partial(oracle_epoch, oracle, optimiser, resident, device),
    }
    jobs = {"nba-shots, short job": 1, "nba-shots": STEPS_WORTH_COMPILING[device]}
    for name, fits in jobs.items():
        trainer = Trainer(copy.deepcopy(network), graphs, settings, "brier", fits)
        rivals[name] = partial(trainer.epoch, np.full(trainer.steps_per_epoch, RATE))
    seconds = interleaved(rivals, rounds=5, clock=time.perf_counter)
    return {name: len(graphs) / taken for name, taken in seconds.items()}


def main(files, device, batch, threads, steps):
    torch.set_num_threads(threads)
    graphs = ShotGraphs.concatenate([ShotGraphs.load(path) for path in files])
    graphs = graphs[np.arange(batch * steps) % len(graphs)]
    rows = []
    for size, (width, layers) in SIZES.items():
        settings = ModelSettings(width=width, layers=layers, epochs=1, batch_size=batch)
        rates = shots_a_second(graphs, settings, device)
        loaded, resident, *_ = rates.values()
        rows += [
            (size, name, f"{rate:,.0f}", f"{rate / loaded:.1f}", f"{rate / resident:.1f}")
            for name, rate in rates.items()
        ]
    print_table(["network", "trainer", "shots/s", "× DataLoader", "× on the device"], rows)
    if device == "cuda":
        print(torch.cuda.get_device_name())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="GRAPHS")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--batch", type=int, default=ModelSettings.batch_size)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--steps", type=int, default=12, help="steps in each timed round")
    main(**vars(parser.parse_args()))
