"""What a shot model must show before it is trusted, and before it replaces the champion."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nba_shots_dag.model.calibration import (
    auc,
    brier,
    ece,
    perfect_ece_range,
    squared_errors,
)
from nba_shots_dag.model.comparison import brier_gain, of_model
from nba_shots_dag.model.targets import MAKE

CHECKS = {
    "beats_constant": "It beats the league's average make rate, with a 95% interval above zero.",
    "calibrated": "Its ECE is no more than chance gives a perfect model, or is under 0.01.",
    "tails_calibrated": "Its worst and best tenth of shots go in as often as it says.",
    "no_sign_of_leak": "Its Brier score is not suspiciously good.",
    "heads_sound": "Its foul and rebound chances are right on average, and not suspiciously sharp.",
}
TAIL_SHARE = 0.1
# On a whole season chance explains almost nothing, and a gap of no use to anyone would fail.
NEGLIGIBLE_ECE = 0.01
NEGLIGIBLE_TAIL_GAP = 0.02
# The share of the base rate's Brier score that an honest model may remove. Ours removes 8% in the
# NBA, and SkillCorner's 14% in Liga ACB (.207 against .240).
LEAK_SKILL = 0.15
# Honest heads tell their outcomes apart with an AUC of .7 to .85.
LEAK_AUC = 0.92
_Z_95, _Z_99, _Z_999 = 1.96, 2.576, 3.291


@dataclass(frozen=True)
class Check:
    """One of `CHECKS`, with a sentence that stands alone and gives the figures."""

    name: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Verdict:
    """Whether a challenger becomes the champion, and a sentence that says why."""

    takes_over: bool
    reason: str


def calibration_checks(predictions: pd.DataFrame, *, simulated: bool) -> list[Check]:
    """Check the recommended model on held-out predictions that also hold `made`."""
    model = of_model(predictions)
    return [
        _beats_constant(model, of_model(predictions, "constant")),
        _calibrated(model),
        _tails_calibrated(model),
        _no_sign_of_leak(model, simulated),
    ]


def head_checks(chances: pd.DataFrame, *, simulated: bool) -> list[Check]:
    """Check the further heads, if there are any, on held-out chances with what `happened`."""
    passed, sentences = True, []
    for head, rows in of_model(chances[chances["head"] != MAKE]).groupby("head", sort=False):
        p, happened = rows["p"], rows["happened"]
        by_chance = _Z_999 * np.sqrt((p * (1 - p)).sum()) / len(p)
        sharpness = auc(happened, p)
        passed &= bool(abs(happened.mean() - p.mean()) <= max(by_chance, NEGLIGIBLE_ECE))
        passed &= simulated or sharpness < LEAK_AUC
        sentences.append(
            f"{str(head).replace('_', ' ').capitalize()}: it says {p.mean():.1%}, and it was "
            f"{happened.mean():.1%} (AUC {sharpness:.2f})."
        )
    return [Check("heads_sound", passed, " ".join(sentences))] if sentences else []


def judge_challenger(
    challenger: pd.DataFrame, champion: pd.DataFrame, checks: list[Check], adds_heads: bool = False
) -> Verdict:
    """A challenger takes over if it passed its `checks` and is no worse than the champion.

    Both tables are held-out predictions of the same shots, and the challenger's also hold `made`.
    One that `adds_heads` need only be not clearly worse: chance alone should not keep free throws
    and rebounds out of a home.
    """
    failed = [check.detail for check in checks if not check.passed]
    if failed:
        return Verdict(False, "The new model failed its checks. " + " ".join(failed))
    gain, _, at_best = brier_gain(of_model(challenger), of_model(champion))
    if np.isnan(gain):
        return Verdict(False, "The two models share no shot, so the new one cannot be judged.")
    # Stored probabilities are rounded, and the same model trained again must count as no worse.
    no_worse = gain > -1e-8
    by_its_heads = adds_heads and not no_worse and at_best > 0
    return Verdict(
        no_worse or by_its_heads,
        f"The new model passed its checks, and its Brier score is {abs(gain):.5f} "
        f"{'better' if no_worse else 'worse'} than the champion's on the same held-out shots."
        + " That is within chance, and it adds fouls or rebounds."
        * by_its_heads,
    )


def tails(model: pd.DataFrame, share: float = TAIL_SHARE) -> dict[str, pd.DataFrame]:
    """The `share` of shots that a model rates worst, and as many that it rates best."""
    ordered = model.sort_values("p_make", kind="stable")
    count = max(round(len(model) * share), 1)
    return {"worst": ordered.head(count), "best": ordered.tail(count)}


def _beats_constant(model: pd.DataFrame, constant: pd.DataFrame) -> Check:
    gain = brier_gain(model, constant)
    passed = gain.lower > 0
    return Check(
        "beats_constant",
        passed,
        f"It {'beats' if passed else 'does not clearly beat'} guessing the average for every shot: "
        f"its Brier score leads by {gain.mean:.4f} (95% interval {gain.lower:.4f} to "
        f"{gain.upper:.4f}).",
    )


def _calibrated(model: pd.DataFrame) -> Check:
    error = ece(model["made"], model["p_make"])
    _, by_chance = perfect_ece_range(model["p_make"])
    return Check(
        "calibrated",
        error <= max(by_chance, NEGLIGIBLE_ECE),
        f"It is off by {100 * error:.1f} percentage points on average (ECE), where "
        f"chance would put a perfect model off by up to {100 * by_chance:.1f}.",
    )


def _tails_calibrated(model: pd.DataFrame) -> Check:
    passed, sentences = True, []
    for name, shots in tails(model).items():
        p, made = shots["p_make"].to_numpy(dtype=float), float(shots["made"].mean())
        by_chance = _Z_99 * np.sqrt((p * (1 - p)).sum()) / len(p)
        passed &= bool(abs(made - p.mean()) <= max(by_chance, NEGLIGIBLE_TAIL_GAP))
        sentences.append(
            f"It rates its {name} tenth of shots at {p.mean():.1%}; {made:.1%} went in."
        )
    return Check("tails_calibrated", passed, " ".join(sentences))


def _no_sign_of_leak(model: pd.DataFrame, simulated: bool) -> Check:
    made = model["made"].astype(float)
    base_errors = squared_errors(made, made.mean())
    gains = base_errors - squared_errors(made, model["p_make"])
    # By shot: a few games resampled would leave so much to chance that a leak passed.
    at_least = gains.mean() - _Z_95 * gains.std() / np.sqrt(len(gains))
    return Check(
        "no_sign_of_leak",
        simulated or bool(at_least <= LEAK_SKILL * base_errors.mean()),
        f"Its Brier score is {brier(made, model['p_make']):.4f}"
        f"{' on simulated games' if simulated else ''}, and that of the make rate alone is "
        f"{base_errors.mean():.4f}; on real games a score clearly more than {LEAK_SKILL:.0%} lower "
        "suggests that the outcome leaked in.",
    )
