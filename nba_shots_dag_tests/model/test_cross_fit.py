import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from pandas.testing import assert_frame_equal

from nba_shots_dag.errors import NbaShotsError, TooFewGamesError
from nba_shots_dag.model.chances import shot_chances
from nba_shots_dag.model.cross_fit import cross_fit
from nba_shots_dag.model.folds import fold_of, folds_of
from nba_shots_dag.model.judging.comparison import SHOT_KEY, brier_gain, of_model, with_outcomes
from nba_shots_dag.model.settings import PRESETS, ModelSettings
from nba_shots_dag.model.shot_model import ShotModel
from nba_shots_dag.model.targets import FOULED_MISS, HEADS, MAKE, makes_only
from nba_shots_dag_tests.graphs.games import league_graphs
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots, targets_of

MODELS = {
    "constant",
    "logistic",
    "shot_log",
    "boosting",
    "gnn_brier",
    "gnn_log_loss",
    "shot_quality",
}
TINY = ModelSettings(width=8, members=2, epochs=1)
SHOTS = known_shots(games=8, per_game=30)
GRAPHS = graphs_of(SHOTS)
TARGETS = targets_of(GRAPHS, SHOTS)
HEIGHT_IN = {shooter: 70 + shooter % 10 * 3 for shooter in SHOTS["shooter_id"]}


def relabelled(graphs, **columns):
    return replace(graphs, shots=graphs.shots.assign(**columns))


@pytest.fixture(scope="module")
def fit():
    return cross_fit(GRAPHS, TINY, targets=TARGETS, height_in=HEIGHT_IN)


@pytest.fixture(scope="module")
def learnable(learnable_league):
    return league_graphs(learnable_league)


def test_folds_are_fixed_by_the_game_id_and_even():
    games = pd.Series([f"00215{number:05d}" for number in range(1, 1001)])
    assert folds_of(games[:6]).tolist() == [3, 1, 4, 2, 2, 0]
    assert np.bincount(folds_of(games)).min() > 170


def test_every_logged_shot_is_scored_once_by_every_model(fit):
    predictions = fit.predictions
    assert predictions["model"].value_counts().to_dict() == dict.fromkeys(
        MODELS, TARGETS[MAKE].count()
    )
    assert predictions["fold"].tolist() == predictions["game_id"].map(fold_of).tolist()
    assert predictions["p_make"].between(0, 1, inclusive="neither").all()


def test_every_attempt_has_each_heads_chance(fit):
    chances = shot_chances(fit.chances)
    assert len(chances) == len(GRAPHS) > TARGETS[MAKE].count()
    assert chances.notna().all(axis=None)
    assert (chances["p_foul"] > chances["p_fouled_miss"]).all()
    assert chances["p_fouled_miss"].mean() == pytest.approx(TARGETS[FOULED_MISS].mean(), abs=0.02)


def test_a_folds_outcomes_flights_and_anyones_identity_do_not_touch_its_chances(fit):
    fold, learned = fit.chances["fold"][0], makes_only(GRAPHS).columns
    own = folds_of(GRAPHS.shots["game_id"]) == fold
    targets = TARGETS.copy()
    targets.loc[own, learned] = TARGETS.loc[own, learned].to_numpy()[::-1]
    changed = relabelled(GRAPHS, made=targets[MAKE] == 1, shooter_id=1, team_id=2, opponent_id=3)
    changed = replace(changed, player_ids=GRAPHS.player_ids + 1)
    height_in = {player + 1: inches for player, inches in HEIGHT_IN.items()}
    again = cross_fit(changed, TINY, targets=targets, height_in=height_in).chances
    held_out = again["fold"] == fold
    assert_frame_equal(again[held_out], fit.chances[held_out], check_exact=True)
    moved = again["p"] != fit.chances["p"]
    assert set(again.loc[moved, "head"]) == {MAKE, *HEADS}


def test_a_stored_model_repeats_its_held_out_predictions(fit, tmp_path):
    fit.model.save(tmp_path)
    assert_frame_equal(ShotModel.load(tmp_path).chances(GRAPHS), fit.chances, atol=1e-6)


def test_a_new_game_has_no_fold(fit):
    new = fit.model.predict(relabelled(GRAPHS[:5], game_id="0029900001"))
    assert new["fold"].isna().all()
    rates = [baselines.make_rate for baselines in fit.model.baselines.values()]
    assert of_model(new, "constant")["p_make"].tolist() == pytest.approx([np.mean(rates)] * 5)


def test_a_heave_from_the_other_half_is_not_rated_like_a_three(fit):
    nodes = GRAPHS.nodes[:5].copy()
    nodes[..., 0] += 60
    heaves = of_model(fit.model.predict(GRAPHS[:5].with_nodes(nodes)))
    assert heaves["p_make"].max() < 0.05


def test_graphs_of_other_frames_are_refused(fit):
    with pytest.raises(NbaShotsError, match="graphs differ"):
        fit.model.predict(graphs_of(SHOTS, offsets_s=(2.0, 0.4, 0.0)))


def test_a_model_of_log_loss_and_makes_alone_has_networks_for_embeddings_and_no_heads():
    model = cross_fit(GRAPHS, replace(TINY, losses=("log_loss",), members=1)).model
    given = shot_chances(model.chances(GRAPHS[:5])).filter(like="p_").dropna(axis=1, how="all")
    assert list(given) == ["p_make"]
    networks = [model.network, *map(model.held_out_network, model.baselines)]
    assert len({network.head.bias.item() for network in networks}) == len(networks)


def test_one_game_is_too_few():
    with pytest.raises(TooFewGamesError, match="Add games"):
        cross_fit(GRAPHS[:30], TINY)


def test_a_handful_of_games_gives_a_warning_and_modest_odds(small_league):
    graphs = league_graphs(small_league)
    fit = cross_fit(graphs, ModelSettings(members=1, losses=("brier",)))
    assert "only" in fit.warnings[0]
    assert of_model(fit.predictions)["p_make"].between(0.1, 0.9).all()


def test_the_network_approaches_the_simulators_probabilities(learnable, learnable_league):
    predictions = cross_fit(learnable, ModelSettings(losses=("brier",))).predictions
    scored = predictions.merge(learnable_league.truth[[*SHOT_KEY, "p_situation"]], on=SHOT_KEY)
    errors = ((scored["p_make"] - scored["p_situation"]) ** 2).groupby(scored["model"]).mean()
    assert errors["gnn_brier"] < 0.2 * errors["constant"]


def test_with_shuffled_labels_no_model_beats_the_constant(learnable):
    some = learnable[:2000]
    shuffled = relabelled(some, made=np.random.default_rng(0).permutation(some.shots["made"]))
    scored = with_outcomes(cross_fit(shuffled, PRESETS["demo"]).predictions, shuffled.shots)
    for model in MODELS:
        assert brier_gain(of_model(scored, model), of_model(scored, "constant")).lower <= 0


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_run_repeats_and_its_model_predicts_on_a_cpu():
    first, second = (cross_fit(GRAPHS, TINY, "cuda") for _ in range(2))
    assert_frame_equal(first.predictions, second.predictions, check_exact=True)
    assert_frame_equal(first.model.predict(GRAPHS), first.predictions, atol=1e-4)


def test_networks_train_without_the_pipelines_libraries():
    absent = ["dagster", "mlflow", "duckdb", "msgspec", "py7zr", "pydantic", "lightgbm"]
    code = f"import sys; sys.modules.update(dict.fromkeys({absent})); "
    code += "import nba_shots_dag.model.training, nba_shots_dag.model.explaining.embeddings"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
