"""What a home decides about its shot model: the competitions, and the model to start from."""

from collections import Counter
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from nba_shots_dag.errors import InputError, require_setting
from nba_shots_dag.model.settings import SHAPE
from nba_shots_dag.pipeline.game_files import raw_tracking
from nba_shots_dag.pipeline.games import corrected_shots
from nba_shots_dag.pipeline.stage import Task
from nba_shots_dag.settings import Recipe
from nba_shots_dag.storage.models import StoredModel, champion

# Two games agree on a shot's number, value and outcome by chance about three times in ten.
SAME_GAME_SHARE, FEWEST_SHARED_SHOTS = 0.9, 25


def competition_of(task: Task, game_id: str) -> str:
    return task.inputs[raw_tracking][game_id].facts["game"]["competition"]


def sound_shots_by_competition(task: Task) -> Counter[str]:
    shots: Counter[str] = Counter()
    for game_id, output in task.inputs[corrected_shots].items():
        shots[competition_of(task, game_id)] += output.facts["sound"]
    return +shots


def with_competitions(recipe: Recipe, task: Task) -> Recipe:
    """With the competitions to train on, by their names in the home. Only a setting pools them.

    Without it the champion keeps its competition, and a first model takes that with most shots.
    """
    present = [name for name, _ in sound_shots_by_competition(task).most_common()]
    if asked := {name.strip().casefold() for name in recipe.model.competitions}:
        chosen = sorted(name for name in present if name.casefold() in asked)
        require_setting(
            bool(chosen),
            f"model.competitions is {list(recipe.model.competitions)}, and no game here is of "
            f"those; choose from {', '.join(present)}.",
        )
    else:
        reigning = champion(task.home)
        its_own = [name for name in present if reigning and name in reigning.competitions]
        chosen = (its_own or present)[:1]
    return replace(recipe, model=replace(recipe.model, competitions=tuple(chosen)))


def starting_from(recipe: Recipe, task: Task, start: StoredModel) -> Recipe:
    """With the graphs and the network's shape that `start` has, and no other choice of them."""
    shape = {name: start.card["model"][name] for name in SHAPE}
    for section, theirs in {"graphs": asdict(start.graph_settings), "model": shape}.items():
        for name, value in task.settings.value(section).items():
            require_setting(
                theirs.get(name, value) == value,
                f"{section}.{name} is {value}, but the model that this home starts from has "
                f"{theirs.get(name)}. Remove the setting, or delete {start.folder} to train from "
                "nothing.",
            )
    return Recipe(start.graph_settings, replace(recipe.model, **shape), start.card["copied"]["id"])


def require_no_renamed_games(shots: pd.DataFrame, start: StoredModel) -> None:
    """Only its id keeps a game from the networks that learned from it."""
    from scipy.sparse import csr_array

    learned = start.learned_shots()
    both = pd.concat([shots[learned.columns], learned])
    (our_rows, ours), (their_rows, theirs) = (pd.factorize(s["game_id"]) for s in (shots, learned))
    game_of = np.concatenate([our_rows, len(ours) + their_rows])

    def agreeing(*columns: str) -> np.ndarray:
        """[our games, their games]: how many shots are alike in these columns."""
        has = csr_array((np.ones(len(both)), (game_of, both.groupby([*columns]).ngroup())))
        return (has[: len(ours)] @ has[len(ours) :].T).toarray()

    shared, alike = agreeing("event_id"), agreeing("event_id", "points", "made")
    here, there = np.nonzero((shared >= FEWEST_SHARED_SHOTS) & (alike >= SAME_GAME_SHARE * shared))
    for our_id, their_id in zip(ours[here], theirs[there], strict=True):
        if our_id != their_id:
            raise InputError(
                start.folder,
                f"this model learned from game {our_id} under the id {their_id}, so its scores of "
                "that game would not be held out",
                "Give the game that id, leave it out, or delete this folder to train from nothing",
            )
