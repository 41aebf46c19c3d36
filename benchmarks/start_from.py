"""How much of the gap between ten games and all games `--start-from` closes, in Brier score.

    python -m benchmarks.start_from HOME [--sets 7] [--retrain] [--start OTHER_HOME] [--no-roster]

Each set is ten games of one fold, under new ids, and starts from the stored models that held that
fold out. With --retrain, it is ten confirmation games, and starts from a model newly trained on
all the others. --start takes the stored models from another home of the same games, and
--no-roster gives the ten games no heights and no positions.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.quality import confirms, graphs_and_targets
from benchmarks.timing import print_table
from nba_shots_dag.graphs.shot_graphs import LISTED_POSITION
from nba_shots_dag.home import Home
from nba_shots_dag.model.comparison import SHOT_KEY
from nba_shots_dag.model.cross_fit import cross_fit
from nba_shots_dag.model.folds import FOLDS, fold_of
from nba_shots_dag.model.judging.resampling import RESAMPLES
from nba_shots_dag.model.settings import PRESETS
from nba_shots_dag.model.targets import HEADS, MAKE
from nba_shots_dag.pipeline.workers import map_locally
from nba_shots_dag.storage.models import champion

GAMES, NEW = 10, "new-"
WAYS = ("ten games", "started from", "all games")


def sets_of(games, retrain):
    groups = (
        [filter(confirms, games)]
        if retrain
        else [[game for game in games if fold_of(game) == fold] for fold in range(FOLDS)]
    )
    for group in map(list, groups):
        yield from (group[n : n + GAMES] for n in range(0, len(group) - GAMES + 1, GAMES))


def without_fold(model, fold):
    """A model whose every part is the one that held out `fold`."""
    return replace(
        model,
        training_games=tuple(game for game in model.training_games if fold_of(game) != fold),
        baselines=dict.fromkeys(model.baselines, model.baselines[fold]),
        weights={key: model.weights[key._replace(fold=fold)] for key in model.weights},
    )


def print_gaps(chances, targets):
    """With the 95% interval of the share closed, from resampling games."""
    happened = targets.melt(SHOT_KEY, [MAKE, *HEADS], "head", "happened").dropna()
    judged = pd.concat(chances).merge(happened)
    judged["error"] = (judged["p"] - judged["happened"]) ** 2
    judged, rows = judged[~judged["model"].isin(["constant", "logistic"])], []
    for (head, model), own in judged.groupby(["head", "model"], sort=False):
        errors = own.pivot(index=SHOT_KEY, columns="way", values="error").reindex(columns=WAYS)
        if len(errors := errors.dropna()):
            totals = errors.groupby("game_id").sum().to_numpy()
            drawn = np.random.default_rng(0).integers(len(totals), size=(RESAMPLES, len(totals)))
            ten, started, every = np.vstack([totals.sum(axis=0), totals[drawn].sum(axis=1)]).T
            closed = (ten - started) / (ten - every)
            interval = "{:.0%} to {:.0%}".format(*np.quantile(closed[1:], [0.025, 0.975]))
            briers = (f"{brier:.4f}" for brier in errors.mean())
            rows.append((head, model, len(totals), *briers, f"{closed[0]:.0%} ({interval})"))
    print_table(["head", "model", "games", *WAYS, "closed (95%)"], rows)


def main(home, sets, retrain, start, no_roster):
    stored = champion(home)
    graphs, targets = graphs_and_targets(home, stored)
    height_in, theirs = stored.load().extra_height_in, champion(start or home).load()
    chances = [pd.read_parquet(stored.chances_file).assign(way=WAYS[2])]

    def train(graphs, rows, **options):
        lesson = targets[rows].reset_index(drop=True)
        return cross_fit(graphs, PRESETS["standard"], "cpu", map_locally, targets=lesson, **options)

    for games in list(sets_of(sorted(stored.card["games"]), retrain))[:sets]:
        rows = graphs.shots["game_id"].isin(games).to_numpy()
        ten = graphs[rows]
        if retrain:
            earlier = train(graphs[~rows], ~rows, height_in=height_in).model
        else:
            earlier = without_fold(theirs, fold_of(games[0]))
            ten = replace(ten, shots=ten.shots.assign(game_id=NEW + ten.shots["game_id"]))
        if no_roster:
            ten.nodes[..., LISTED_POSITION] = 0
        for way, model in zip(WAYS, (None, earlier), strict=False):
            said = train(ten, rows, height_in=None if no_roster else height_in, start=model).chances
            chances.append(said.assign(way=way, game_id=said["game_id"].str.removeprefix(NEW)))
    print_gaps(chances, targets)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=lambda path: Home(Path(path)))
    parser.add_argument("--sets", type=int)
    parser.add_argument("--retrain", action="store_true")
    parser.add_argument("--start", type=lambda path: Home(Path(path)))
    parser.add_argument("--no-roster", action="store_true")
    main(**vars(parser.parse_args()))
