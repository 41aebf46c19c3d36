"""Starting from another home's model: it helps, and no game meets a model that learned from it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from pandas.testing import assert_frame_equal

from nba_shots_dag.graphs.shot_graphs import LISTED_POSITION
from nba_shots_dag.graphs.tensors import GraphTensors
from nba_shots_dag.model.comparison import SHOT_KEY
from nba_shots_dag.model.cross_fit import cross_fit
from nba_shots_dag.model.folds import fold_of, folds_of
from nba_shots_dag.model.networks.network import ShotNetwork
from nba_shots_dag.model.settings import ModelSettings
from nba_shots_dag.model.shot_model import ShotModel
from nba_shots_dag.model.training.adapting import Start
from nba_shots_dag.shots.windows import PLAYERS
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots

SMALL = ModelSettings(losses=("brier",), width=8, epochs=3, learning_rate=0.03)
SHOTS = known_shots(games=24, per_game=60)
# A wave in the distance, which takes many shots to learn.
SHOTS["truth"] = 0.5 + 0.35 * np.cos(SHOTS["shot_distance_ft"] / 5)
SHOTS["made"] = np.random.default_rng(1).random(len(SHOTS)) < SHOTS["truth"]
GRAPHS = graphs_of(SHOTS, offsets_s=(0.4, 0.0))
THEIRS, OURS = GRAPHS[:1200], GRAPHS[1140:]  # They share one game.
SHARED = OURS.shots["game_id"][0]


@pytest.fixture(scope="module")
def theirs():
    return cross_fit(THEIRS, SMALL).model


@pytest.fixture(scope="module")
def adapted(theirs):
    return cross_fit(OURS, replace(SMALL, width=16), start=theirs)


def errors(predictions):
    scored = predictions.merge(SHOTS[[*SHOT_KEY, "truth"]])
    return ((scored["p_make"] - scored["truth"]) ** 2).groupby(scored["model"]).mean()


def test_the_networks_the_trees_and_their_blend_all_gain(adapted):
    gain = errors(adapted.predictions) / errors(cross_fit(OURS, SMALL).predictions)
    assert (gain[["gnn_brier", "boosting", "shot_log", "shot_quality"]] < 0.7).all(), gain


def test_it_learns_the_new_leagues_make_rate(theirs):
    worse = OURS.shots["made"] & (np.random.default_rng(0).random(len(OURS)) < 0.5)
    ours = replace(OURS, shots=OURS.shots.assign(made=worse))
    before, after = (
        rows.groupby("model")["p_make"].mean()["shot_quality"] - worse.mean()
        for rows in (theirs.predict(ours), cross_fit(ours, SMALL, start=theirs).predictions)
    )
    assert abs(after) < before / 4


def test_what_the_other_home_learned_from_a_fold_never_scores_that_fold(theirs, adapted):
    fold = fold_of(SHARED)
    own = folds_of(THEIRS.shots["game_id"]) == fold
    flipped = replace(THEIRS, shots=THEIRS.shots.assign(made=THEIRS.shots["made"] ^ own))
    again = cross_fit(OURS, SMALL, start=cross_fit(flipped, SMALL).model)
    later = THEIRS[::20]  # Their games may come to this home too.
    for one, other in (
        (again.predictions, adapted.predictions),
        (again.model.predict(later), adapted.model.predict(later)),
    ):
        held_out = one["fold"] == fold
        assert one["fold"].tolist() == one["game_id"].map(fold_of).tolist()
        assert_frame_equal(one[held_out], other[held_out], check_exact=True)
        assert (one["p_make"] != other["p_make"]).any()


def test_a_stored_model_holds_all_that_it_started_from(adapted, tmp_path):
    adapted.model.save(tmp_path)
    loaded = ShotModel.load(tmp_path)
    assert_frame_equal(loaded.predict(OURS), adapted.predictions, atol=1e-6)
    assert loaded.seen_games == set(pd.unique(SHOTS["game_id"]))


def test_a_network_of_format_1_hands_down_its_view_of_a_player_of_average_position():
    settings, nodes = SMALL.sized_for(1), GRAPHS.nodes[:9].copy()
    nodes[:, :, :PLAYERS, LISTED_POSITION] = 1 / 3
    old, heir = (ShotNetwork(settings, GRAPHS.offsets_s, heads) for heads in (False, True))
    inherited = Start(old, has_learned_heads=False, pace=0.1).hand_down(heir)
    assert inherited == {name for name in heir.weights() if not name.startswith("heads.")}
    batch = GraphTensors.of(GRAPHS[:9].with_nodes(nodes))
    torch.testing.assert_close(heir.run(*batch).logit, old.run(*batch).logit)
