"""A season's 3-point report, for a general manager."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.reports import shooter_figures as figures
from nba_shots_dag.reports.page import write_page
from nba_shots_dag.reports.shooter_pages import TRENDS_PAGE, fit_name, heading, percentile, words
from nba_shots_dag.shooters import checks
from nba_shots_dag.shooters.design import Scaling
from nba_shots_dag.shooters.metrics import CONTROLS, METRICS
from nba_shots_dag.shooters.quantiles import MEDIAN, MODELS
from nba_shots_dag.shooters.rating import RATING, left_out, predictors
from nba_shots_dag.shooters.settings import ShooterSettings

TOP_SHARE = 0.05
NOTICEABLE_CORRELATION = 0.1


@dataclass(frozen=True)
class SeasonReport:
    """What the page is made from: a season's rows of the warehouse's tables, and the traces."""

    season: str
    settings: ShooterSettings
    players: pd.DataFrame
    excluded: pd.DataFrame
    coefficients: pd.DataFrame
    traces: pd.DataFrame
    predictions: pd.DataFrame
    scores: pd.DataFrame

    def effects(self, tau: float | None) -> pd.DataFrame:
        """One fit's coefficients by term; with None, the lasso's."""
        taus = self.coefficients.tau
        return self.coefficients[taus.isna() if tau is None else taus == tau].set_index("term")

    def contributions(self, tau: float | None) -> pd.DataFrame:
        """What each term adds to each player's fitted value, players by terms."""
        players = self.players.set_index("player_id")
        frame = predictors(players)
        values = Scaling.of(frame, players[RATING]).predictors(frame)
        standardised = pd.DataFrame(values, frame.index, frame.columns).assign(intercept=1.0)
        means = self.effects(tau)["mean"]
        return standardised[means.index] * means


def write_shooter_report(path: Path, report: SeasonReport, *, simulated: bool) -> None:
    """Write the page."""
    context = {
        "report": report,
        "trends_page": TRENDS_PAGE,
        "percentile": percentile,
        "left_out": [words(name) for name in left_out(report.players)],
        "faults": [
            *checks.r_hat_faults(report.coefficients, report.settings),
            *checks.ess_faults(report.coefficients, report.settings),
            *checks.share_faults(report.scores),
            *checks.pinball_faults(report.scores),
        ],
        **_effects(report),
        **_best_shooters(report),
        **_held_out(report),
        **_diagnostics(report),
    }
    write_page(path, "shooters.html", context, simulated=simulated)


def _effects(report: SeasonReport) -> dict[str, Any]:
    top = report.effects(report.settings.quantiles[-1])
    top = top[top.index.isin(METRICS)].sort_values("mean", key=abs, ascending=False)
    lasso = report.effects(None).loc[top.index]
    metrics = report.players[top.index]
    metrics_table = pd.DataFrame(
        {
            "metric": top.index.map(heading),
            "meaning": top.index.map(METRICS),
            "average": metrics.mean(),
            "step": metrics.std(),
            "correlation": metrics.corrwith(report.players[RATING]),
        }
    )
    return {
        "process_figure": figures.effects_by_percentile(report.coefficients),
        "lasso_figure": figures.top_against_lasso(top, lasso),
        "clear_on_average": _clear(lasso),
        "reversals": reversals(report),
        "clear_at_top": _clear(top),
        "metrics": metrics_table.sort_values("correlation", key=abs, ascending=False),
        "controls": [words(name) for name in CONTROLS if name not in left_out(report.players)],
    }


def _clear(effects: pd.DataFrame) -> list[str]:
    """The effects whose interval leaves out zero, in words, the largest first."""
    clear = effects["mean"][effects.lower * effects.upper > 0].sort_values(key=abs, ascending=False)
    return [f"{words(term)} ({mean:+.1f})" for term, mean in clear.items()]


