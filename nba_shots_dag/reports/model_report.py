"""The shot model's report: what it says about shots, teams and players, and how far to trust it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model import lost_shots
from nba_shots_dag.model.breakdowns import breakdowns
from nba_shots_dag.model.calibration import brier_parts, score_table
from nba_shots_dag.model.checks import CHECKS, Check
from nba_shots_dag.model.comparison import (
    RECOMMENDED,
    SHOT_KEY,
    comparison_table,
    of_model,
    with_outcomes,
)
from nba_shots_dag.model.embeddings import embed, embedding_tables
from nba_shots_dag.model.evidence import gather_evidence
from nba_shots_dag.model.scoring import player_scoring, team_scoring
from nba_shots_dag.model.shot_model import ShotModel
from nba_shots_dag.model.trust_players import FEWEST_PLAYERS, FEWEST_SHOTS
from nba_shots_dag.reports import maps
from nba_shots_dag.reports.calibration_figures import (
    MODEL_NAMES,
    breakdown_figure,
    reliability_figure,
)
from nba_shots_dag.reports.explanation_figures import feature_figure
from nba_shots_dag.reports.page import write_page
from nba_shots_dag.reports.scoring_figures import (
    player_scoring_figure,
    shot_value_figure,
    team_scoring_figure,
)

PAIRS = (
    (RECOMMENDED, "constant"),
    (RECOMMENDED, "logistic"),
    (RECOMMENDED, "boosting"),
    ("gnn_brier", "boosting"),
    ("gnn_log_loss", "boosting"),
    ("gnn_brier", "gnn_log_loss"),
)
FEWEST_SHOTS_SHOWN = 30

Context = dict[str, Any]


def write_model_report(
    path: Path,
    *,
    model: ShotModel,
    graphs: ShotGraphs,
    predictions: pd.DataFrame,
    shots: pd.DataFrame,
    shooting_fouls: pd.DataFrame,
    players: pd.DataFrame,
    teams: pd.DataFrame,
    warnings: Sequence[str],
    checks: Sequence[Check],
    simulated: bool,
) -> None:
    """Write one self-contained page about `model`, from its held-out `predictions` of `graphs`.

    `shots` holds every logged attempt, found or not. `players` gives `player_id, player_name,
    position`, and `teams` gives `team_id, abbreviation`.
    """
    attempts = shots[shots["game_id"].isin(predictions["game_id"])].reset_index(drop=True)
    predictions = with_outcomes(predictions[[*SHOT_KEY, "model", "p_make"]], attempts)
    scored = attempts.merge(of_model(predictions)[[*SHOT_KEY, "p_make"]], on=SHOT_KEY)
    games = set(attempts["game_id"])
    context = {
        "games": len(games),
        "untrained_games": len(games - set(model.training_games)),
        "attempts": len(attempts),
        "shots": len(scored),
        "warnings": warnings,
        "checks": [(CHECKS[check.name], check) for check in checks],
        **_shot_values(scored),
        **_scoring(attempts, predictions, shooting_fouls, teams),
        **_accuracy(predictions, scored, shots_per_game=len(attempts) / (2 * len(games))),
        **_losses(attempts, predictions),
        **_evidence(model, graphs, attempts),
        **_maps(model, graphs, scored, players, teams),
    }
    failed = [check.detail for check in checks if not check.passed]
    write_page(path, "model.html", context, simulated=simulated, failed_checks=failed)


def _shot_values(scored: pd.DataFrame) -> Context:
    expected, three = scored["p_make"] * scored["points"], scored["points"] == 3
    at_rim = scored["shot_distance_ft"] < 4
    return {
        "worth": {
            "rim": expected[at_rim].mean(),
            "other_twos": expected[~at_rim & ~three].mean(),
            "threes": expected[three].mean(),
        },
        "shot_value_figure": shot_value_figure(scored),
    }


def _scoring(
    attempts: pd.DataFrame, predictions: pd.DataFrame, fouls: pd.DataFrame, teams: pd.DataFrame
) -> Context:
    by_team = _named(team_scoring(attempts, predictions, fouls), teams)
    by_player = player_scoring(attempts, predictions, fouls)
    regulars = by_player[by_player["shots"] >= FEWEST_SHOTS_SHOWN]
    sides = {
        side: rows.sort_values("selection", ascending=side == "defence")
        for side, rows in by_team.groupby("side")
    }
    return {
        "fewest_shots_shown": FEWEST_SHOTS_SHOWN,
        "sides": sides,
        "team_figures": {side: team_scoring_figure(rows, side) for side, rows in sides.items()},
        "players": regulars.sort_values("shots", ascending=False, kind="stable"),
        "player_figure": player_scoring_figure(regulars) if len(regulars) > 1 else None,
    }


def _accuracy(predictions: pd.DataFrame, scored: pd.DataFrame, shots_per_game: float) -> Context:
    models = [model for model in MODEL_NAMES if model in set(predictions["model"].unique())]
    scores = score_table(predictions).set_index("model").loc[models]
    parts = [brier_parts(*of_model(predictions, m)[["made", "p_make"]].T.values) for m in models]
    pairs = [pair for pair in PAIRS if set(pair) <= set(models)]
    comparisons = comparison_table(predictions, pairs, shots_per_game)
    by_band = breakdowns(scored)
    return {
        "scores": scores.join(pd.DataFrame(parts, models)).assign(
            name=scores.index.map(MODEL_NAMES)
        ),
        "comparisons": comparisons.replace(MODEL_NAMES).set_axis(pd.MultiIndex.from_tuples(pairs)),
        "shots_per_game": shots_per_game,
        "tails": by_band["tails"].set_index("band"),
        "reliability_figure": reliability_figure(predictions),
        "breakdown_figure": breakdown_figure(by_band),
    }


def _losses(attempts: pd.DataFrame, predictions: pd.DataFrame) -> Context:
    return {
        "reasons": lost_shots.losses_by_reason(attempts).replace({"status": {"ok": "found"}}),
        "kinds": lost_shots.losses_by_kind(attempts),
        "skews": lost_shots.skews(attempts),
        "reweighted": {
            rival: lost_shots.reweighted_gain(attempts, predictions, rival)
            for rival in ("constant", "boosting")
        },
    }


def _evidence(model: ShotModel, graphs: ShotGraphs, attempts: pd.DataFrame) -> Context:
    evidence = gather_evidence(model, graphs, attempts)
    return {
        "evidence": evidence,
        "halves": {"fewest_shots": FEWEST_SHOTS, "fewest_players": FEWEST_PLAYERS},
        "feature_figure": feature_figure(evidence.features),
    }


def _maps(
    model: ShotModel,
    graphs: ShotGraphs,
    scored: pd.DataFrame,
    players: pd.DataFrame,
    teams: pd.DataFrame,
) -> Context:
    tables = embedding_tables(graphs.shots, embed(model.network, graphs))
    shooters = tables.shooters[tables.shooters["shots"] >= FEWEST_SHOTS_SHOWN].merge(
        players[["player_id", "player_name", "position"]]
    )
    situations = tables.situations.merge(scored[[*SHOT_KEY, "points", "p_make"]])
    fewest_teams = tables.teams["side"].value_counts().min()
    return {
        "situation_map": maps.situation_map(situations),
        "shooter_map": maps.shooter_map(shooters) if len(shooters) >= maps.FEWEST_POINTS else None,
        "team_map": (
            maps.team_map(_named(tables.teams, teams))
            if fewest_teams >= maps.FEWEST_POINTS
            else None
        ),
    }


def _named(rows: pd.DataFrame, teams: pd.DataFrame) -> pd.DataFrame:
    """With `abbreviation`, which is the id for a team that no roster names."""
    names = rows["team_id"].map(teams.set_index("team_id")["abbreviation"])
    return rows.assign(abbreviation=names.fillna(rows["team_id"].astype(str)))
