"""What a season's fits must show. Each function gives a sentence for every shortfall."""

import pandas as pd

from nba_shots_dag.shooters.settings import ShooterSettings

SHARE_TOLERANCE = 0.03


def fit_label(tau: float | None) -> str:
    """A fit's name in messages."""
    return "the lasso" if pd.isna(tau) else f"τ = {tau:g}"


def r_hat_faults(coefficients: pd.DataFrame, settings: ShooterSettings) -> list[str]:
    """Fits whose chains disagree."""
    worst = coefficients.sort_values("r_hat", ascending=False, na_position="first")
    return [
        f"The chains of {fit_label(row.tau)} disagree: {row.term} has an R-hat of {row.r_hat:.3f},"
        f" above {settings.max_r_hat:g}."
        for row in worst.drop_duplicates("tau").itertuples()
        if not row.r_hat <= settings.max_r_hat
    ]


def ess_faults(coefficients: pd.DataFrame, settings: ShooterSettings) -> list[str]:
    """Fits with too few effective draws."""
    worst = coefficients.sort_values("ess", na_position="first")
    return [
        f"The chains of {fit_label(row.tau)} are too short: {row.term} has an effective sample"
        f" size of {row.ess:,.0f}, under {settings.target_ess:,}."
        for row in worst.drop_duplicates("tau").itertuples()
        if not row.ess >= settings.target_ess
    ]


def share_faults(scores: pd.DataFrame) -> list[str]:
    """Predicted quantiles that don't hold the share of unseen players that they claim."""
    return [
        f"At {fit_label(row.tau)}, {row.share_below:.1%} of unseen players fall below the"
        " predicted quantile."
        for row in scores[scores.model == "balqr"].itertuples()
        if abs(row.share_below - row.tau) > SHARE_TOLERANCE
    ]


def pinball_faults(scores: pd.DataFrame) -> list[str]:
    """Quantiles at which the penalty does not help."""
    loss = scores.pivot(index="tau", columns="model", values="pinball_loss")
    return [
        f"At {fit_label(row.Index)}, the pinball loss of {row.balqr:.3f} does not beat unpenalised"
        f" regression's {row.unpenalised:.3f}."
        for row in loss.itertuples()
        if row.balqr >= row.unpenalised
    ]
