"""The stages that train shot models, and the rule by which one becomes the champion."""

import dataclasses
from functools import partial

import pandas as pd

from nba_shots_dag.errors import TooFewGamesError
from nba_shots_dag.home import Home, write_json
from nba_shots_dag.model.checks import Verdict, judge_challenger
from nba_shots_dag.pipeline.game_files import raw_tracking
from nba_shots_dag.pipeline.games import corrected_shots, shot_graphs
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.recipes import (
    require_no_renamed_games,
    sound_shots_by_competition,
    starting_from,
    with_competitions,
)
from nba_shots_dag.pipeline.run_records import (
    NETWORK_PREFIX,
    queue_model_runs,
    queue_sweep_runs,
    run_keys,
)
from nba_shots_dag.pipeline.stage import Grain, Source, Task, stage
from nba_shots_dag.pipeline.training import LESSONS, model_id, recipe_id, scorable_games, train
from nba_shots_dag.storage.games import load_league_graphs
from nba_shots_dag.storage.models import Decision, StoredModel, champion, decisions, record_decision
from nba_shots_dag.storage.starting_model import starting_model
from nba_shots_dag.storage.store import Facts, Output
from nba_shots_dag.warehouse.tables.model import MODEL_CHECKS
from nba_shots_dag.warehouse.tables.shots import SHOTS

CHAMPION_FILE = "champion.json"

training_stage = partial(
    stage,
    branch="model",
    grain=Grain.HOME,
    inputs=(raw_tracking, corrected_shots, shot_graphs, *LESSONS),
    kinds=("pytorch", "mlflow"),
)


def _still_reigns(home: Home, output: Output) -> bool:
    reigning = champion(home)
    return bool(output.unusable) or output.facts.get("champion") == (reigning and reigning.id)


def _start(progress: Progress, _: str) -> Source:
    start = starting_model(progress.project.home)
    return Source(start and start.card["copied"]["id"], start)


@training_stage(
    version=5,
    source=_start,
    retrains=True,
    settings=("graphs", "preset", "model"),
    tables=(MODEL_CHECKS,),
    checks={
        "enough_shots": "The champion trained on enough games and shots.",
        "latest_took_over": "The latest model became the champion, so today's settings hold.",
    },
    is_intact=_still_reigns,
)
def shot_model(task: Task) -> Facts:
    """The champion: networks and baselines, cross-fitted over five folds of games.

    It trains the first time, when a setting or the code has changed, and on `retrain`. A new model
    takes over if it passes the calibration checks and is no worse on today's shots.
    """
    home, start = task.home, task.source
    if not sound_shots_by_competition(task):
        return {"skipped": "The home has no game with a sound shot."}
    recipe = task.settings.recipe("cpu" if task.settings.preset else task.machine.device())
    recipe = with_competitions(starting_from(recipe, task, start) if start else recipe, task)
    games = scorable_games(task, recipe.model.competitions)
    if start:  # Whether it trains or not, since the champion scores new games too.
        shots = task.read(SHOTS)
        require_no_renamed_games(shots[shots["game_id"].isin(list(games))], start)
    wanted, made_by = model_id(task, recipe, games), recipe_id(recipe)
    history, reigning = decisions(home), champion(home)
    standing = history[-1:] + [d for d in history if reigning and d.model_id == reigning.id]
    # New games alone do not call for training: the champion scores them until asked to retrain.
    enough = [
        decision
        for decision in standing
        if decision.model_id == wanted
        or (decision.recipe == made_by and decision.trained and not task.retrain)
    ]
    if enough and not task.redo:
        return _describe(task, enough[0])
    try:
        challenger = train(task, recipe, games, start)
    except TooFewGamesError as error:
        decision = Decision(wanted, made_by, False, False, str(error))
    else:
        verdict = _judge(home, challenger, reigning)
        queue_model_runs(home, challenger, verdict.reason)
        decision = Decision(wanted, made_by, True, verdict.takes_over, verdict.reason)
    record_decision(home, decision)
    return _describe(task, decision) | {"_crowned": decision.took_over}


