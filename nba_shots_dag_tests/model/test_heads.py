"""What each head and the embeddings may and may not read, and that the heads learn."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from nba_shots_dag.graphs.shot_graphs import HEIGHT, LISTED_POSITION, VELOCITY
from nba_shots_dag.graphs.tensors import GraphTensors
from nba_shots_dag.model.baselines.shot_features import FlatShots
from nba_shots_dag.model.calibration import auc
from nba_shots_dag.model.explaining.embeddings import embed
from nba_shots_dag.model.networks.inference import chances, evaluate
from nba_shots_dag.model.settings import ARCHITECTURES, ModelSettings
from nba_shots_dag.model.targets import AND_ONE, FOULED_MISS, MAKE, OFFENSIVE_REBOUND, REBOUNDER
from nba_shots_dag.model.training import train_network
from nba_shots_dag.model.training.teacher import taught_by_flights
from nba_shots_dag.shots.windows import BALL, DEFENDERS, PLAYERS
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots, targets_of
from nba_shots_dag_tests.model.test_network import GRAPHS, random_network


def scrambled(*parts):
    rng, nodes = np.random.default_rng(0), GRAPHS.nodes.copy()
    for part in parts:
        nodes[part] = rng.uniform(0, 9, nodes[part].shape)
    return GRAPHS.with_nodes(nodes)


def test_a_foul_is_judged_without_the_ball_and_without_the_contact():
    state, network = slice(VELOCITY.stop), random_network()
    changed = scrambled(np.s_[:, :, BALL, state], np.s_[:, -1, :, state])
    before, after = chances(network, GRAPHS), chances(network, changed)
    same = {head for head in before if (before[head] == after[head]).all()}
    assert same == {FOULED_MISS, AND_ONE}
    assert_array_equal(FlatShots.of(changed).foul, FlatShots.of(GRAPHS).foul)
    earlier = chances(network, scrambled(np.s_[:, -2, DEFENDERS, state]))
    assert (earlier[FOULED_MISS] != before[FOULED_MISS]).all()


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_roster_reaches_every_head_and_no_embedding(architecture):
    network = random_network(architecture)
    changed = scrambled(np.s_[..., LISTED_POSITION], np.s_[..., HEIGHT])
    for before, after in zip(embed(network, GRAPHS), embed(network, changed), strict=True):
        assert_array_equal(before, after)
    before, after = chances(network, GRAPHS), chances(network, scrambled(np.s_[..., HEIGHT]))
    assert all((before[head] != after[head]).any() for head in before)


def test_the_rebounders_chances_add_up_to_the_sides():
    heads = random_network().run(*GraphTensors.of(GRAPHS)).heads
    by_player = heads.rebounder.exp()
    torch.testing.assert_close(by_player.sum(dim=1), torch.ones(len(GRAPHS)))
    torch.testing.assert_close(by_player[:, :5].sum(dim=1), heads.offensive_rebound.sigmoid())


def test_each_head_learns_what_was_planted_and_is_right_on_average():
    shots = known_shots(games=8)
    graphs, unseen = graphs_of(shots), shots.index >= 900
    nearest = np.linalg.norm(graphs.nodes[:, -1, :PLAYERS, :2], axis=2).argmin(axis=1)
    planted = {REBOUNDER: nearest, OFFENSIVE_REBOUND: nearest < 5}
    targets = targets_of(graphs, shots).assign(**planted, drive=shots["shot_distance_ft"] < 9)
    settings = ModelSettings(width=8, epochs=5, batch_size=64, learning_rate=0.02)
    network = train_network(graphs[~unseen], settings, targets=targets[~unseen]).network

    said, truth = chances(network, graphs[unseen]), targets[unseen]
    assert auc(truth[OFFENSIVE_REBOUND], said[OFFENSIVE_REBOUND]) > 0.9
    assert auc(truth[FOULED_MISS], said[FOULED_MISS]) > 0.55
    [actions] = evaluate(network, graphs[unseen], lambda output: [output.heads.actions])
    assert auc(truth["drive"], actions[:, 2]) > 0.9
    seen = chances(network, graphs[~unseen])[FOULED_MISS]
    assert seen.mean() == pytest.approx(targets.loc[~unseen, FOULED_MISS].mean(), abs=0.003)


def test_the_flight_teaches_with_less_noise_and_no_bias_by_distance():
    shots = known_shots(games=20)
    graphs, near = graphs_of(shots), shots["shot_distance_ft"] < 6
    targets = targets_of(graphs, shots)
    targets.loc[::2, "off_line_ft"] = np.nan
    made, taught = targets[MAKE], taught_by_flights(FlatShots.of(graphs), targets)[MAKE]
    assert_array_equal(taught[::2], made[::2])
    assert_array_equal(taught.isna(), made.isna())
    assert taught[1::2].var() < 0.6 * made[1::2].var()
    assert_allclose(taught.groupby(near).mean(), made.groupby(near).mean(), atol=0.005)
