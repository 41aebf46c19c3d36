"""The paper's situation, shooter and team embeddings, and the attention behind them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from torch import Tensor

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.inference import evaluate
from nba_shots_dag.model.network import NetworkOutput, ShotNetwork
from nba_shots_dag.shots.windows import DEFENDERS, SHOOTER, TEAM_MATES


class ShotEmbeddings(NamedTuple):
    """One row per shot. A play and its mirror image have the same rows."""

    situation: np.ndarray  # the attention-weighted read-out
    shooter: np.ndarray  # the shooter's nodes, averaged over the frames
    attack: np.ndarray  # the five attackers' nodes, likewise
    defence: np.ndarray  # the five defenders' nodes, likewise


class Attention(NamedTuple):
    """The read-out's weights. Each kind sums to 1 over a shot."""

    nodes: np.ndarray  # [shots, frames, 11]
    spatial: np.ndarray  # [shots, frames, 11, k]: on the edge from `graphs.neighbours`
    temporal: np.ndarray  # [shots, frames, 11, 2]: from the frame before, from the frame after


class EmbeddingTables(NamedTuple):
    situations: pd.DataFrame  # game_id, event_id, embedding
    shooters: pd.DataFrame  # player_id, shots, games, embedding
    teams: pd.DataFrame  # team_id, side, shots, games, embedding


def embed(network: ShotNetwork, graphs: ShotGraphs) -> ShotEmbeddings:
    def pick(output: NetworkOutput) -> list[Tensor]:
        entities = output.nodes.mean(dim=1)
        attack, defence = entities[:, : TEAM_MATES.stop], entities[:, DEFENDERS]
        return [output.situation, entities[:, SHOOTER], attack.mean(dim=1), defence.mean(dim=1)]

    return ShotEmbeddings(*evaluate(network, graphs, pick))


def attention(network: ShotNetwork, graphs: ShotGraphs) -> Attention:
    def pick(output: NetworkOutput) -> list[Tensor]:
        return [output.node_attention, output.spatial_attention, output.temporal_attention]

    return Attention(*evaluate(network, graphs, pick))


def embedding_tables(shots: pd.DataFrame, embeddings: ShotEmbeddings) -> EmbeddingTables:
    """Average the embeddings of `shots` (`ShotGraphs.shots`) by shooter and by team."""
    attack = _averaged(shots, "team_id", embeddings.attack, "team_id")
    defence = _averaged(shots, "opponent_id", embeddings.defence, "team_id")
    return EmbeddingTables(
        situations=shots[["game_id", "event_id"]].assign(embedding=list(embeddings.situation)),
        shooters=_averaged(shots, "shooter_id", embeddings.shooter, "player_id"),
        teams=pd.concat(
            [attack.assign(side="attack"), defence.assign(side="defence")], ignore_index=True
        ),
    )


def _averaged(shots: pd.DataFrame, by: str, vectors: np.ndarray, name: str) -> pd.DataFrame:
    counts = shots.groupby(by)["game_id"].agg(shots="size", games="nunique")
    means = pd.DataFrame(vectors).groupby(shots[by].to_numpy()).mean().to_numpy(np.float32)
    return counts.assign(embedding=list(means)).rename_axis(name).reset_index()
