"""Training a shot model so that every shot is scored by networks that never saw its game."""

import zlib
from collections.abc import Iterator, Mapping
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
from nba_shots_dag.model.chances import chance_rows, make_predictions
from nba_shots_dag.model.folds import FOLDS, folds_of
from nba_shots_dag.model.networks.inference import chances
from nba_shots_dag.model.networks.keys import NetworkKey, embedding_network, fold_networks
from nba_shots_dag.model.networks.network import Weights
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.model.shot_model import ShotModel, blend
from nba_shots_dag.model.targets import HEADS, MAKE, makes_only
from nba_shots_dag.model.training import train_network
from nba_shots_dag.model.training.teacher import taught_by_flights

FEWEST_TRAINING_SHOTS = 20
FEW_SHOTS = 3000
# A head is left out unless every fold has seen its outcome both happen and not happen this often.
FEWEST_CASES = 3


@dataclass(frozen=True)
class CrossFit:
    model: ShotModel
    predictions: pd.DataFrame  # as `ShotModel.predict` gives them, for the logged attempts
    chances: pd.DataFrame  # as `ShotModel.chances` gives them
    curves: pd.DataFrame  # model, fold, epoch, train_loss; members averaged
    warnings: list[str]


class _Trained(NamedTuple):
    weights: Weights
    epoch_losses: list[float]
    held_out: dict[str, np.ndarray]


def cross_fit(
    graphs: ShotGraphs,
    settings: ModelSettings,
    device: str = "cpu",
    map_jobs: MapJobs = map,
    *,
    targets: pd.DataFrame | None = None,
    height_in: Mapping[int, float] | None = None,
) -> CrossFit:
    """Fit every model once for each fold that holds games, and the final network on all.

    Without `targets` it learns only whether shots go in. `height_in` is by player id.
    """
    targets = makes_only(graphs) if targets is None else targets
    heights = pd.Series(height_in, dtype=float)
    extra_height_in = (heights - heights.mean()).round(2).to_dict()
    graphs, logged = graphs.with_heights(extra_height_in), targets[MAKE].notna()
    shot_folds = folds_of(graphs.shots["game_id"])
    folds = np.unique(shot_folds).tolist()
    if not _is_learnable(targets[MAKE], shot_folds, 1):
        raise TooFewGamesError(
            f"{logged.sum()} shots from {graphs.shots['game_id'].nunique()} game(s) are too few to "
            "train on some games and test on others. Add games: 30 or more give a useful model."
        )
    heads = [head for head in HEADS if _is_learnable(targets[head], shot_folds, FEWEST_CASES)]
    settings = settings.sized_for(len(graphs))
    fitted = map_jobs(partial(_fit_baselines, graphs, targets, heads, settings.seed), folds)
    baselines = dict(zip(folds, fitted, strict=True))
    keys = [embedding_network(settings)]
    keys += [key for fold in folds for key in fold_networks(settings, fold)]
    # One GPU gains nothing from several processes, and each would compile for itself.
    map_networks = map_jobs if device == "cpu" else map
    results = map_networks(partial(_train, graphs, targets, settings, device, len(keys)), keys)
    trained = dict(zip(keys, results, strict=True))

    wide = pd.concat(
        blend(
            graphs[shot_folds == fold],
            baselines[fold],
            {key: trained[key].held_out for key in fold_networks(settings, fold)},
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
        extra_height_in,
    )
    held_out = chance_rows(graphs.shots, wide, pd.Series(shot_folds, dtype="Int64"))
    predictions = make_predictions(held_out, None if logged.all() else graphs.shots[logged])
    return CrossFit(model, predictions, held_out, _curves(trained), _warnings(graphs.shots[logged]))


def _lesson(
    graphs: ShotGraphs, targets: pd.DataFrame, fold: int | None
) -> tuple[ShotGraphs, pd.DataFrame]:
    """The games outside `fold`, with a teacher that is fitted to them alone."""
    kept = folds_of(graphs.shots["game_id"]) != fold
    return graphs[kept], taught_by_flights(graphs[kept], targets[kept].reset_index(drop=True))


def _fit_baselines(
    graphs: ShotGraphs, targets: pd.DataFrame, heads: list[str], seed: int, fold: int
) -> Baselines:
    with _one_thread():
        return fit_baselines(*_lesson(graphs, targets, fold), heads, seed)


def _train(
    graphs: ShotGraphs,
    targets: pd.DataFrame,
    settings: ModelSettings,
    device: str,
    fits: int,
    key: NetworkKey,
) -> _Trained:
    held_out = folds_of(graphs.shots["game_id"]) == key.fold
    own = replace(settings, seed=zlib.crc32(repr((settings.seed, *key)).encode()) >> 1)
    with _one_thread():
        training, lesson = _lesson(graphs, targets, key.fold)
        network, losses = train_network(training, own, key.loss, device, fits, lesson)
        return _Trained(network.weights(), losses, chances(network, graphs[held_out]))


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


def _is_learnable(label: pd.Series, shot_folds: np.ndarray, cases: int) -> bool:
    seen = (label[shot_folds != fold].dropna() for fold in range(FOLDS))
    return all(len(s) >= FEWEST_TRAINING_SHOTS and cases <= s.sum() <= len(s) - cases for s in seen)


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
