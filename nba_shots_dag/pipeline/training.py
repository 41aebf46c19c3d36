"""When to train a shot model, and whether it becomes the champion."""

import dataclasses
import shutil

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import TooFewGamesError
from nba_shots_dag.home import Home, write_json
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.model.calibration import score_table
from nba_shots_dag.model.checks import Verdict, calibration_checks, judge_challenger
from nba_shots_dag.model.comparison import with_outcomes
from nba_shots_dag.pipeline.games import load_league_graphs, load_shots, scorable_games
from nba_shots_dag.pipeline.registry import (
    Decision,
    StoredModel,
    champion,
    decisions,
    record_decision,
)
from nba_shots_dag.pipeline.run_records import queue_model_runs
from nba_shots_dag.pipeline.versions import MODEL_VERSION
from nba_shots_dag.settings import Recipe
from nba_shots_dag.storage.store import fingerprint


def model_id(recipe: Recipe, games: dict[str, str]) -> str:
    """Training is repeatable, so the same recipe on the same games is the same model."""
    return fingerprint(_recipe_id(recipe), games)


def wants_training(home: Home, recipe: Recipe, retrain: bool) -> bool:
    """New games alone do not call for it: the champion scores them until asked to `retrain`."""
    games, history, reigning = scorable_games(home), decisions(home), champion(home)
    settled = {decision.model_id for decision in history[-1:]} | {reigning and reigning.id}
    if not games or model_id(recipe, games) in settled:
        return False
    tried = any(d.trained and d.recipe == _recipe_id(recipe) for d in history)
    return retrain or reigning is None or not tried


def challenge(home: Home, recipe: Recipe, device: str, map_jobs: MapJobs) -> Decision:
    """Train on every game of the home, and let the new model try for the championship."""
    games = scorable_games(home)
    try:
        challenger = train(home, recipe, games, device, map_jobs)
    except TooFewGamesError as error:
        decision = Decision(model_id(recipe, games), _recipe_id(recipe), False, False, str(error))
    else:
        verdict = _judge(challenger, champion(home))
        queue_model_runs(home, challenger)
        decision = Decision(
            challenger.id, _recipe_id(recipe), True, verdict.takes_over, verdict.reason
        )
    record_decision(home, decision)
    return decision


def train(
    home: Home, recipe: Recipe, games: dict[str, str], device: str, map_jobs: MapJobs
) -> StoredModel:
    """Cross-fit a model into its own folder, unless an earlier run has."""
    stored = StoredModel.in_home(home, model_id(recipe, games))
    if stored.card_file.exists():
        return stored
    from nba_shots_dag.model.cross_fit import cross_fit
    from nba_shots_dag.reports.calibration_figures import model_figures
    from nba_shots_dag.reports.style import save_figure

    graphs = load_league_graphs(home, games, recipe.graphs)
    fit = cross_fit(graphs, recipe.model, device, map_jobs)
    predictions = with_outcomes(fit.predictions, load_shots(home, games))
    checks = calibration_checks(predictions, simulated=home.simulated)

    shutil.rmtree(stored.folder, ignore_errors=True)  # What a killed attempt left.
    fit.model.save(stored.folder / "model")
    with replacing(stored.predictions_file) as scratch:
        predictions.to_parquet(scratch, index=False)
    for name, figure in model_figures(predictions).items():
        save_figure(figure, stored.figures / f"{name}.png")
    curves = fit.curves.groupby(["model", "epoch"])["train_loss"].mean().groupby("model")
    card = {
        "graphs": dataclasses.asdict(recipe.graphs),
        "model": dataclasses.asdict(
            fit.model.settings
        ),  # With what was left to the data filled in.
        "device": device,
        "games": games,
        "data_fingerprint": graphs.fingerprint(),
        "scores": score_table(predictions).set_index("model").to_dict("index"),
        "train_loss": {model: losses.tolist() for model, losses in curves},
        "checks": [dataclasses.asdict(check) | {"passed": bool(check.passed)} for check in checks],
        "warnings": fit.warnings,
    }
    write_json(stored.card_file, card)
    return stored


def _judge(challenger: StoredModel, reigning: StoredModel | None) -> Verdict:
    if reigning is None:
        return Verdict(True, "It is the first model of this home.")
    return judge_challenger(challenger.predictions(), reigning.predictions(), challenger.checks)


def _recipe_id(recipe: Recipe) -> str:
    return fingerprint(MODEL_VERSION, recipe)
