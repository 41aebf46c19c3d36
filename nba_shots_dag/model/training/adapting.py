"""What a network takes over from one that another home trained."""

from typing import NamedTuple

import numpy as np
import torch

from nba_shots_dag.graphs.shot_graphs import LISTED_POSITION, NODE_FEATURES, ShotGraphs
from nba_shots_dag.model.networks.inference import make_probability
from nba_shots_dag.model.networks.network import ShotNetwork, Weights

_ENOUGH_FOR_A_RATE = 10_000  # shots
_ENCODER = "encoder.weight"
_PLAYER_ROLES = ("is_shooter", "is_team_mate", "is_defender")


class Start(NamedTuple):
    """A trained network of the same shape to go on from."""

    network: ShotNetwork
    has_learned_heads: bool
    pace: float  # The share of the learning rate at which what it hands down goes on learning.

    def hand_down(self, heir: ShotNetwork) -> set[str]:
        """Copy its weights into `heir`, and name those that were copied."""
        weights: Weights = {
            name: array
            for name, array in self.network.weights().items()
            if self.has_learned_heads or not name.startswith("heads.")
        }
        weights[_ENCODER] = _encoder_for(heir.inputs, self.network.inputs, weights[_ENCODER])
        heir.with_weights(heir.weights() | weights).train()
        return set(weights)


def match_make_rate(
    network: ShotNetwork, graphs: ShotGraphs, rows: np.ndarray, made: np.ndarray
) -> None:
    """Shift its log odds to the make rate of these rows, which a slow pace would reach late."""
    logged = np.flatnonzero(~np.isnan(made))
    logged = logged[:: len(logged) // _ENOUGH_FOR_A_RATE + 1]
    said = make_probability(network, graphs[rows[logged]]).mean()
    wanted, now = torch.tensor([made[logged].mean(), said]).logit().tolist()
    with torch.no_grad():
        network.head.bias.add_(wanted - now)


def _encoder_for(inputs: list[str], its_inputs: list[str], encoder: np.ndarray) -> np.ndarray:
    """Networks of format 1 read listed positions here. Every player gets the average of those."""
    column, nothing = dict(zip(its_inputs, encoder.T, strict=True)), np.zeros_like(encoder[:, 0])
    listed = np.mean([column.get(name, nothing) for name in NODE_FEATURES[LISTED_POSITION]], axis=0)
    column |= {role: column[role] + listed for role in _PLAYER_ROLES}
    return np.stack([column.get(name, nothing) for name in inputs], axis=1)
