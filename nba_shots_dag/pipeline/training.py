"""Cross-fitting one shot model into a folder of its own."""

import dataclasses
import shutil
from collections.abc import Collection
from functools import partial

import pandas as pd

from nba_shots_dag.atomic import replacing
from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.home import write_json
from nba_shots_dag.model.calibration import score_table
from nba_shots_dag.model.chances import with_targets
from nba_shots_dag.model.checks import calibration_checks, head_checks
from nba_shots_dag.model.comparison import with_outcomes
from nba_shots_dag.model.targets import HEADS, read_targets
from nba_shots_dag.pipeline.games import corrected_shots, possessions, shot_graphs
from nba_shots_dag.pipeline.plays import actions
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.recipes import competition_of
from nba_shots_dag.pipeline.stage import STAGES, Grain, Source, Task, stage
from nba_shots_dag.pipeline.workers import map_here
from nba_shots_dag.settings import Recipe
from nba_shots_dag.sources.nba.heights import read_heights
from nba_shots_dag.storage.games import load_attempt_graphs
from nba_shots_dag.storage.models import StoredModel
from nba_shots_dag.storage.store import Facts, fingerprint
from nba_shots_dag.warehouse.tables.actions import ACTIONS
from nba_shots_dag.warehouse.tables.model import PLAYER_HEIGHTS
from nba_shots_dag.warehouse.tables.possessions import EVENTS
from nba_shots_dag.warehouse.tables.shots import FOULED_MISSES, SHOTS


def _listed_heights(progress: Progress, _: str) -> Source:
    folders = sorted({folder for by_key in progress.origins.values() for folder in by_key.values()})
    heights = read_heights(folders)
    return Source((sorted(heights.height_in.items()), heights.warnings), heights)


@stage(
    branch="model", grain=Grain.HOME, version=1, source=_listed_heights, tables=(PLAYER_HEIGHTS,)
)
def player_heights(task: Task) -> Facts:
    """Listed heights, from each season's `player_index`. Those of a file that is gone are kept."""
    earlier = PLAYER_HEIGHTS.read(*[task.previous.folder] if task.previous else [])
    height_in = earlier.set_index("player_id")["height_in"].to_dict() | task.source.height_in
    rows = pd.DataFrame(sorted(height_in.items()), columns=PLAYER_HEIGHTS.column_names)
    task.write(PLAYER_HEIGHTS, rows)
    return {"players": len(rows), "warnings": task.source.warnings}


# What a model learns from, beside the graphs.
LESSONS = (possessions, actions, player_heights)


def targets_of(task: Task, graphs: ShotGraphs) -> pd.DataFrame:
    return read_targets(graphs, *map(task.read, (SHOTS, FOULED_MISSES, EVENTS, ACTIONS)))


def heights_for(task: Task, graphs: ShotGraphs) -> dict[int, float]:
    """They are listed under the NBA's ids, and another league may give the same id to anyone."""
    is_nba = graphs.shots["game_id"].map(partial(competition_of, task)).eq(NBA.name).to_numpy()
    listed = task.read(PLAYER_HEIGHTS).set_index("player_id")["height_in"]
    others = graphs.player_ids[~is_nba].ravel()
    return listed[~listed.index.isin(others)].to_dict() if is_nba.any() else {}


def scorable_games(task: Task, competitions: Collection[str] = ()) -> dict[str, str]:
    """For each game with a sound shot, a digest of all that its graphs are built from.

    They are the games of these competitions, or else of the champion's.
    """
    competitions = competitions or task.input(STAGES["shot_model"]).facts["competitions"]
    return {
        game_id: fingerprint([task.inputs[stage][game_id].digest for stage in shot_graphs.inputs])
        for game_id, shots in task.inputs[corrected_shots].items()
        if shots.facts["sound"] and competition_of(task, game_id) in competitions
    }


def recipe_id(recipe: Recipe) -> str:
    """A change to any code on the way to the model makes a new recipe, as one of settings does."""
    return fingerprint([stage.version for stage in STAGES["shot_model"].lineage], recipe)


def model_id(task: Task, recipe: Recipe, games: dict[str, str]) -> str:
    """Training is repeatable, so the same recipe on the same games is the same model."""
    lessons = [[output.digest for output in task.inputs[each].values()] for each in LESSONS]
    return fingerprint(recipe_id(recipe), games, lessons)


def train(
    task: Task, recipe: Recipe, games: dict[str, str], start: StoredModel | None = None
) -> StoredModel:
    """Train, unless an earlier run has, and go on from the fits that a killed one finished."""
    home = task.home
    stored = StoredModel.in_home(home, model_id(task, recipe, games))
    if stored.is_whole and not task.redo:
        return stored
    from nba_shots_dag.model.cross_fit import above_average, cross_fit
    from nba_shots_dag.reports.calibration_figures import model_figures
    from nba_shots_dag.reports.style import save_figure

    if task.redo:
        shutil.rmtree(stored.checkpoints, ignore_errors=True)
    graphs = load_attempt_graphs(home, games, recipe.graphs)
    height_in = heights_for(task, graphs)
    # With the heights in place already, training needs no second copy of a season's graphs.
    graphs = graphs.with_heights(above_average(height_in))
    targets = targets_of(task, graphs)
    with task.machine.hold_device() as device:
        fit = cross_fit(
            graphs,
            recipe.model,
            device,
            task.machine.map_jobs,
            targets=targets,
            height_in=height_in,
            start=start.load() if start else None,
            checkpoints=stored.checkpoints,
            map_on_gpu=map_here,
        )
    predictions = with_outcomes(fit.predictions, task.read(SHOTS))
    checks = calibration_checks(predictions, simulated=home.simulated)
    checks += head_checks(with_targets(fit.chances, targets), simulated=home.simulated)

    fit.model.save(stored.folder / "model")
    with replacing(stored.predictions_file) as scratch:
        predictions.to_parquet(scratch, index=False)
    with replacing(stored.chances_file) as scratch:
        fit.chances.to_parquet(scratch, index=False)
    if start:
        with replacing(stored.earlier_shots_file) as scratch:
            start.learned_shots().to_parquet(scratch, index=False)
    for name, figure in model_figures(predictions).items():
        save_figure(figure, stored.figures / f"{name}.png")
    curves = fit.curves.groupby(["model", "epoch"])["train_loss"].mean().groupby("model")
    card = {
        "graphs": dataclasses.asdict(recipe.graphs),
        # Those of the fit, in which what was left to the data is filled in.
        "model": dataclasses.asdict(fit.model.settings),
        "started_from": start.card["copied"] if start else None,
        "device": device,
        "games": games,
        "heads": [head for head in HEADS if fit.chances["head"].eq(head).any()],
        "data_fingerprint": graphs.fingerprint(),
        "scores": score_table(predictions).set_index("model").to_dict("index"),
        "train_loss": {model: losses.tolist() for model, losses in curves},
        "checks": [dataclasses.asdict(check) | {"passed": bool(check.passed)} for check in checks],
        "warnings": fit.warnings,
        "sizes": stored.sizes(),
    }
    write_json(stored.card_file, card)
    shutil.rmtree(stored.checkpoints, ignore_errors=True)
    return StoredModel(stored.folder)
