"""Held-out Brier scores, with the games that shaped the design apart from those that did not.

    python -m benchmarks.quality GRAPHS... [--preset thorough] [--device cuda]
                                 [--ablations] [--ball-shown GRAPHS...]

GRAPHS are the `graphs.npz` files of a home; those after --ball-shown come from a home that was
run with `ball_hidden_s: 0`.
"""

import argparse
import hashlib
import time
from dataclasses import replace
from pathlib import Path

from joblib import Parallel, delayed

from benchmarks.timing import print_table
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.calibration import brier, score_table
from nba_shots_dag.model.checks import calibration_checks
from nba_shots_dag.model.comparison import brier_gain, of_model, with_outcomes
from nba_shots_dag.model.cross_fit import cross_fit
from nba_shots_dag.model.settings import PRESETS

ABLATIONS = {
    "the paper's network": {"architecture": "paper", "layers": 2},
    "one member": {"members": 1},
    "two layers": {"layers": 2},
    "twice the epochs": {"epochs": 24},
    "float32 throughout": {"bfloat16": False},
}


def confirms(game_id):
    """A third of all games were set aside before any design was tried. Explore on the others."""
    return hashlib.sha256(f"confirm{game_id}".encode()).digest()[0] % 3 == 0


def load(files):
    return ShotGraphs.concatenate([ShotGraphs.load(path) for path in files])


def in_processes(work, jobs):
    return Parallel(n_jobs=-1)(map(delayed(work), jobs))


def held_out(graphs, settings, device):
    return with_outcomes(
        cross_fit(graphs, settings, device, in_processes).predictions, graphs.shots
    )


def score_and_lead(model, rival):
    gain = brier_gain(model, rival)
    lead = f"{gain.mean:+.4f} ({gain.lower:+.4f} to {gain.upper:+.4f})"
    return f"{brier(model['made'], model['p_make']):.4f}", lead


def print_leads(scored):
    confirming = scored["game_id"].map(confirms)
    parts = {"all": scored, "exploration": scored[~confirming], "confirmation": scored[confirming]}
    rows = [
        (
            f"{name}, {part['game_id'].nunique()}",
            model,
            *score_and_lead(of_model(part, model), of_model(part, "boosting")),
        )
        for name, part in parts.items()
        for model in ("boosting", "gnn_brier", "shot_quality")
    ]
    print_table(["games", "model", "Brier", "lead over boosting (95%)"], rows)


def print_ablations(graphs, ball_shown, device):
    """Each is one change from the standard preset's `gnn_brier`."""
    standard = replace(PRESETS["standard"], losses=("brier",))
    trials = {"none": (graphs, standard)}
    trials |= {name: (graphs, replace(standard, **change)) for name, change in ABLATIONS.items()}
    if ball_shown:
        trials["the ball shown to the end"] = load(ball_shown), standard
    scored = {name: of_model(held_out(*each, device), "gnn_brier") for name, each in trials.items()}
    rows = [(name, *score_and_lead(model, scored["none"])) for name, model in scored.items()]
    print_table(["change", "Brier", "gain (95%)"], rows)


def main(files, preset, device, ablations, ball_shown):
    graphs, started = load(files), time.perf_counter()
    scored = held_out(graphs, PRESETS[preset], device)
    print(f"{preset} on {device}: {len(graphs):,} shots, {time.perf_counter() - started:.0f} s")
    print(score_table(scored).round(4).to_string(index=False))
    print(*calibration_checks(scored, simulated=False), sep="\n")
    print_leads(scored)
    if ablations:
        print_ablations(graphs, ball_shown, device)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="GRAPHS")
    parser.add_argument("--preset", default="standard", choices=PRESETS)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--ablations", action="store_true")
    parser.add_argument("--ball-shown", type=Path, nargs="+", metavar="GRAPHS")
    main(**vars(parser.parse_args()))
