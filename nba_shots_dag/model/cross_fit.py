"""Training a shot model so that every shot is scored by networks that never saw its game."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from nba_shots_dag.errors import TooFewGamesError
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.model.baselines import Baselines, fit_baselines
from nba_shots_dag.model.folds import FOLDS, folds_of
from nba_shots_dag.model.inference import make_probability
from nba_shots_dag.model.network import Weights
from nba_shots_dag.model.plan import NetworkKey, embedding_network, fold_networks
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.model.shot_model import ShotModel, blend, prediction_rows
from nba_shots_dag.model.training import train_network

FEWEST_TRAINING_SHOTS = 20
FEW_SHOTS = 3000


@dataclass(frozen=True)
class CrossFit:
    model: ShotModel
    predictions: pd.DataFrame  # as `ShotModel.predict` gives them
    curves: pd.DataFrame  # model, fold, epoch, train_loss; members averaged
    warnings: list[str]


class _Trained(NamedTuple):
    weights: Weights
    epoch_losses: list[float]
    held_out_p_make: np.ndarray


def cross_fit(
    graphs: ShotGraphs, settings: ModelSettings, device: str = "cpu", map_jobs: MapJobs = map
) -> CrossFit:
    """Fit every model once for each fold that holds games, and the final network on all."""
    shot_folds = folds_of(graphs.shots["game_id"])
    folds = np.unique(shot_folds).tolist()
    _require_enough(graphs.shots, shot_folds)
    settings = settings.sized_for(len(graphs))
    fitted = map_jobs(partial(_fit_baselines, graphs, settings.seed), folds)
    baselines = dict(zip(folds, fitted, strict=True))
    keys = [embedding_network(settings)]
    keys += [key for fold in folds for key in fold_networks(settings, fold)]
    # One GPU gains nothing from several processes, and each would compile for itself.
    map_networks = map_jobs if device == "cpu" else map
    results = map_networks(partial(_train, graphs, settings, device, len(keys)), keys)
    trained = dict(zip(keys, results, strict=True))

    wide = pd.concat(
        blend(
            graphs[shot_folds == fold],
            baselines[fold],
            {key: trained[key].held_out_p_make for key in fold_networks(settings, fold)},
        ).set_axis(np.flatnonzero(shot_folds == fold))
        for fold in folds
    )
    model = ShotModel(
        settings,
        graphs.offsets_s,
        graphs.k,
        tuple(sorted(graphs.shots["game_id"].unique())),
        baselines,
        {key: result.weights for key, result in trained.items()},
    )
    predictions = prediction_rows(graphs.shots, wide, pd.Series(shot_folds, dtype="Int64"))
    return CrossFit(model, predictions, _curves(trained), _warnings(graphs.shots))


def _fit_baselines(graphs: ShotGraphs, seed: int, fold: int) -> Baselines:
    with _one_thread():
        return fit_baselines(graphs[folds_of(graphs.shots["game_id"]) != fold], seed)


def _train(
    graphs: ShotGraphs, settings: ModelSettings, device: str, fits: int, key: NetworkKey
) -> _Trained:
    held_out = folds_of(graphs.shots["game_id"]) == key.fold
    own = replace(settings, seed=zlib.crc32(repr((settings.seed, *key)).encode()) >> 1)
    with _one_thread():
        network, losses = train_network(graphs[~held_out], own, key.loss, device, fits)
        return _Trained(network.weights(), losses, make_probability(network, graphs[held_out]))


@contextmanager
def _one_thread() -> Iterator[None]:
    """Sums depend on the thread count. With one, a result is the same wherever its job ran."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_num_threads(threads)


def _require_enough(shots: pd.DataFrame, shot_folds: np.ndarray) -> None:
    training_sets = [shots["made"][shot_folds != fold] for fold in range(FOLDS)]
    if any(len(made) < FEWEST_TRAINING_SHOTS or made.nunique() < 2 for made in training_sets):
        raise TooFewGamesError(
            f"{len(shots)} shots from {shots['game_id'].nunique()} game(s) are too few to train "
            "on some games and test on others. Add games: 30 or more give a useful model."
        )


def _curves(trained: dict[NetworkKey, _Trained]) -> pd.DataFrame:
    rows = [
        (key.model, key.fold, epoch, loss)
        for key, result in trained.items()
        if key.fold is not None
        for epoch, loss in enumerate(result.epoch_losses, start=1)
    ]
    curves = pd.DataFrame(rows, columns=["model", "fold", "epoch", "train_loss"])
    return curves.groupby(["model", "fold", "epoch"], as_index=False).mean()


def _warnings(shots: pd.DataFrame) -> list[str]:
    if len(shots) >= FEW_SHOTS:
        return []
    return [
        f"This model learned from only {len(shots):,} shots in {shots['game_id'].nunique()} games. "
        "It knows little beyond distance, and differences between models are mostly chance. "
        f"Add games until there are at least {FEW_SHOTS:,} shots."
    ]
