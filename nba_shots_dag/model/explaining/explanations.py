"""Which node features a prediction rests on: GNNExplainer's mask (Ying et al. 2019).

An input that is already zero gets no weight, and a position of zero is the basket. So read the mask
as a ranking, and not as an effect.
"""

import copy
import threading

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch_geometric.explain import Explainer, GNNExplainer

from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES, ShotGraphs
from nba_shots_dag.graphs.tensors import GraphTensors
from nba_shots_dag.model.networks.network import ShotNetwork
from nba_shots_dag.shots.windows import SHOOTER

STEPS, LEARNING_RATE = 50, 0.1
# The explainer draws its first mask from torch's one global generator.
_SEEDING = threading.Lock()


class _OnNodeRows(nn.Module):
    """The network as the explainer calls it: one row per node in, log odds out."""

    def __init__(self, network: ShotNetwork, graphs: GraphTensors) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).requires_grad_(False)
        self.graphs = graphs

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        return self.network.run(*self.graphs._replace(nodes=x.view_as(self.graphs.nodes))).logit


def feature_masks(network: ShotNetwork, graphs: ShotGraphs) -> np.ndarray:
    """How much of each input must stay for the prediction to stay, from 0 to 1.

    Shaped as `graphs.nodes`. No mask touches another shot's prediction, so one run explains all
    the shots as separate runs would. The edges stay as they are.
    """
    tensors = GraphTensors.of(graphs)
    explainer = Explainer(
        _OnNodeRows(network, tensors),
        GNNExplainer(epochs=STEPS, lr=LEARNING_RATE),
        explanation_type="model",
        node_mask_type="attributes",
        # As a classifier it would be explained by whatever makes it surer, not by what it used.
        model_config={"mode": "regression", "task_level": "graph", "return_type": "raw"},
    )
    with _SEEDING, torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        explanation = explainer(tensors.nodes.flatten(0, 2), torch.empty(2, 0, dtype=torch.long))
    return explanation.node_mask.view_as(tensors.nodes).numpy()


def feature_importance(masks: np.ndarray) -> pd.DataFrame:
    """The paper's Figure 4: each `feature`'s share of the mask, for `shooter` and `all_nodes`."""
    means = {"shooter": masks[:, :, SHOOTER].mean(axis=(0, 1)), "all_nodes": masks.mean((0, 1, 2))}
    shares = {nodes: mean / mean.sum() for nodes, mean in means.items()}
    return pd.DataFrame({"feature": NODE_FEATURES, **shares})
