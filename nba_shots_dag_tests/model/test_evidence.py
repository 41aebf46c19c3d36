import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from nba_shots_dag.graphs.shot_graphs import LISTED_POSITION
from nba_shots_dag.model.explaining.contest import HeldOutSpace
from nba_shots_dag.model.targets import ACTIONS
from nba_shots_dag.model.trust_players import player_identification
from nba_shots_dag.model.trust_plays import nearest_in_other_games, neighbour_agreement
from nba_shots_dag.ratings.shot_locations import location_weights
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots

SHOTS = known_shots(games=10, teams=2)
GRAPHS = graphs_of(SHOTS)
EVERY_SHOT = np.ones(len(SHOTS), dtype=bool)
NOISE = np.random.default_rng(0).normal(size=(len(SHOTS), 10))


def one_hot(labels):
    return pd.get_dummies(labels).to_numpy(dtype=float)


def agreement(vectors, unseen=EVERY_SHOT, shots=SHOTS):
    results = neighbour_agreement([HeldOutSpace(vectors, unseen)], GRAPHS, shots)
    return {label: table.set_index("method") for label, table in results.items()}


@given(st.integers(0, 1000))
def test_neighbours_are_the_nearest_candidates_outside_the_game(seed):
    rng = np.random.default_rng(seed)
    vectors, games = 100 + rng.normal(size=(60, 4)), np.arange(60) % 5
    candidates = rng.permutation(60)[:40]
    distances = cdist(vectors, vectors[candidates])
    distances[games[:, None] == games[candidates]] = np.inf
    expected = candidates[distances.argsort(axis=1)[:, :10]]
    found = nearest_in_other_games(vectors, games, np.arange(60), candidates)
    assert (np.sort(found) == np.sort(expected)).all()


def test_an_embedding_that_knows_the_action_leads_and_noise_does_not():
    knowing = agreement(one_hot(SHOTS["action_type"]), shots=SHOTS.sample(frac=1, random_state=0))
    assert knowing["action_type"].loc["embedding", "mean"] == 1
    assert (knowing["action_type"]["lead_lower"].dropna() > 0).all()
    assert agreement(NOISE)["action_type"].loc["shot location", "lead_upper"] < 0


def test_knowing_the_outcome_does_not_help_with_assists():
    assisted = agreement(one_hot(SHOTS["made"]) + NOISE[:, :2] / 100)["assisted"]
    assert assisted.loc["embedding", "trials"] == SHOTS["made"].sum()
    assert assisted.loc["embedding", "mean"] == pytest.approx(0.5, abs=0.03)


def test_only_unseen_shots_ask_and_unknown_labels_give_no_rows():
    results = agreement(NOISE, SHOTS.index < 300, SHOTS.assign(assisted=pd.NA))
    assert results["action_type"]["trials"].tolist() == [300] * 3
    assert results["assisted"].empty


def test_players_are_found_across_networks_that_share_no_axes():
    vectors = one_hot(SHOTS["shooter_id"]) + NOISE
    spaces = [
        HeldOutSpace(np.roll(vectors, fold, axis=1), SHOTS.index // 300 == fold)
        for fold in range(5)
    ]
    found = player_identification(spaces, GRAPHS).set_index("method")["mean"]
    assert found["embedding"] == 1
    assert found["NMF"] < 0.3
    assert found["listed position"] == pytest.approx(3 / 10)


def test_shots_that_the_network_trained_on_do_not_ask():
    unseen = SHOTS.index >= 750
    misleading = np.roll(one_hot(SHOTS["shooter_id"]), 1, axis=1)
    vectors = np.where(unseen[:, None], misleading, 100 * one_hot(SHOTS["shooter_id"]))
    found = player_identification([HeldOutSpace(vectors, unseen)], GRAPHS)
    assert found["mean"].iloc[0] < 0.5


def test_too_few_regular_shooters_give_no_rows():
    assert player_identification([HeldOutSpace(NOISE, EVERY_SHOT)], GRAPHS, 1000).empty


def test_location_weights_follow_where_a_player_shoots_and_not_how_often():
    rng = np.random.default_rng(0)
    spots = {1: (1, 0), 2: (1, 0), 3: (2, 22), 4: (2, -22), 5: (60, 0)}
    shooters = np.repeat(list(spots), [400, 100, 100, 100, 100])
    x_ft, y_ft = (np.array([spots[id_] for id_ in shooters]) + rng.normal(size=(800, 2))).T
    weights = location_weights(pd.DataFrame({"shooter_id": shooters, "x_ft": x_ft, "y_ft": y_ft}))
    assert weights.sum(axis=1).to_numpy() == pytest.approx(1)
    alike = weights.T.corr()
    assert alike.loc[1, 2] > 0.8
    assert alike.loc[3, 4] < 0.1


def test_an_embedding_of_the_roster_is_told_from_one_of_the_actions():
    screened = (SHOTS["event_id"] % 3 == 0).astype(float)
    shots = SHOTS.assign(**dict.fromkeys(ACTIONS, 0.0) | {"ball_screen": screened})
    of_roster = agreement(GRAPHS.nodes[:, -1, 0, LISTED_POSITION] + NOISE[:, :3] / 100, shots=shots)
    of_actions = agreement(one_hot(screened) + NOISE[:, :2] / 100, shots=shots)
    assert of_roster["centres"].loc["embedding", "mean"] == 1
    assert of_actions["centres"].loc["embedding", "mean"] < 0.3
    assert of_actions["lead_up"].loc["embedding", ["trials", "mean"]].tolist() == [
        screened.sum(),
        1,
    ]
    assert of_roster["lead_up"].loc["embedding", "mean"] < 0.4
