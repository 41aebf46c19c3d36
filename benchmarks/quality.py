"""The champion's held-out scores, with the games that shaped the design apart from the others.

    python -m benchmarks.quality HOME [--against OTHER_HOME] [--fouls] [--ablations] [--device cuda]

--against compares with another home's champion, on the shots that both scored. --fouls shows what
a foul's head would gain by seeing more. --ablations trains again, with one change at a time.
"""

import argparse
import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from benchmarks.timing import print_table
from nba_shots_dag.home import Home
from nba_shots_dag.model.baselines.boosting import boost, tree_scores
from nba_shots_dag.model.baselines.shot_features import FlatShots
from nba_shots_dag.model.calibration import auc, brier, score_table
from nba_shots_dag.model.comparison import brier_gain, of_model, with_outcomes
from nba_shots_dag.model.cross_fit import cross_fit
from nba_shots_dag.model.folds import FOLDS, folds_of
from nba_shots_dag.model.judging.head_accuracy import head_calibration, head_scores
from nba_shots_dag.model.networks.features import before_contact
from nba_shots_dag.model.settings import LOSSES, PRESETS
from nba_shots_dag.model.targets import ACTIONS, FOULED_MISS, read_targets
from nba_shots_dag.pipeline.workers import map_locally
from nba_shots_dag.shots.arcs import ARC_COLUMNS
from nba_shots_dag.storage.games import load_attempt_graphs
from nba_shots_dag.storage.models import champion
from nba_shots_dag.warehouse.reader import Warehouse

OTHER_SETTINGS = {
    "the paper's network": {"architecture": "paper", "layers": 2},
    "both losses": {"losses": LOSSES},
    "four members": {"members": 4},
    "two layers": {"layers": 2},
    "twice the epochs": {"epochs": 24},
}
UNLEARNED = {"no flights": ARC_COLUMNS, "no actions": ACTIONS}


def confirms(game_id):
    """A third of all games were set aside before any design was tried. Explore on the others."""
    return hashlib.sha256(f"confirm{game_id}".encode()).digest()[0] % 3 == 0


def graphs_and_targets(home, stored):
    graphs = load_attempt_graphs(home, stored.card["games"], stored.graph_settings)
    with Warehouse(home) as warehouse:
        names = ("shots", "fouled_misses", "events", "actions")
        return graphs, read_targets(graphs, *(warehouse.table(f"FROM {name}") for name in names))


def parts_of(rows):
    confirming = rows["game_id"].map(confirms)
    return {"exploration": rows[~confirming], "confirmation": rows[confirming], "all": rows}


def score_and_lead(model, rival):
    gain = brier_gain(model, rival)
    lead = f"{gain.mean:+.4f} ({gain.lower:+.4f} to {gain.upper:+.4f})"
    return f"{brier(model['made'], model['p_make']):.4f}", lead


def print_leads(scored, rivals):
    rows = [
        (f"{name}, {part['game_id'].nunique()}", rival, *score_and_lead(part, theirs))
        for rival, theirs in rivals.items()
        for name, part in parts_of(of_model(scored)).items()
    ]
    print_table(["games", "rival", "shot_quality", "its lead (95%)"], rows)


def print_fouls(graphs, targets):
    """Boosting's AUC for a fouled miss, as it is shown more of the contact and of the ball."""
    known = targets[FOULED_MISS].notna().to_numpy()
    graphs, fouled = graphs[known], targets[FOULED_MISS].to_numpy()[known]
    nodes, folds = torch.from_numpy(graphs.nodes), folds_of(graphs.shots["game_id"])
    views = {
        f"players, up to {offset_s:g} s before": before_contact(nodes, frames).numpy()
        for frames, offset_s in list(enumerate(graphs.offsets_s, start=1))[2:]
    } | {"all that the make's head sees": graphs.nodes}
    rows = []
    for name, view in views.items():
        features, p = FlatShots.of(replace(graphs, nodes=view)).shot, np.zeros(len(graphs))
        for fold in range(FOLDS):
            trees = boost(features[folds != fold], fouled[folds != fold], {"learning_rate": 0.04})
            p[folds == fold] = tree_scores(trees, features[folds == fold])
        rows.append((name, f"{auc(fouled, p):.3f}"))
    print_table(["shown", "AUC"], rows)


def print_ablations(graphs, targets, height_in, device):
    def held_out(settings=PRESETS["standard"], targets=targets, height_in=height_in):
        fit = cross_fit(graphs, settings, device, map_locally, targets=targets, height_in=height_in)
        return of_model(with_outcomes(fit.predictions, graphs.shots))

    scored = {"none": held_out(), "no heights": held_out(height_in=None)}
    for name, change in OTHER_SETTINGS.items():
        scored[name] = held_out(replace(PRESETS["standard"], **change))
    for name, columns in UNLEARNED.items():
        scored[name] = held_out(targets=targets.assign(**dict.fromkeys(columns, np.nan)))
    rows = [(name, *score_and_lead(model, scored["none"])) for name, model in scored.items()]
    print_table(["change", "Brier", "gain (95%)"], rows)


def main(home, against, fouls, ablations, device):
    stored = champion(home)
    scored, chances = stored.predictions(), pd.read_parquet(stored.chances_file)
    graphs, targets = graphs_and_targets(home, stored)
    print(score_table(scored).round(4).to_string(index=False), *stored.checks, sep="\n")
    rivals = {name: of_model(scored, name) for name in ("shot_log", "boosting")}
    if against:
        rivals["the other home"] = of_model(champion(against).predictions())
    print_leads(scored, rivals)
    for name, part in parts_of(chances).items():
        print(name, head_scores(part, targets).round(4).to_string(index=False), sep="\n")
    print(head_calibration(chances, targets).round(3).to_string(index=False))
    extra_height_in = stored.load().extra_height_in
    if fouls:
        print_fouls(graphs.with_heights(extra_height_in), targets)
    if ablations:
        print_ablations(graphs, targets, extra_height_in, device)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=lambda path: Home(Path(path).resolve()))
    parser.add_argument("--against", type=lambda path: Home(Path(path).resolve()))
    parser.add_argument("--fouls", action="store_true")
    parser.add_argument("--ablations", action="store_true")
    parser.add_argument("--device", default="cpu")
    main(**vars(parser.parse_args()))
