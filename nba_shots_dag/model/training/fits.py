"""The independent fits that make up a cross-fit: a network, or one fold's baselines."""

import zlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from safetensors import SafetensorError

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.baselines import fit_baselines
from nba_shots_dag.model.baselines.shot_features import FlatShots
from nba_shots_dag.model.folds import folds_of
from nba_shots_dag.model.networks.inference import chances
from nba_shots_dag.model.networks.keys import NetworkKey, embedding_network, fold_networks
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.model.targets import HEADS
from nba_shots_dag.model.training import train_network
from nba_shots_dag.model.training.adapting import Start
from nba_shots_dag.model.training.checkpoints import Checkpoint
from nba_shots_dag.model.training.teacher import taught_by_flights
from nba_shots_dag.threads import one_thread

if TYPE_CHECKING:
    from nba_shots_dag.model.shot_model import ShotModel

Fit = NetworkKey | int  # A number stands for the baselines that hold out that fold.


@dataclass(frozen=True)
class Fits:
    """All that a worker needs to run any one of them. Workers share its arrays, and copy none."""

    graphs: ShotGraphs
    flat: FlatShots
    targets: pd.DataFrame
    heads: list[str]
    settings: ModelSettings
    folds: list[int]
    device: str
    start: "ShotModel | None"
    folder: Path | None  # where finished fits are kept

    @property
    def in_order(self) -> list[Fit]:
        """The longest is first and a short one last, so that the workers finish together."""
        fits: list[Fit] = [embedding_network(self.settings)]
        for fold in self.folds:
            fits += [*fold_networks(self.settings, fold), fold]
        return fits

    def kept(self, fit: Fit) -> Checkpoint | None:
        file = self._file(fit)
        try:
            return Checkpoint.load(file) if file else None
        except (FileNotFoundError, SafetensorError):  # One that is cut short is fitted again.
            return None

    def run(self, fit: Fit) -> Checkpoint:
        with one_thread():
            finished = self._network(fit) if isinstance(fit, NetworkKey) else self._baselines(fit)
        if file := self._file(fit):
            finished.save(file)
        return finished

    def _baselines(self, fold: int) -> Checkpoint:
        rows, lesson = self._lesson(fold)
        made = self.graphs.shots["made"].to_numpy(float)[rows]
        start = self.start
        earlier = start.baselines[_fold_to_go_on_from(start, fold)] if start else None
        fitted = fit_baselines(
            self.flat.take(rows), lesson, made, self.heads, self.settings.seed, earlier, self._pace
        )
        return Checkpoint(asdict(fitted), {})

    def _network(self, key: NetworkKey) -> Checkpoint:
        """Its loss by epoch, its weights, and each head's chances for the fold that it held out."""
        rows, lesson = self._lesson(key.fold)
        seed = zlib.crc32(repr((self.settings.seed, *key)).encode()) >> 1
        own = replace(self.settings, seed=seed)
        networks = len(self.in_order) - len(self.folds)
        start = self._start_of(key, self.start) if self.start else None
        network, losses = train_network(
            self.graphs, own, key.loss, self.device, networks, lesson, rows=rows, start=start
        )
        held_out = np.setdiff1d(np.arange(len(self.graphs)), rows)
        return Checkpoint(losses, network.weights() | chances(network, self.graphs[held_out]))

    def _lesson(self, fold: int | None) -> tuple[np.ndarray, pd.DataFrame]:
        """The rows of the games outside `fold`, and their targets from a teacher of their own."""
        rows = np.flatnonzero(folds_of(self.graphs.shots["game_id"]) != fold)
        targets = self.targets.iloc[rows].reset_index(drop=True)
        return rows, taught_by_flights(self.flat.take(rows), targets)

    def _start_of(self, key: NetworkKey, start: "ShotModel") -> Start:
        fold = _fold_to_go_on_from(start, key.fold)
        theirs = fold_networks(start.settings, fold)
        alike = [each for each in theirs if each.loss == key.loss] or theirs
        is_final = key.fold is None
        network = start.network if is_final else start.built(alike[key.member % len(alike)])
        return Start(network, set(start.baselines[fold].heads) == set(HEADS), self._pace)

    @property
    def _pace(self) -> float:
        """These games move a model as far as they count among all that it has then learned from."""
        own = set(self.graphs.shots["game_id"].unique())
        return len(own) / len(own | self.start.seen_games) if self.start else 1.0

    def _file(self, fit: Fit) -> Path | None:
        name = "-".join(map(str, fit)) if isinstance(fit, NetworkKey) else f"{fit}-baselines"
        return self.folder and self.folder / f"{name}.safetensors"


def _fold_to_go_on_from(start: "ShotModel", fold: int | None) -> int:
    """The same fold: a game has one fold in every home, so that one never saw this fold's games.

    If `start` lacks the fold it has seen none of its games, and any other will do.
    """
    return fold if fold is not None and fold in start.baselines else min(start.baselines)
