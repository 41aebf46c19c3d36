import numpy as np
import pytest

from nba_shots_dag.model.checks import (
    CHECKS,
    calibration_checks,
    head_checks,
    judge_challenger,
)
from nba_shots_dag_tests.model.known_shots import known_shots, predictions_of

SHOTS = known_shots()
TRUTH = SHOTS["truth"]
BLURRED = TRUTH + np.random.default_rng(0).normal(0, 0.04, len(SHOTS))


def checks_of(p_make, shots=SHOTS, simulated=False):
    return calibration_checks(predictions_of(shots, shot_quality=p_make), simulated=simulated)


def checks_of_a_head(p):
    chances = SHOTS.assign(head="and_one", model="shot_quality", p=p, happened=SHOTS["made"])
    return head_checks(chances, simulated=False)


def failed(checks):
    return {check.name for check in checks if not check.passed}


def test_the_true_probabilities_pass_every_check():
    checks = checks_of(TRUTH) + checks_of_a_head(TRUTH)
    assert {check.name for check in checks if check.passed} == set(CHECKS)


@pytest.mark.parametrize("p", [TRUTH - 0.05, TRUTH + 0.4 * (SHOTS["made"] - TRUTH)])
def test_a_head_that_is_off_or_reads_its_outcome_fails(p):
    assert failed(checks_of_a_head(p)) == {"heads_sound"}


@pytest.mark.parametrize(
    ("p_make", "check"),
    [
        (TRUTH + 0.05, "calibrated"),
        (TRUTH.mean(), "beats_constant"),
        (TRUTH + 0.1 * (TRUTH.quantile(0.9) < TRUTH), "tails_calibrated"),
        (TRUTH + 0.1 * (SHOTS["made"] - TRUTH), "no_sign_of_leak"),
    ],
)
def test_each_fault_fails_its_check(p_make, check):
    assert check in failed(checks_of(p_make))


@pytest.mark.parametrize("games", [8, 200])
def test_a_model_as_sharp_as_skillcorners_is_no_leak_and_one_twice_as_sharp_is(games):
    shots, rng = known_shots(games), np.random.default_rng(0)
    for spread, is_leak in ((0.18, False), (0.26, True)):  # Brier .207 and .172, against .240
        p = 0.4 + spread * rng.choice([-1, 1], len(shots))
        checks = checks_of(p, shots.assign(made=rng.random(len(shots)) < p))
        assert ("no_sign_of_leak" in failed(checks)) == is_leak


def test_a_leak_is_found_in_a_league_of_any_make_rate_and_a_low_rate_is_none():
    made = np.random.default_rng(0).random(len(SHOTS)) < 0.25
    shots = SHOTS.assign(made=made)
    assert "no_sign_of_leak" not in failed(checks_of(0.25, shots))
    assert "no_sign_of_leak" in failed(checks_of(0.25 + 0.1 * (made - 0.25), shots))


def test_simulated_shots_may_be_easier_to_predict_than_real_ones():
    assert "no_sign_of_leak" not in failed(checks_of(SHOTS["made"] * 0.5 + 0.25, simulated=True))


def test_one_game_cannot_show_that_a_model_beats_the_constant():
    game = known_shots(games=1)
    assert "beats_constant" in failed(checks_of(game["truth"], game))


@pytest.mark.parametrize(
    ("challenger", "champion", "takes_over"),
    [(TRUTH, BLURRED, True), (TRUTH, TRUTH.astype("float32"), True), (BLURRED, TRUTH, False)],
)
def test_a_challenger_must_be_no_worse(challenger, champion, takes_over):
    tables = [predictions_of(SHOTS, shot_quality=p) for p in (challenger, champion)]
    assert judge_challenger(*tables, checks=[]).takes_over == takes_over


@pytest.mark.parametrize(("blur", "takes_over"), [(0.25, True), (3, False)])
def test_a_challenger_that_adds_heads_need_only_be_not_clearly_worse(blur, takes_over):
    worse = (TRUTH + blur * (BLURRED - TRUTH)).clip(0, 1)
    tables = [predictions_of(SHOTS, shot_quality=p) for p in (worse, TRUTH)]
    assert not judge_challenger(*tables, checks=[]).takes_over
    assert judge_challenger(*tables, checks=[], adds_heads=True).takes_over == takes_over


def test_a_better_challenger_that_failed_a_check_is_rejected():
    tables = [predictions_of(SHOTS, shot_quality=TRUTH + shift) for shift in (0.05, 0.2)]
    verdict = judge_challenger(*tables, checks_of(TRUTH + 0.05))
    assert not verdict.takes_over
    assert "ECE" in verdict.reason


def test_easy_new_games_do_not_help_a_challenger():
    old = SHOTS.index < 3000
    challenger = predictions_of(SHOTS, shot_quality=np.where(old, TRUTH + 0.1, SHOTS["made"]))
    assert not judge_challenger(challenger, predictions_of(SHOTS[old]), checks=[]).takes_over
