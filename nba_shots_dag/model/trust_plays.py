"""Do plays that lie close together share labels that the network never reads?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nba_shots_dag.graphs.shot_graphs import MIRROR, NODE_FEATURES, POSITION, ShotGraphs
from nba_shots_dag.model.explaining.contest import EMBEDDING, HeldOutSpace, contest
from nba_shots_dag.model.targets import ACTIONS

NEIGHBOURS = 10
# Enough for an interval of about one point, and it keeps the search linear in the shots.
MOST_QUERIES = 5000
_QUERIES_AT_ONCE = 256


def neighbour_agreement(
    spaces: Sequence[HeldOutSpace], graphs: ShotGraphs, shots: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """How often a play's ten nearest, from other games, share each of four labels.

        action_type  the scorer's kind of shot
        assisted     only makes can be, so both the plays and their neighbours are makes
        lead_up      exactly the same `ACTIONS`, asked by plays that have any
        centres      a shooter listed as a centre, asked by centres' plays; less is better

    `spaces` hold situation embeddings in the order of `graphs`, and `shots` the labels. Each label
    gets a `contest` against shot location and raw coordinates.
    """
    labelled = graphs.shots[["game_id", "event_id"]].merge(shots, how="left")
    lead_up = labelled.reindex(columns=ACTIONS) @ 2 ** np.arange(len(ACTIONS))
    is_centre = graphs.nodes[:, -1, 0, NODE_FEATURES.index("is_center")] == 1
    labels_and_askers = {
        "action_type": (
            labelled["action_type"].astype("string").str.casefold().replace("", None),
            True,
        ),
        "assisted": (labelled["assisted"].where(graphs.shots["made"]), True),
        "lead_up": (lead_up, lead_up.to_numpy() > 0),
        "centres": (is_centre, is_centre),
    }
    baselines = _baselines(graphs)
    games = pd.factorize(graphs.shots["game_id"], sort=True)[0]
    return {
        name: _agreement_contest(spaces, baselines, pd.factorize(label)[0], games, askers)
        for name, (label, askers) in labels_and_askers.items()
    }


def _baselines(graphs: ShotGraphs) -> dict[str, np.ndarray]:
    """The embeddings count a play and its mirror image as one, so the baselines may too."""
    positions = graphs.nodes[..., POSITION].copy()
    positions[positions[:, -1, 0, 1] < 0] *= MIRROR[POSITION]
    return {
        "shot location": positions[:, -1, 0, :2],
        "raw coordinates": positions.reshape(len(graphs), -1),
    }


def _agreement_contest(
    spaces: Sequence[HeldOutSpace],
    baselines: dict[str, np.ndarray],
    labels: np.ndarray,
    games: np.ndarray,
    askers: np.ndarray | bool,
) -> pd.DataFrame:
    known = labels >= 0
    in_other_games = known.sum() - np.bincount(games, known)[games]
    may_ask = askers & known & (in_other_games >= NEIGHBOURS)
    rng = np.random.default_rng(0)
    queries = [
        rng.permutation(np.flatnonzero(may_ask & space.unseen))[: MOST_QUERIES // len(spaces)]
        for space in spaces
    ]

    def agreement(vectors: np.ndarray, asking: np.ndarray) -> np.ndarray:
        nearest = nearest_in_other_games(vectors, games, asking, np.flatnonzero(known))
        return (labels[nearest] == labels[asking, None]).mean(axis=1)

    asked = np.concatenate(queries)
    by_embedding = [
        agreement(space.vectors, asking) for space, asking in zip(spaces, queries, strict=True)
    ]
    by_baseline = {name: agreement(vectors, asked) for name, vectors in baselines.items()}
    return contest({EMBEDDING: np.concatenate(by_embedding), **by_baseline}, games[asked])


def nearest_in_other_games(
    vectors: np.ndarray, games: np.ndarray, queries: np.ndarray, candidates: np.ndarray
) -> np.ndarray:
    """For each row of `queries`, the ten rows of `candidates` nearest to it, in no order."""
    centred = (vectors - vectors.mean(axis=0)).astype(np.float32)
    pool, pool_games = centred[candidates], games[candidates]
    half_lengths = (pool**2).sum(axis=1) / 2
    nearest = np.empty((len(queries), NEIGHBOURS), dtype=int)
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        asking = queries[start : start + _QUERIES_AT_ONCE]
        # Squared distance less the query's own squared length, halved: it sorts alike.
        remoteness = half_lengths - centred[asking] @ pool.T
        remoteness[games[asking, None] == pool_games] = np.inf
        best = np.argpartition(remoteness, NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
        nearest[start : start + len(asking)] = candidates[best]
    return nearest
