"""Programs that follow a released manual keep working, so the names that it shows stay."""

import pkgutil

import pytest

SHOWN_IN_0_1 = {
    "answers.explain": ["explain"],
    "answers.players": ["similar_players"],
    "answers.plays": ["similar_plays"],
    "answers.replay": ["replay"],
    "answers.scout": ["scout"],
    "graphs.dataset": ["ShotGraphDataset"],
    "graphs.shot_graphs": ["ShotGraphs"],
    "home": ["Home"],
    "model.calibration": ["scores", "reliability", "perfect_ece_range", "brier_parts"],
    "model.checks": ["calibration_checks", "judge_challenger"],
    "model.comparison": ["brier_gain", "points_per_game"],
    "model.cross_fit": ["cross_fit"],
    "model.evidence": ["gather_evidence"],
    "model.scoring": ["player_scoring", "team_scoring"],
    "model.settings": ["ModelSettings"],
    "model.training": ["train_network"],
    "model.trust_players": [],
    "model.trust_plays": [],
    "pipeline.games": ["load_graphs"],
    "pipeline.registry": ["champion"],
    "pipeline.serving": ["_load_pyfunc"],  # Stored MLflow models name it.
    "reports.court": ["draw_half_court"],
    "reports.page": ["write_page"],
    "reports.style": ["styled", "save_figure"],
    "shooters.fit": ["fit_lasso", "fit_quantile"],
    "shots.corrected": ["correct_shots"],
    "simulation.league": ["simulate_league"],
    "sources.labels": ["LabelSource"],
    "sources.sportvu": ["read_game"],
    "warehouse.connection": ["connect"],
    "warehouse.reader": ["Warehouse"],
}


@pytest.mark.parametrize(("path", "names"), SHOWN_IN_0_1.items())
def test_a_released_name_is_where_it_was(path, names):
    module = pkgutil.resolve_name(f"nba_shots_dag.{path}")
    assert [name for name in names if not callable(getattr(module, name, None))] == []
