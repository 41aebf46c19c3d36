import numpy as np
import pytest
import torch

from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES
from nba_shots_dag.model.explaining.explanations import feature_importance, feature_masks
from nba_shots_dag.model.explaining.moved_players import attention_test
from nba_shots_dag.model.networks.network import NetworkOutput
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots

GRAPHS = graphs_of(known_shots(games=6, per_game=10))


class ReadsOneEntity(torch.nn.Module):
    """Predicts from how far up the court one entity stands, and attends to another."""

    def __init__(self, read, attended):
        super().__init__()
        self.read, self.attended, self.device = read, attended, torch.device("cpu")
        self.scale = torch.nn.Parameter(torch.tensor(0.1))

    def run(self, features, neighbours, distances_ft):
        logit = self.scale * features[:, -1, self.read, 0] + 1e-4 * features.sum(dim=(1, 2, 3))
        weights = torch.ones(features.shape[:3])
        weights[..., self.read], weights[..., self.attended] = 0, 2
        return NetworkOutput(logit, logit, features, weights, distances_ft, distances_ft, None)


def test_the_mask_finds_the_one_input_that_matters():
    masks = feature_masks(ReadsOneEntity(0, 0), GRAPHS)
    mean = masks.mean(axis=0)
    assert np.unravel_index(mean.argmax(), mean.shape) == (2, 0, NODE_FEATURES.index("x_ft"))
    importance = feature_importance(masks).set_index("feature")
    assert importance.sum().tolist() == pytest.approx([1, 1])
    assert importance.loc["x_ft", "shooter"] > 1.5 * importance.loc["x_ft", "all_nodes"]


def test_explaining_repeats_and_disturbs_neither_the_network_nor_the_random_state():
    network, state = ReadsOneEntity(0, 0), torch.get_rng_state()
    first = feature_masks(network, GRAPHS[:1])
    assert (torch.get_rng_state() == state).all()
    torch.rand(1)
    assert (feature_masks(network, GRAPHS[:1]) == first).all()
    assert network.scale.requires_grad
    assert network.scale.grad is None


def test_the_attention_test_tells_honest_attention_from_misleading():
    honest, misleading = (
        attention_test([(ReadsOneEntity(5, attended), GRAPHS)]).iloc[1] for attended in (5, 2)
    )
    assert honest["lead_lower"] > 0.01
    assert misleading["lead_upper"] < -0.01
