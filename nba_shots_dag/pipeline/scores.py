"""The champion's view of every game: predictions, embeddings and the report on them.

Each game is scored once per champion and kept, so a new game costs one game's work. The tables
are then written for the whole home at once, so two models' numbers never share one.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import pandas as pd

from nba_shots_dag.model.chances import make_predictions, shot_chances
from nba_shots_dag.model.checks import CHECKS
from nba_shots_dag.model.explaining.facts import shot_facts
from nba_shots_dag.model.explaining.reasons import split_ratings
from nba_shots_dag.model.scoring import quality_tables
from nba_shots_dag.pipeline.game_files import game_log, raw_tracking
from nba_shots_dag.pipeline.games import corrected_shots
from nba_shots_dag.pipeline.league import rosters
from nba_shots_dag.pipeline.registry import shot_model
from nba_shots_dag.pipeline.stage import Grain, Stage, Task, stage
from nba_shots_dag.pipeline.training import (
    LESSONS,
    heights_for,
    player_heights,
    scorable_games,
    targets_of,
)
from nba_shots_dag.pipeline.workers import counted
from nba_shots_dag.storage.games import game_store, load_attempt_graphs, load_league_graphs
from nba_shots_dag.storage.models import StoredModel
from nba_shots_dag.storage.store import Facts, fingerprint
from nba_shots_dag.warehouse.tables import model as tables
from nba_shots_dag.warehouse.tables.columns import SHOT_KEY
from nba_shots_dag.warehouse.tables.games import PLAYERS, TEAMS
from nba_shots_dag.warehouse.tables.profiles import SHOOTER_GAME_EMBEDDINGS, SHOOTER_LOCATIONS
from nba_shots_dag.warehouse.tables.scoring import PLAYER_SCORING, TEAM_SCORING
from nba_shots_dag.warehouse.tables.shots import SHOOTING_FOULS, SHOTS

_ARRAYS_FILE, CHANCES_FILE = "embeddings.npz", "chances.parquet"
_SCORED = (raw_tracking, corrected_shots, shot_model)

model_stage = partial(stage, branch="model", grain=Grain.HOME, kinds=("parquet",))


def _champion(task: Task) -> StoredModel:
    return StoredModel.in_home(task.home, task.input(shot_model).facts["champion"])


def _per_game(
    task: Task, owner: Stage, games: dict[str, str], write: Callable[[str, Path], None]
) -> Iterator[Path]:
    """The folders of these games' results, after `write` has filled those that were stale."""
    stored = _champion(task)

    def build(game_id: str, folder: Path) -> Facts:
        write(game_id, folder)
        return {"model_id": stored.id}

    for game_id in counted(games, len(games)):
        store = game_store(task.home, game_id, owner.name)
        wanted = fingerprint(owner.version, stored.id, games[game_id])
        yield (store.replace if task.redo else store.ensure)(wanted, partial(build, game_id)).folder


@model_stage(
    version=3,
    inputs=(*_SCORED, game_log),
    tables=(
        tables.SHOT_QUALITY,
        tables.SHOT_CHANCES,
        tables.PREDICTIONS,
        PLAYER_SCORING,
        TEAM_SCORING,
    ),
)
def shot_quality(task: Task) -> Facts:
    """One row per sound shot: its held-out chance of going in, and its expected points.

    With it come the chances of a foul and a rebound, every model's predictions, and scoring split
    into selection and making.
    """
    stored, games = _champion(task), scorable_games(task)
    model = cache(stored.load)

    def write(game_id: str, folder: Path) -> None:
        graphs = load_attempt_graphs(task.home, [game_id], stored.graph_settings)
        model().chances(graphs).to_parquet(folder / CHANCES_FILE, index=False)

    # Training has scored its own games, so only new and changed ones need the model.
    is_stored = stored.chances_file.exists() and not task.redo
    unchanged = dict(games.items() & stored.card["games"].items()) if is_stored else {}
    others = {game_id: digest for game_id, digest in games.items() if game_id not in unchanged}
    files = [folder / CHANCES_FILE for folder in _per_game(task, shot_quality, others, write)]
    of_theirs = [("game_id", "in", list(unchanged))]
    known = [pd.read_parquet(stored.chances_file, filters=of_theirs)] if unchanged else []
    chances = pd.concat([*known, *map(pd.read_parquet, files)], ignore_index=True)
    chances.to_parquet(task.folder / CHANCES_FILE, index=False)
    shots = task.read(SHOTS)
    rows = quality_tables(shots, make_predictions(chances, shots), task.read(SHOOTING_FOULS))
    rows[tables.SHOT_CHANCES.name] = shot_chances(chances)
    for table in shot_quality.tables:
        task.write(table, rows[table.name])
    untrained = games.keys() - stored.card["games"].keys()
    return {"shots": len(rows["shot_quality"]), "untrained_games": len(untrained)}


