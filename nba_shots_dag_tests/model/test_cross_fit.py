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
from nba_shots_dag.model.comparison import SHOT_KEY, brier_gain, of_model, with_outcomes
from nba_shots_dag.model.cross_fit import cross_fit
from nba_shots_dag.model.folds import fold_of, folds_of
from nba_shots_dag.model.networks.inference import make_probability
from nba_shots_dag.model.networks.keys import NetworkKey
from nba_shots_dag.model.settings import PRESETS, ModelSettings
from nba_shots_dag.model.shot_model import ShotModel
from nba_shots_dag.model.targets import FOULED_MISS, HEADS, MAKE, makes_only
from nba_shots_dag.model.training import train_network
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
TINY = ModelSettings(width=8, epochs=1)
SHOTS = known_shots(games=8, per_game=30)
GRAPHS = graphs_of(SHOTS)
TARGETS = targets_of(GRAPHS, SHOTS)
HEIGHT_IN = {shooter: 70 + shooter % 10 * 3 for shooter in SHOTS["shooter_id"]}


def relabelled(graphs, **columns):
    return replace(graphs, shots=graphs.shots.assign(**columns))


@pytest.fixture(scope="module")
def fit():
    return cross_fit(GRAPHS, TINY, targets=TARGETS, height_in=HEIGHT_IN)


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


def test_a_game_of_a_fold_that_held_no_games_is_new_even_if_it_is_called_seen(fit):
    fold = fold_of(GRAPHS.shots["game_id"][0])
    model = replace(
        fit.model, baselines={f: b for f, b in fit.model.baselines.items() if f != fold}
    )
    new = model.predict(GRAPHS[:5])
    assert new["p_make"].notna().all()
    assert new["fold"].isna().all()


def test_a_model_builds_each_network_once(fit, monkeypatch):
    first = fit.model.predict(GRAPHS)
    monkeypatch.setattr("nba_shots_dag.model.shot_model.ShotNetwork", None)
    assert_frame_equal(fit.model.predict(GRAPHS), first)


def test_a_killed_training_goes_on_from_its_finished_fits_to_the_same_result(fit, tmp_path):
    ran = []

    def killed_after_five(work, fits):
        for each in fits:
            ran.append(each)
            yield work(each)
            if len(ran) == 5:
                raise KeyboardInterrupt

    lessons = {"targets": TARGETS, "height_in": HEIGHT_IN, "checkpoints": tmp_path}
    with pytest.raises(KeyboardInterrupt):
        cross_fit(GRAPHS, TINY, "cpu", killed_after_five, **lessons)
    cut_short = max(tmp_path.iterdir())
    cut_short.write_bytes(cut_short.read_bytes()[:-1])
    again = cross_fit(GRAPHS, TINY, "cpu", killed_after_five, **lessons)
    assert len(ran) - 1 == len(set(ran)) == len(fit.model.weights) + len(fit.model.baselines)
    assert_frame_equal(again.chances, fit.chances, check_exact=True)
    assert_frame_equal(again.curves, fit.curves, check_exact=True)
    np.testing.assert_equal(again.model.weights, fit.model.weights)


def test_a_heave_from_the_other_half_is_not_rated_like_a_three(fit):
    nodes = GRAPHS.nodes[:5].copy()
    nodes[..., 0] += 60
    heaves = of_model(fit.model.predict(GRAPHS[:5].with_nodes(nodes)))
    assert heaves["p_make"].max() < 0.05


def test_graphs_of_other_frames_are_refused(fit):
    with pytest.raises(NbaShotsError, match="graphs differ"):
        fit.model.predict(graphs_of(SHOTS, offsets_s=(2.0, 0.4, 0.0)))


def test_a_model_of_log_loss_and_makes_alone_has_networks_for_embeddings_and_no_heads():
    fit = cross_fit(GRAPHS, replace(TINY, losses=("log_loss",), members=2))
    model, given = fit.model, shot_chances(fit.chances).filter(like="p_").dropna(axis=1, how="all")
    assert list(given) == ["p_make"]
    assert len({model.built(key).head.bias.item() for key in model.weights}) == len(model.weights)
    fold, own = fit.chances["fold"][0], GRAPHS[:30]
    members = [model.held_out_network(fold), model.built(NetworkKey(fold, "log_loss", 1))]
    mean = np.mean([make_probability(member, own) for member in members], axis=0)
    assert of_model(fit.predictions, "gnn_log_loss")["p_make"][:30].tolist() == pytest.approx(mean)


def test_one_game_is_too_few():
    with pytest.raises(TooFewGamesError, match="Add games"):
        cross_fit(GRAPHS[:30], TINY)


def test_a_handful_of_games_gives_a_warning_and_modest_odds(small_league):
    fit = cross_fit(league_graphs(small_league), PRESETS["standard"])
    assert "only" in fit.warnings[0]
    assert of_model(fit.predictions)["p_make"].between(0.1, 0.9).all()


def test_the_network_approaches_the_simulators_probabilities(learnable_league):
    graphs = league_graphs(learnable_league)
    truth = graphs.shots[SHOT_KEY].merge(learnable_league.truth)["p_situation"]
    unseen = folds_of(graphs.shots["game_id"]) == 0
    network = train_network(graphs[~unseen], PRESETS["standard"]).network
    error = np.mean((make_probability(network, graphs[unseen]) - truth[unseen]) ** 2)
    assert error < 0.2 * np.mean((graphs.shots["made"][~unseen].mean() - truth[unseen]) ** 2)


def test_with_shuffled_labels_no_model_beats_the_constant():
    graphs = graphs_of(known_shots(games=20, per_game=50), offsets_s=(0.4, 0.0))
    shuffled = relabelled(graphs, made=np.random.default_rng(0).permutation(graphs.shots["made"]))
    fit = cross_fit(shuffled, replace(TINY, epochs=4, learning_rate=0.03))
    scored = with_outcomes(fit.predictions, shuffled.shots)
    for model in MODELS:
        assert brier_gain(of_model(scored, model), of_model(scored, "constant")).lower <= 0


def test_ten_times_the_shots_take_under_four_times_the_steps():
    few, many = (ModelSettings().sized_for(shots) for shots in (10_000, 100_000))
    assert 10 * many.epochs * many.layers * many.members < 4 * few.epochs * few.layers * few.members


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
