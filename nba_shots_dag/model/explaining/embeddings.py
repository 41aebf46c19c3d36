"""The paper's situation, shooter and team embeddings, and the attention behind them."""

import copy
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from torch import Tensor

from nba_shots_dag.atomic import replacing
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.explaining.attention import Attention
from nba_shots_dag.model.networks.inference import evaluate
from nba_shots_dag.model.networks.network import NetworkOutput, ShotNetwork
from nba_shots_dag.ratings.profiles import mean_embeddings, shooter_locations
from nba_shots_dag.shots.windows import DEFENDERS, SHOOTER, TEAM_MATES


class ShotEmbeddings(NamedTuple):
    """One row per shot. A play and its mirror image have the same rows."""

    situation: np.ndarray  # the attention-weighted read-out
    shooter: np.ndarray  # the shooter's nodes, averaged over the frames
    attack: np.ndarray  # the five attackers' nodes, likewise
    defence: np.ndarray  # the five defenders' nodes, likewise
    game_id: np.ndarray
    event_id: np.ndarray

    def save(self, path: Path) -> None:
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, **self._asdict())

    @classmethod
    def load(cls, paths: Iterable[Path]) -> Self:
        """The rows of one or more files, in their order."""

        def read(path: Path) -> list[np.ndarray]:
            with np.load(path, allow_pickle=False) as arrays:
                return [arrays[name] for name in cls._fields]

        return cls(*map(np.concatenate, zip(*map(read, paths), strict=True)))


def embed(network: ShotNetwork, graphs: ShotGraphs) -> ShotEmbeddings:
    return _keyed(evaluate(_without_heads(network), graphs, _embeddings), graphs)


def attention(network: ShotNetwork, graphs: ShotGraphs) -> Attention:
    return Attention(*evaluate(_without_heads(network), graphs, _attention))


def embed_with_attention(
    network: ShotNetwork, graphs: ShotGraphs
) -> tuple[ShotEmbeddings, Attention]:
    """Both, from one pass of the network."""
    *vectors, nodes, spatial, temporal = evaluate(
        _without_heads(network), graphs, lambda output: _embeddings(output) + _attention(output)
    )
    return _keyed(vectors, graphs), Attention(nodes, spatial, temporal)


def _without_heads(network: ShotNetwork) -> ShotNetwork:
    """The heads take a third of a pass, and neither embeddings nor attention depend on them."""
    bare = copy.deepcopy(network)
    bare.heads = None
    return bare


def _embeddings(output: NetworkOutput) -> list[Tensor]:
    entities = output.nodes.mean(dim=1)
    attack, defence = entities[:, : TEAM_MATES.stop], entities[:, DEFENDERS]
    return [output.situation, entities[:, SHOOTER], attack.mean(dim=1), defence.mean(dim=1)]


def _attention(output: NetworkOutput) -> list[Tensor]:
    return [output.node_attention, output.spatial_attention, output.temporal_attention]


def _keyed(vectors: list[np.ndarray], graphs: ShotGraphs) -> ShotEmbeddings:
    keys = graphs.shots["game_id"].to_numpy(str), graphs.shots["event_id"].to_numpy()
    return ShotEmbeddings._make([*vectors, *keys])


def embedding_tables(
    shots: pd.DataFrame, embeddings: ShotEmbeddings, players: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """The rows of the warehouse's tables of embeddings and shot locations, by table name.

    `shots` holds the embedded shots, among others and in any order.
    """
    keys = pd.DataFrame({"game_id": embeddings.game_id, "event_id": embeddings.event_id})
    shots = keys.merge(shots, validate="one_to_one")
    situations = keys.assign(embedding=list(embeddings.situation))
    names = players.set_index("player_id")["player_name"]
    names = names.combine_first(shots.groupby("shooter_id")["shooter_name"].last())
    shooters = mean_embeddings(shots, embeddings.shooter, {"shooter_id": "player_id"})
    attack = mean_embeddings(shots, embeddings.attack, {"team_id": "team_id"})
    defence = mean_embeddings(shots, embeddings.defence, {"opponent_id": "team_id"})
    return {
        "situation_embeddings": situations,
        "shooter_embeddings": shooters.assign(player_name=shooters["player_id"].map(names)),
        "shooter_game_embeddings": mean_embeddings(
            shots, embeddings.shooter, {"shooter_id": "player_id", "game_id": "game_id"}
        ),
        "shooter_locations": shooter_locations(shots),
        "team_embeddings": pd.concat(
            [attack.assign(side="attack"), defence.assign(side="defence")], ignore_index=True
        ),
    }
