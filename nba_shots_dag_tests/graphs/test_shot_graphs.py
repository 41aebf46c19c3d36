import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from nba_shots_dag.errors import NbaShotsError, SettingsError
from nba_shots_dag.graphs.dataset import ShotGraphDataset
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.graphs.shot_graphs import ShotGraphs, nearest_neighbours
from nba_shots_dag.graphs.tensors import NODE, SPATIAL, TEMPORAL
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots

SHOTS = known_shots(games=2, per_game=5)
GRAPHS = graphs_of(SHOTS)


@given(st.integers(0, 1000), st.integers(1, 10))
def test_neighbours_are_the_nearest_others_even_when_nodes_coincide(seed, k):
    nodes = np.random.default_rng(seed).integers(0, 4, (11, 2)).astype(np.float32)
    neighbours, distances_ft = nearest_neighbours(nodes, k)
    apart_ft = cdist(nodes, nodes)
    assert (neighbours != np.arange(11)[:, None]).all()
    assert_allclose(distances_ft, np.sort(apart_ft)[:, 1 : k + 1], rtol=1e-6)
    assert_allclose(np.take_along_axis(apart_ft, neighbours, axis=1), distances_ft, rtol=1e-6)


def test_graphs_come_back_whole_from_a_file_and_from_pieces(tmp_path):
    GRAPHS.save(tmp_path / "graphs.npz")
    loaded = ShotGraphs.load(tmp_path / "graphs.npz")
    assert ShotGraphs.concatenate([loaded[:3], loaded[3:]]).fingerprint() == GRAPHS.fingerprint()
    assert GRAPHS.mirrored().fingerprint() != GRAPHS.fingerprint()


def test_graphs_of_different_frames_do_not_mix():
    with pytest.raises(NbaShotsError, match="different frames"):
        ShotGraphs.concatenate([GRAPHS, graphs_of(SHOTS, offsets_s=(2.0, 0.4, 0.0))])


def test_pyg_edges_carry_distances_and_signed_gaps_both_ways():
    graph = ShotGraphDataset(GRAPHS)[4]
    assert graph.validate()
    assert graph.y.item() == GRAPHS.shots["made"][4]
    senders, receivers = graph[SPATIAL].edge_index
    assert_array_equal(senders // 11, receivers // 11)
    apart_ft = (graph[NODE].x[senders, :2] - graph[NODE].x[receivers, :2]).norm(dim=1)
    assert torch.allclose(graph[SPATIAL].edge_attr[:, 0], apart_ft)
    pairs = map(tuple, graph[TEMPORAL].edge_index.T.tolist())
    gaps_s = dict(zip(pairs, graph[TEMPORAL].edge_attr[:, 0].tolist(), strict=True))
    assert len(gaps_s) == 2 * 2 * 11
    assert [gaps_s[0, 11], gaps_s[11, 0], gaps_s[21, 32]] == pytest.approx([0.6, -0.6, 0.4])


@pytest.mark.parametrize(
    "wrong",
    [
        {"frame_offsets_s": (1, 0, -0.2)},
        {"frame_offsets_s": (0, 1)},
        {"frame_offsets_s": (0,)},
        {"neighbours": 11},
        {"ball_hidden_s": -0.1},
    ],
)
def test_settings_that_would_look_ahead_or_make_no_graph_are_refused(wrong):
    with pytest.raises(SettingsError, match=next(iter(wrong))):
        GraphSettings(**wrong)