def _judge(home: Home, challenger: StoredModel, reigning: StoredModel | None) -> Verdict:
    if reigning is None:
        return Verdict(True, "It is the first model of this home.")
    if reigning == challenger:
        return Verdict(True, "It is the champion, trained again.")
    if reigning.competitions != challenger.competitions:
        return Verdict(True, "The last model was of other competitions, so they do not compare.")
    # The champion's stored scores are of the shots as they once were, so it is scored again. Each
    # game goes to the one fold that would have left it out, exactly as for the challenger.
    games = challenger.card["games"]
    defender = dataclasses.replace(reigning.load(), training_games=tuple(games))
    defended = defender.predict(load_league_graphs(home, games, reigning.graph_settings))
    adds_heads = bool(set(challenger.card["heads"]) - set(reigning.card.get("heads", ())))
    return judge_challenger(challenger.predictions(), defended, challenger.checks, adds_heads)


def _describe(task: Task, latest: Decision) -> Facts:
    reigning = champion(task.home)
    outcome = "was turned down, so no table changed" if latest.trained else "was not trained"
    faults = {
        "latest_took_over": [f"The latest model {outcome}. {latest.reason}"]
        * (not latest.took_over)
    }
    present = sound_shots_by_competition(task).keys()
    if reigning is None or present.isdisjoint(reigning.competitions):
        return {"skipped": latest.reason, "faults": faults}
    write_json(task.folder / CHAMPION_FILE, reigning.id)
    task.write(MODEL_CHECKS, pd.DataFrame(map(dataclasses.asdict, reigning.checks)))
    card, runs = reigning.card, run_keys(reigning)
    unscored = present - set(reigning.competitions)
    return {
        "champion": reigning.id,
        "games": len(card["games"]),
        "competitions": reigning.competitions,
        "started from": (card.get("started_from") or {}).get("from"),
        "warnings": [_unscored(name, reigning) for name in sorted(unscored)],
        "latest decision": latest.reason,
        "held-out scores": [{"model": name, **scores} for name, scores in card["scores"].items()],
        "faults": faults | {"enough_shots": card["warnings"]},
        "_runs": runs,
        "_compared": [key for name, key in runs.items() if name.startswith(NETWORK_PREFIX)],
    }


def _unscored(competition: str, reigning: StoredModel) -> str:
    return (
        f"Games of {competition} have no shot quality, because the model is of "
        f"{' and '.join(reigning.competitions)}. Give them a home of their own, with --start-from "
        "this one, or name all that should train together in the setting model.competitions."
    )


def _sweep(progress: Progress, _: str) -> Source | None:
    return Source(None) if progress.project.settings.swept else None


@training_stage(version=2, settings=(*shot_model.settings, "sweep"), source=_sweep)
def model_sweep(task: Task) -> Facts:
    """One MLflow run per loss and combination of the settings under `sweep`. No table changes.

    None tries for the championship: the best of many, picked on the games that it is scored on,
    would look better than it is. Each trains from nothing, so that any setting can be swept.
    """
    runs, keys = [], []
    if not sound_shots_by_competition(task):
        return {"runs": [], "warnings": ["No sweep was run. The home has no sound shot."]}
    for point, varied in task.settings.sweep(task.machine.device()):
        recipe = with_competitions(varied, task)
        try:
            stored = train(task, recipe, scorable_games(task, recipe.model.competitions))
        except TooFewGamesError as error:
            return {"runs": [], "warnings": [f"No sweep was run. {error}"]}
        keys += queue_sweep_runs(task.home, stored, point)
        swept = {setting: str(value) for setting, value in point.items()}
        for name, scores in stored.card["scores"].items():
            if name.startswith(NETWORK_PREFIX):
                runs.append({**swept, "model": name, "brier": scores["brier"]})
    return {"runs": sorted(runs, key=lambda run: run["brier"]), "_compared": keys}
