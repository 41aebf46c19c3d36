"""Training a shot model so that every shot is scored by networks that never saw its game."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.errors import TooFewGamesError
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.model.baselines import Baselines
from nba_shots_dag.model.baselines.shot_features import FlatShots
from nba_shots_dag.model.chances import chance_rows, make_predictions
from nba_shots_dag.model.devices import require_usable
from nba_shots_dag.model.folds import FOLDS, fold_of, folds_of
from nba_shots_dag.model.networks.keys import NetworkKey, fold_networks
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.model.shot_model import ShotModel, blend
from nba_shots_dag.model.targets import HEADS, MAKE, TAUGHT, makes_only
from nba_shots_dag.model.training.checkpoints import Checkpoint
from nba_shots_dag.model.training.fits import Fit, Fits
from nba_shots_dag.threads import one_thread

FEWEST_TRAINING_SHOTS = 20
FEW_SHOTS = 3000
# A head is left out unless every fold has seen its outcome both happen and not happen this often.
FEWEST_CASES = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CrossFit:
    model: ShotModel
    predictions: pd.DataFrame  # as `ShotModel.predict` gives them, for the logged attempts
    chances: pd.DataFrame  # as `ShotModel.chances` gives them
    curves: pd.DataFrame  # model, fold, epoch, train_loss; members averaged
    warnings: list[str]


def cross_fit(
    graphs: ShotGraphs,
    settings: ModelSettings,
    device: str = "cpu",
    map_jobs: MapJobs = map,
    *,
    targets: pd.DataFrame | None = None,
    height_in: Mapping[int, float] | None = None,
    start: ShotModel | None = None,
    checkpoints: Path | None = None,
    map_on_gpu: MapJobs = map,
) -> CrossFit:
    """Fit every model once for each fold that holds games, and the final network on all.

    Without `targets` it learns only whether shots go in. `height_in` is by player id. With `start`
    it adapts that model, whose shape it takes. Finished fits are kept in the folder `checkpoints`,
    where a call with the same arguments finds them. `map_on_gpu` must stay in this process.
    """
    require_usable(device)
    targets = makes_only(graphs) if targets is None else targets[TAUGHT]
    extra_height_in = above_average(height_in or {})
    graphs, logged = graphs.with_heights(extra_height_in), targets[MAKE].notna()
    shot_folds = folds_of(graphs.shots["game_id"])
    if not _is_learnable(targets[MAKE], shot_folds, 1):
        raise TooFewGamesError(
            f"{logged.sum()} shots from {graphs.shots['game_id'].nunique()} game(s) are too few to "
            "train on some games and test on others. Add games: 30 or more give a useful model, "
            "and about ten are enough with --start-from."
        )
    if start:
        start.require_readable(graphs)
        settings = settings.adapting(start.settings)
    games = tuple(sorted(graphs.shots["game_id"].unique()))
    earlier_games = tuple(sorted(start.seen_games)) if start else ()
    # A game of the other home may come here later, and then needs the fold that held it out.
    folds = sorted(set(map(fold_of, games + earlier_games)))
    heads = [head for head in HEADS if _is_learnable(targets[head], shot_folds, FEWEST_CASES)]
    settings = settings.sized_for(len(graphs))
    with one_thread():
        flat = FlatShots.of(graphs)
        fits = Fits(graphs, flat, targets, heads, settings, folds, device, start, checkpoints)
        finished = _finish(fits, map_jobs, map_on_gpu)
        baselines = {fold: Baselines.from_dict(finished[fold].facts) for fold in folds}
        wide = pd.concat(
            blend(
                flat.take(shot_folds == fold),
                baselines[fold],
                {key: finished[key].arrays for key in fold_networks(settings, fold)},
            ).set_axis(np.flatnonzero(shot_folds == fold))
            for fold in np.unique(shot_folds).tolist()
        )
    networks = {key: each for key, each in finished.items() if isinstance(key, NetworkKey)}
    weights = {
        key: {name: array for name, array in each.arrays.items() if name not in (MAKE, *HEADS)}
        for key, each in networks.items()
    }
    model = ShotModel(
        settings,
        graphs.offsets_s,
        graphs.k,
        games,
        baselines,
        weights,
        extra_height_in,
        earlier_games=earlier_games,
    )
    held_out = chance_rows(graphs.shots, wide, pd.Series(shot_folds, dtype="Int64"))
    predictions = make_predictions(held_out, None if logged.all() else graphs.shots[logged])
    warnings = _warnings(graphs.shots[logged], len(model.seen_games))
    return CrossFit(model, predictions, held_out, _curves(networks), warnings)


def above_average(height_in: Mapping[int, float]) -> dict[int, float]:
    heights = pd.Series(height_in, dtype=float)
    return (heights - heights.mean()).round(2).to_dict()


def _finish(fits: Fits, map_jobs: MapJobs, map_on_gpu: MapJobs) -> dict[Fit, Checkpoint]:
    finished = {fit: kept for fit in fits.in_order if (kept := fits.kept(fit))}
    left = [fit for fit in fits.in_order if fit not in finished]
    if finished:
        log.warning("Training goes on from the %d fit(s) that were finished.", len(finished))
    # One GPU gains nothing from several processes, and each would compile for itself.
    on_gpu = [fit for fit in left if fits.device != "cpu" and isinstance(fit, NetworkKey)]
    on_cpus = [fit for fit in left if fit not in on_gpu]
    for spread, some in ((map_jobs, on_cpus), (map_on_gpu, on_gpu)):
        finished.update(zip(some, spread(fits.run, some) if some else (), strict=True))
    return {fit: finished[fit] for fit in fits.in_order}


def _is_learnable(label: pd.Series, shot_folds: np.ndarray, cases: int) -> bool:
    seen = (label[shot_folds != fold].dropna() for fold in range(FOLDS))
    return all(len(s) >= FEWEST_TRAINING_SHOTS and cases <= s.sum() <= len(s) - cases for s in seen)


def _curves(networks: dict[NetworkKey, Checkpoint]) -> pd.DataFrame:
    rows = [
        (key.model, key.fold, epoch, loss)
        for key, finished in networks.items()
        if key.fold is not None
        for epoch, loss in enumerate(finished.facts, start=1)
    ]
    curves = pd.DataFrame(rows, columns=["model", "fold", "epoch", "train_loss"])
    return curves.groupby(["model", "fold", "epoch"], as_index=False).mean()


def _warnings(shots: pd.DataFrame, seen_games: int) -> list[str]:
    """Games of another home count as if they had as many shots as these."""
    games = shots["game_id"].nunique()
    if len(shots) / games * seen_games >= FEW_SHOTS:
        return []
    elsewhere = f", and {seen_games - games} games of another home" * (seen_games > games)
    return [
        f"This model learned from only {len(shots):,} shots in {games} games{elsewhere}. "
        "It knows little beyond distance, and differences between models are mostly chance. "
        f"Add games until there are at least {FEW_SHOTS:,} shots, or use --start-from with a "
        "home that has them."
    ]
