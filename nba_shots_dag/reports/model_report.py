"""The shot model's report: what it says about shots, teams and players, and how far to trust it."""

from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.basketball.competition import COMPETITIONS
from nba_shots_dag.basketball.season import Season, seasons_in
from nba_shots_dag.model.study import Study
from nba_shots_dag.reports import maps
from nba_shots_dag.reports.calibration_figures import (
    HEAD_NAMES,
    MODEL_NAMES,
    breakdown_figure,
    head_figure,
    reliability_figure,
)
from nba_shots_dag.reports.explanation_figures import feature_figure
from nba_shots_dag.reports.page import write_page
from nba_shots_dag.reports.scoring_figures import (
    player_scoring_figure,
    shot_value_figure,
    team_scoring_figure,
)


def write_model_report(
    path: Path,
    study: Study,
    player_scoring: pd.DataFrame,
    team_scoring: pd.DataFrame,
    *,
    simulated: bool,
) -> None:
    """Draw a study, and the rows of the two scoring tables, as one self-contained page."""
    facts, tables = study.facts, study.tables
    scores = tables["scores"].set_index("model")
    scores = scores.loc[[model for model in MODEL_NAMES if model in scores.index]]
    comparisons = tables["comparisons"]
    pairs = pd.MultiIndex.from_frame(comparisons[["model", "rival"]])
    context = {
        **facts,
        **tables,
        "worth": tables["worth"].iloc[0],
        "scores": scores.assign(name=scores.index.map(MODEL_NAMES)),
        "comparisons": comparisons.replace(MODEL_NAMES).set_axis(pairs),
        "tails": tables["breakdowns"].query("by == 'tails'").set_index("band"),
        "seasons": [
            _season(study, season, season.rows_of(player_scoring), season.rows_of(team_scoring))
            for season in seasons_in(team_scoring)
        ],
        "shot_value_figure": shot_value_figure(
            tables["spots"], COMPETITIONS[facts["competition"]].court
        ),
        "reliability_figure": reliability_figure(tables["reliability"], tables["scores"]),
        "breakdown_figure": breakdown_figure(tables["breakdowns"]),
        "head_scores": tables["head_scores"].assign(name=lambda rows: rows["head"].map(HEAD_NAMES)),
        "head_figure": head_figure(tables["head_calibration"]),
        "feature_figure": feature_figure(tables["features_test"]),
        "situation_map": maps.situation_map(tables["situation_map"]),
    }
    failed = [check["detail"] for check in facts["checks"] if not check["passed"]]
    write_page(path, "model.html", context, simulated=simulated, failed_checks=failed)


def _season(
    study: Study, season: Season, players: pd.DataFrame, teams: pd.DataFrame
) -> dict[str, Any]:
    regulars = players[players["shots"] >= study.facts["fewest_shots_shown"]]
    sides = {
        side: rows.sort_values("selection", ascending=side == "defence")
        for side, rows in _named(teams, study).groupby("side")
    }
    shooter_map = season.rows_of(study.tables["shooter_maps"])
    team_map = _named(season.rows_of(study.tables["team_maps"]), study)
    return {
        "name": str(season),
        "sides": sides,
        "team_figures": {side: team_scoring_figure(rows, side) for side, rows in sides.items()},
        "players": regulars.sort_values("shots", ascending=False, kind="stable"),
        "player_figure": player_scoring_figure(regulars) if len(regulars) > 1 else None,
        "shooter_map": maps.shooter_map(shooter_map) if len(shooter_map) else None,
        "team_map": maps.team_map(team_map) if team_map["side"].nunique() == 2 else None,
    }


def _named(rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    """With `abbreviation`, which is the id for a team that no roster names."""
    names = rows["team_id"].map(study.tables["team_names"].set_index("team_id")["abbreviation"])
    return rows.assign(abbreviation=names.fillna(rows["team_id"].astype(str)))