@model_stage(
    version=2, inputs=(*_SCORED, player_heights, shot_quality), tables=(tables.SHOT_REASONS,)
)
def shot_reasons(task: Task) -> Facts:
    """Each rating as a sum: what is usual from that spot, and what raised or lowered it."""
    settings = _champion(task).graph_settings
    rated = task.read(tables.SHOT_QUALITY).merge(task.read(SHOTS)[[*SHOT_KEY, "competition"]])
    parts = []
    for _, own in rated.groupby("competition"):
        graphs = load_league_graphs(task.home, own["game_id"].unique(), settings)
        shots = graphs.shots[[*SHOT_KEY]].merge(own, validate="one_to_one")
        facts = shot_facts(graphs, heights_for(task, graphs))
        parts.append(shots.join(split_ratings(facts, shots["p_make"])))
    reasons = pd.concat(parts)
    task.write(tables.SHOT_REASONS, reasons)
    return {"median_rest": float(reasons["rest"].abs().median())}


@model_stage(
    version=3,
    inputs=(*_SCORED, rosters),
    tables=(
        *(tables.SHOOTER_EMBEDDINGS, tables.SITUATION_EMBEDDINGS, tables.TEAM_EMBEDDINGS),
        *(SHOOTER_GAME_EMBEDDINGS, SHOOTER_LOCATIONS),
    ),
)
def embeddings(task: Task) -> Facts:
    """One vector per shot, per shooter, and per team and side, all from the champion's network."""
    from nba_shots_dag.model.explaining.embeddings import (
        ShotEmbeddings,
        embed_with_attention,
        embedding_tables,
    )

    stored = _champion(task)
    model = cache(stored.load)

    def write(game_id: str, folder: Path) -> None:
        graphs = load_league_graphs(task.home, [game_id], stored.graph_settings)
        of_game, attention = embed_with_attention(model().network, graphs)
        of_game.save(folder / _ARRAYS_FILE)
        attention.save(folder, of_game.event_id)

    folders = _per_game(task, embeddings, scorable_games(task), write)
    vectors = ShotEmbeddings.load(folder / _ARRAYS_FILE for folder in folders)
    rows = embedding_tables(task.read(SHOTS), vectors, task.read(PLAYERS))
    for table in embeddings.tables:
        task.write(table, rows[table.name])
    return {"shots": len(vectors.situation), "situation_width": vectors.situation.shape[1]}


@model_stage(version=3, inputs=(*_SCORED, *LESSONS, rosters, shot_quality, embeddings))
def model_study(task: Task) -> Facts:
    """All that the model's report shows: scores, breakdowns, maps and tests of the embeddings."""
    from nba_shots_dag.model.judging.study import study_model

    stored = _champion(task)
    graphs = load_attempt_graphs(task.home, scorable_games(task), stored.graph_settings)
    study_model(
        model=stored.load(),
        graphs=graphs,
        chances=pd.read_parquet(task.input(shot_quality).folder / CHANCES_FILE),
        targets=targets_of(task, graphs),
        shots=task.read(SHOTS),
        situation_embeddings=task.read(tables.SITUATION_EMBEDDINGS),
        shooter_embeddings=task.read(tables.SHOOTER_EMBEDDINGS),
        team_embeddings=task.read(tables.TEAM_EMBEDDINGS),
        players=task.read(PLAYERS),
        teams=task.read(TEAMS),
        warnings=stored.card["warnings"],
        checks=stored.checks,
    ).save(task.folder)
    return {}


@model_stage(
    version=4,
    inputs=(shot_model, model_study),
    checks=CHECKS,
    page="calibration.html",
    kinds=("html",),
)
def calibration_report(task: Task) -> Facts:
    """One page on how far to trust the champion: held-out scores, calibration and embeddings."""
    from nba_shots_dag.model.judging.study import Study
    from nba_shots_dag.reports.model_report import write_model_report

    study = Study.load(task.input(model_study).folder)
    write_model_report(task.page, study, simulated=task.home.simulated)
    failed = task.read(tables.MODEL_CHECKS).query("not passed")
    return {"faults": {check.name: [check.detail] for check in failed.itertuples()}}
