import pytest
import torch
from numpy.testing import assert_allclose
from torch.testing import assert_close
from torch_geometric.data import Batch

from nba_shots_dag.graphs.dataset import ShotGraphDataset
from nba_shots_dag.graphs.tensors import GraphTensors
from nba_shots_dag.model.baselines.shot_features import FlatShots
from nba_shots_dag.model.explaining.embeddings import attention, embed
from nba_shots_dag.model.networks.network import ShotNetwork
from nba_shots_dag.model.settings import ARCHITECTURES, ModelSettings
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots
from nba_shots_dag_tests.model.oracle import Oracle

GRAPHS = graphs_of(known_shots(games=2, per_game=6), offsets_s=(2.0, 1.0, 0.4, 0.0))


def random_network(architecture="tuned", layers=2):
    torch.manual_seed(0)
    settings = ModelSettings(architecture=architecture, width=8, layers=layers)
    network = ShotNetwork(settings, GRAPHS.offsets_s)
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.4)
    return network


@pytest.mark.parametrize("layers", [1, 3])
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_outputs_and_gradients_match_plain_message_passing(architecture, layers):
    network = random_network(architecture, layers).double()
    batch = Batch.from_data_list(list(ShotGraphDataset(GRAPHS)))
    batch = batch.apply(lambda each: each.double() if each.is_floating_point() else each)
    results = []
    own = network.run(*GraphTensors.from_pyg(batch, network.frames))
    for logits, *_, heads in (own, Oracle(network).run(batch)):
        loss = (logits.sigmoid() - batch.y).square().sum() + sum(h.square().sum() for h in heads)
        results.append((logits, torch.autograd.grad(loss, list(network.parameters()))))
    assert_close(*results)
    assert_close(network(batch), own.logit)
    assert all(gradient.abs().max() > 0 for gradient in results[0][1])


def test_attention_lies_on_the_edges_that_the_oracle_gives_it():
    network, batch = random_network(), Batch.from_data_list([ShotGraphDataset(GRAPHS)[0]])
    nodes, spatial, temporal = Oracle(network).run(batch)[1]
    output = network.run(*GraphTensors.of(GRAPHS[:1]))
    from_before, from_after = output.temporal_attention[0].unbind(-1)
    assert_close(output.node_attention.flatten(), nodes.flatten())
    assert_close(output.spatial_attention.flatten(), spatial.flatten())
    assert_close(torch.cat([from_before[1:], from_after[:-1]]).flatten(), temporal.flatten())
    for weights in attention(network, GRAPHS):
        assert_allclose(weights.reshape(len(GRAPHS), -1).sum(axis=1), 1, rtol=1e-5)


def test_the_order_of_defenders_does_not_matter():
    network, order = random_network(), [0, 1, 2, 3, 4, 9, 7, 8, 5, 6, 10]
    shuffled = GRAPHS.with_nodes(GRAPHS.nodes[:, :, order])
    assert_close(*(network.run(*GraphTensors.of(each)).logit for each in (GRAPHS, shuffled)))


def test_a_play_and_its_mirror_image_are_the_same_play():
    network, sides = random_network(), (GRAPHS, GRAPHS.mirrored())
    for plain, mirrored in zip(*(embed(network, side)[:4] for side in sides), strict=True):
        assert_allclose(plain, mirrored)
    for plain, mirrored in zip(*map(FlatShots.of, sides), strict=True):
        assert_allclose(plain, mirrored, atol=1e-6)