def reversals(report: SeasonReport) -> list[dict[str, Any]]:
    """Metrics whose clear effect goes against their plain correlation, and what accounts for it.

    A plain correlation is the metric's own effect, plus each other's as far as they go together.
    """
    effects = report.effects(None).filter(items=[*METRICS, *CONTROLS], axis=0)
    together = report.players[[*effects.index, RATING]].corr()
    found = []
    for term, effect in effects[effects.index.isin(METRICS)].iterrows():
        correlation = together.at[term, RATING]
        is_opposed = correlation * effect.lower < 0 and correlation * effect.upper < 0
        if is_opposed and abs(correlation) >= NOTICEABLE_CORRELATION:
            borrowed = together[term] * effects["mean"] * correlation
            is_companion = together[term].abs() >= NOTICEABLE_CORRELATION
            companions = [
                f"{'higher' if together.at[term, other] > 0 else 'lower'} {words(other)}"
                for other in borrowed[is_companion & (borrowed > 0)].nlargest(2).index
            ]
            facts = {"correlation": correlation, "effect": effect["mean"], "companions": companions}
            found.append({"metric": words(str(term)), **facts})
    return found


def _best_shooters(report: SeasonReport) -> dict[str, Any]:
    """The paper's Table 2, and the same comparison among all players and the worst."""
    tau = report.settings.quantiles[-1]
    players = report.players.set_index("player_id").assign(
        fitted_top=report.contributions(tau).sum(axis=1),
        fitted_lasso=report.contributions(None).sum(axis=1),
        held_out_top=_quantiles(report)[tau],
    )
    errors = players[["fitted_top", "fitted_lasso"]].sub(players[RATING], axis=0).abs()
    players["top_is_closer"] = errors.fitted_top < errors.fitted_lasso
    best = players.nlargest(math.ceil(TOP_SHARE * len(players)), RATING)
    return {
        "best": best,
        "closer_among_all": players.top_is_closer.mean(),
    }


def _quantiles(report: SeasonReport) -> pd.DataFrame:
    held_out = report.predictions[report.predictions.model == "balqr"]
    return held_out.pivot(index="player_id", columns="tau", values="predicted")


def _held_out(report: SeasonReport) -> dict[str, Any]:
    quantiles, rating = _quantiles(report), report.players.set_index("player_id")[RATING]
    errors = report.scores[report.scores.tau == MEDIAN].set_index("model").pinball_loss * 2
    return {
        "held_out_figure": figures.held_out(quantiles, quantiles[MEDIAN], rating),
        "typical_miss": errors["balqr"],
        "typical_miss_of_league": errors["league"],
        "pinball": score_table(report.scores, "pinball_loss", ".3f"),
        "shares": score_table(report.scores, "share_below", ".1%"),
    }


def score_table(scores: pd.DataFrame, score: str, spec: str) -> tuple[pd.DataFrame, dict[str, str]]:
    """Rows and columns for the page's `table`: a row per model, a column per τ."""
    wide = scores.pivot_table(score, index="model", columns="tau")
    wide = wide.loc[[model for model in MODELS if model in wide.index]]
    fields = {tau: f"tau{place}" for place, tau in enumerate(wide.columns)}
    columns = {percentile(tau): f"{{{field}:{spec}}}" for tau, field in fields.items()}
    rows = wide.rename(columns=fields).assign(name=wide.index.map(MODELS))
    return rows, {"Model": "{name}", **columns}


def _diagnostics(report: SeasonReport) -> dict[str, Any]:
    coefficients = report.coefficients
    fits = (
        coefficients.assign(widening=coefficients.corrected_sd / coefficients.sd)
        .groupby("tau", dropna=False, as_index=False)
        .agg(r_hat=("r_hat", "max"), ess=("ess", "min"), widening=("widening", "median"))
    )
    return {
        "fits": fits.assign(fit=fits.tau.map(fit_name)),
        "trace_figure": figures.chains(report.traces),
    }
