"""Cross-fitting one shot model into a folder of its own."""

import dataclasses
import shutil

from nba_shots_dag.atomic import replacing
from nba_shots_dag.home import write_json
from nba_shots_dag.model.calibration import score_table
from nba_shots_dag.model.checks import calibration_checks
from nba_shots_dag.model.comparison import with_outcomes
from nba_shots_dag.pipeline.games import corrected_shots, shot_graphs
from nba_shots_dag.pipeline.stage import STAGES, Task
from nba_shots_dag.settings import Recipe
from nba_shots_dag.storage.games import load_league_graphs
from nba_shots_dag.storage.models import StoredModel
from nba_shots_dag.storage.store import fingerprint
from nba_shots_dag.warehouse.tables.shots import SHOTS


def scorable_games(task: Task) -> dict[str, str]:
    """For each game with a sound shot, a digest of all that its graphs are built from."""
    return {
        game_id: fingerprint([task.inputs[stage][game_id].digest for stage in shot_graphs.inputs])
        for game_id, shots in task.inputs[corrected_shots].items()
        if shots.facts["sound"]
    }


def recipe_id(recipe: Recipe) -> str:
    """A change to any code on the way to the model makes a new recipe, as one of settings does."""
    return fingerprint([stage.version for stage in STAGES["shot_model"].lineage()], recipe)


def model_id(recipe: Recipe, games: dict[str, str]) -> str:
    """Training is repeatable, so the same recipe on the same games is the same model."""
    return fingerprint(recipe_id(recipe), games)


def train(task: Task, recipe: Recipe, games: dict[str, str]) -> StoredModel:
    """Train, unless an earlier run has."""
    home = task.home
    stored = StoredModel.in_home(home, model_id(recipe, games))
    if stored.is_whole and not task.redo:
        return stored
    from nba_shots_dag.model.cross_fit import cross_fit
    from nba_shots_dag.reports.calibration_figures import model_figures
    from nba_shots_dag.reports.style import save_figure

    graphs = load_league_graphs(home, games, recipe.graphs)
    with task.machine.hold_device() as device:
        fit = cross_fit(graphs, recipe.model, device, task.machine.map_jobs)
    predictions = with_outcomes(fit.predictions, task.read(SHOTS))
    checks = calibration_checks(predictions, simulated=home.simulated)

    if not stored.is_whole:
        shutil.rmtree(stored.folder, ignore_errors=True)  # What a killed attempt left.
    fit.model.save(stored.folder / "model")
    with replacing(stored.predictions_file) as scratch:
        predictions.to_parquet(scratch, index=False)
    for name, figure in model_figures(predictions).items():
        save_figure(figure, stored.figures / f"{name}.png")
    curves = fit.curves.groupby(["model", "epoch"])["train_loss"].mean().groupby("model")
    card = {
        "graphs": dataclasses.asdict(recipe.graphs),
        # Those of the fit, in which what was left to the data is filled in.
        "model": dataclasses.asdict(fit.model.settings),
        "device": device,
        "games": games,
        "data_fingerprint": graphs.fingerprint(),
        "scores": score_table(predictions).set_index("model").to_dict("index"),
        "train_loss": {model: losses.tolist() for model, losses in curves},
        "checks": [dataclasses.asdict(check) | {"passed": bool(check.passed)} for check in checks],
        "warnings": fit.warnings,
        "sizes": stored.sizes(),
    }
    write_json(stored.card_file, card)
    return StoredModel(stored.folder)
