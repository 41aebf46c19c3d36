"""Does one half of a player's games pick out the other half, among all players?

The network also sees the other nine, so team-mates and a team's style help it to know a shooter.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from nba_shots_dag.graphs.shot_graphs import LISTED_POSITION, ShotGraphs
from nba_shots_dag.model.explaining.contest import EMBEDDING, HeldOutSpace, contest
from nba_shots_dag.ratings.shot_locations import LocationPatterns

FEWEST_SHOTS = 60
FEWEST_PLAYERS = 5
SPLITS = 20
METHODS = (EMBEDDING, "NMF", "listed position", "NMF within listed position")


def player_identification(
    spaces: Sequence[HeldOutSpace], graphs: ShotGraphs, fewest_shots: int = FEWEST_SHOTS
) -> pd.DataFrame:
    """How often a player's own other half is the nearest, over random splits of his games.

    `spaces` hold each shot's shooter embedding, in the order of `graphs`. The result is a
    `contest` against NMF and listed position, with one trial per player; it has no rows when
    too few players have `fewest_shots` shots and two games.
    """
    at_release = graphs.nodes[:, -1, 0]
    shots = graphs.shots.assign(x_ft=at_release[:, 0], y_ft=at_release[:, 1])
    by_shooter = shots.groupby("shooter_id")["game_id"]
    eligible = (by_shooter.transform("size") >= fewest_shots) & (
        by_shooter.transform("nunique") > 1
    )
    rows = np.flatnonzero(eligible)
    shots = shots.iloc[rows]
    player_of, players = pd.factorize(shots["shooter_id"], sort=True)
    if len(players) < FEWEST_PLAYERS:
        return contest({EMBEDDING: np.empty(0)}, np.empty(0))

    spaces = [HeldOutSpace(space.vectors[rows], space.unseen[rows]) for space in spaces]
    may_ask = np.any([space.unseen for space in spaces], axis=0)
    rng = np.random.default_rng(0)
    positions = _means(at_release[rows, LISTED_POSITION], player_of, np.ones(len(rows), bool))
    by_position = cdist(positions, positions)
    splits = []
    for _ in range(SPLITS):
        first_half = _split_games(shots, rng)
        asking, other = first_half & may_ask, ~first_half
        # Patterns fitted to both halves would memorise each player's luck, and find him by it.
        patterns = LocationPatterns.fit(shots[other])
        halves = [patterns.weights(shots[half]).reindex(players) for half in (asking, other)]
        by_nmf = cdist(*halves, "correlation")
        by_both = np.where(by_position < 0.5, by_nmf, np.inf)
        by_embedding = _remoteness(spaces, player_of, asking, other)
        splits.append([_finds_itself(by) for by in (by_embedding, by_nmf, by_position, by_both)])
    results = dict(zip(METHODS, np.mean(splits, axis=0), strict=True))
    return contest(results, players.to_numpy())


def _split_games(shots: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
    """Marks the shots in a random half of each player's games."""
    appearance_of = shots.groupby(["shooter_id", "game_id"]).ngroup().to_numpy()
    lot = pd.Series(rng.random(appearance_of.max() + 1)[appearance_of])
    return (lot.groupby(shots["shooter_id"].to_numpy()).rank("dense", pct=True) <= 0.5).to_numpy()


def _remoteness(
    spaces: Sequence[HeldOutSpace], player_of: np.ndarray, asking: np.ndarray, other: np.ndarray
) -> np.ndarray:
    """[players, players]: how far each asking half lies from each other half.

    Networks do not share axes, so each asking shot is measured in the space of the network that
    never saw it, and the squared distances are summed. With one network this ranks the players just
    as the distance between the two halves' mean embeddings does.
    """
    total = np.zeros((player_of.max() + 1,) * 2)
    for vectors, unseen in spaces:
        shots = np.bincount(player_of, asking & unseen)
        means = _means(vectors, player_of, asking & unseen), _means(vectors, player_of, other)
        total += shots[:, None] * cdist(*means, "sqeuclidean")
    return total


def _means(vectors: np.ndarray, player_of: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Each player's mean over his chosen shots; zero if he has none."""
    membership = csr_array((chosen.astype(vectors.dtype), (player_of, np.arange(len(chosen)))))
    return membership @ vectors / np.bincount(player_of, chosen).clip(1)[:, None]


def _finds_itself(remoteness: np.ndarray) -> np.ndarray:
    """Each row's chance that its own column is the nearest, with ties settled by lot."""
    remoteness = np.nan_to_num(remoteness)
    nearest = remoteness == remoteness.min(axis=1, keepdims=True)
    return nearest.diagonal() / nearest.sum(axis=1)
