"""Every test of a trained model's embeddings and attention, run on games that it held out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.explaining.contest import HeldOutSpace
from nba_shots_dag.model.explaining.embeddings import embed
from nba_shots_dag.model.explaining.explanations import feature_importance, feature_masks
from nba_shots_dag.model.explaining.moved_players import attention_test
from nba_shots_dag.model.folds import folds_of
from nba_shots_dag.model.shot_model import ShotModel
from nba_shots_dag.model.trust_players import player_identification
from nba_shots_dag.model.trust_plays import neighbour_agreement
from nba_shots_dag.threads import thread_pool

PERTURBED_PER_FOLD = 200
EXPLAINED = 60


@dataclass(frozen=True)
class Evidence:
    """All but `features` are tables of `contest`, empty if the data is too little."""

    action_type: pd.DataFrame
    assisted: pd.DataFrame
    lead_up: pd.DataFrame
    centres: pd.DataFrame
    players: pd.DataFrame
    attention: pd.DataFrame
    features: pd.DataFrame  # as `explanations.feature_importance` gives it
    explained_shots: int


def gather_evidence(model: ShotModel, graphs: ShotGraphs, shots: pd.DataFrame) -> Evidence:
    """Run the tests with each fold's network. `shots` holds the labels that no model saw."""
    shot_folds = folds_of(graphs.shots["game_id"])
    # A game whose fold has no network came after training, so any network will do for it.
    shot_folds[~np.isin(shot_folds, list(model.baselines))] = min(model.baselines)
    rng = np.random.default_rng(0)
    unseen = {fold: shot_folds == fold for fold in np.unique(shot_folds).tolist()}
    samples = []
    for fold, rows in unseen.items():
        sample = graphs[rng.permutation(np.flatnonzero(rows))[:PERTURBED_PER_FOLD]]
        samples.append((model.held_out_network(fold), sample.with_heights(model.extra_height_in)))
    # The explainer takes nearly as long for few shots as for many, so one fold gives them all.
    network, explained = max(samples, key=lambda each: len(each[1]))

    def spaces(fold: int) -> tuple[HeldOutSpace, ...]:
        vectors = embed(model.held_out_network(fold), graphs)
        return tuple(HeldOutSpace(v, unseen[fold]) for v in (vectors.situation, vectors.shooter))

    with thread_pool() as pool:
        masking = pool.submit(feature_masks, network, explained[:EXPLAINED])
        situations, shooters = zip(*pool.map(spaces, unseen), strict=True)
        moving = pool.submit(attention_test, samples)
        agreements = pool.submit(neighbour_agreement, situations, graphs, shots)
    masks = masking.result()
    return Evidence(
        **agreements.result(),
        players=player_identification(shooters, graphs),
        attention=moving.result(),
        features=feature_importance(masks),
        explained_shots=len(masks),
    )
