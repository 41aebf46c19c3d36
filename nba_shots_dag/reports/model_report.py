"""The shot model's report: how far to trust its chances and its embeddings."""

from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.basketball.season import Season, seasons_in
from nba_shots_dag.model.comparison import RECOMMENDED
from nba_shots_dag.model.judging.study import Study
from nba_shots_dag.reports import maps
from nba_shots_dag.reports.calibration_figures import (
    HEAD_NAMES,
    MODEL_NAMES,
    breakdown_figures,
    head_figures,
    own_reliability_figure,
)
from nba_shots_dag.reports.page import write_page


def write_model_report(path: Path, study: Study, *, simulated: bool) -> None:
    """Draw a study as one self-contained page."""
    facts, tables = study.facts, study.tables
    scores = tables["scores"].set_index("model")
    scores = scores.loc[[model for model in MODEL_NAMES if model in scores.index]]
    comparisons = tables["comparisons"]
    pairs = pd.MultiIndex.from_frame(comparisons[["model", "rival"]])
    mapped = pd.concat([tables["shooter_maps"], tables["team_maps"]])
    context = {
        **facts,
        **tables,
        "scores": scores.assign(name=scores.index.map(MODEL_NAMES)),
        "comparisons": comparisons.replace(MODEL_NAMES).set_axis(pairs),
        "tails": tables["breakdowns"].query("by == 'tails'").set_index("band"),
        "seasons": [_season(study, season) for season in seasons_in(mapped)],
        "reliability_figures": {
            f"{MODEL_NAMES[model]}: made against predicted.": own_reliability_figure(
                tables["reliability"], tables["scores"], model
            )
            for model in (RECOMMENDED, "boosting")
        },
        "breakdown_figures": breakdown_figures(tables["breakdowns"]),
        "head_scores": tables["head_scores"].assign(name=lambda rows: rows["head"].map(HEAD_NAMES)),
        "head_figures": head_figures(tables["head_calibration"]),
        "situation_maps": maps.situation_maps(tables["situation_map"]),
    }
    failed = [check["detail"] for check in facts["checks"] if not check["passed"]]
    write_page(path, "model.html", context, simulated=simulated, failed_checks=failed)


def _season(study: Study, season: Season) -> dict[str, Any]:
    shooter_map = season.rows_of(study.tables["shooter_maps"])
    team_map = _named(season.rows_of(study.tables["team_maps"]), study)
    return {
        "name": str(season),
        "shooter_map": maps.shooter_map(shooter_map) if len(shooter_map) else None,
        "team_maps": maps.team_maps(team_map),
    }


def _named(rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    """With `abbreviation`, which is the id for a team that no roster names."""
    names = rows["team_id"].map(study.tables["team_names"].set_index("team_id")["abbreviation"])
    return rows.assign(abbreviation=names.fillna(rows["team_id"].astype(str)))
