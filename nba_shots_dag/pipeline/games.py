"""The stages from a game's tracking and log to its graphs."""

import pandas as pd

from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.game_files import game_log, game_stage, given, raw_tracking, tracking_of
from nba_shots_dag.pipeline.stage import Task
from nba_shots_dag.possessions.reconcile import reconcile, tracked_share
from nba_shots_dag.possessions.shot_touches import add_touches
from nba_shots_dag.settings import Settings
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.fouls import add_fouls
from nba_shots_dag.shots.game_checks import check_shots
from nba_shots_dag.shots.given import with_given
from nba_shots_dag.shots.releases import OK
from nba_shots_dag.storage.games import (
    ATTEMPTS_FILE,
    GRAPH_FILES,
    LOG_FILE,
    graphs_fingerprint,
    load_graphs,
)
from nba_shots_dag.storage.given import RELEASES
from nba_shots_dag.storage.store import Facts
from nba_shots_dag.warehouse.tables.possessions import EVENTS, POSSESSIONS
from nba_shots_dag.warehouse.tables.shots import FOULED_MISSES, SHOTS


@game_stage(version=1, inputs=(raw_tracking, game_log), tables=(POSSESSIONS, EVENTS))
def possessions(task: Task) -> Facts:
    """One row per possession, tracked or not, with its points and the ten on the floor."""
    tracking, log_file = tracking_of(task), task.input(game_log).folder / LOG_FILE
    game: Facts = {"tracked_share": tracked_share(tracking)}
    if not log_file.exists():
        return {"game": game}
    events = pd.read_parquet(log_file)
    found = reconcile(events, tracking.competition, tracking, given(task, "possessions"))
    task.write(POSSESSIONS, found.rows)
    task.write(EVENTS, found.with_ids(events))
    game |= {"home_points": found.home_points, "away_points": found.away_points}
    return {"possessions": len(found.rows), "game": game, "doubts": found.doubts}


@game_stage(
    version=5,
    inputs=(raw_tracking, game_log, possessions),
    tables=(SHOTS, FOULED_MISSES),
    checks={"files_usable": "Every game's tracking and labels can be used."},
    usable_check="files_usable",
)
def corrected_shots(task: Task) -> Facts:
    """One row per logged attempt and per fouled miss, with its release or why it has none."""
    attempts = pd.read_parquet(task.input(game_log).folder / ATTEMPTS_FILE)
    tracking, releases = tracking_of(task), given(task, RELEASES)
    shots = correct_shots(tracking, with_given(attempts, releases))
    doubts = check_shots(tracking, shots)
    events = task.read(EVENTS)
    shots, misses = add_fouls(tracking, shots, events, releases)
    # A chart can give a shot the id of a foul, and from here on one id is one attempt.
    misses = misses[~misses["event_id"].isin(shots["event_id"])]
    # Together, because the ball is followed afresh after every release.
    both = add_touches(
        pd.concat([shots, misses], ignore_index=True), tracking, events if len(events) else None
    )
    task.write(SHOTS, both[: len(shots)])
    possession_of = dict(zip(events["event_id"], events["possession_id"], strict=True))
    misses = both[len(shots) :]
    task.write(FOULED_MISSES, misses.assign(possession_id=misses["event_id"].map(possession_of)))
    return {
        "doubts": doubts,
        "attempts": len(shots),
        "covered": int(shots["covered"].sum()),
        "found": int((shots["status"] == OK).sum()),
        "sound": int(is_sound(shots).sum()),
        "fouled_misses": len(misses),
        "fouled_misses_found": int((misses["status"] == OK).sum()),
    }


def _first_scene(home: Home, settings: Settings, game_id: str) -> pd.DataFrame:
    at_release = load_graphs(home, game_id, settings.graphs).nodes[:1, -1]
    return pd.DataFrame(at_release.reshape(-1, len(NODE_FEATURES)), columns=NODE_FEATURES)


@game_stage(
    version=4,
    inputs=(raw_tracking, corrected_shots),
    settings=("graphs",),
    preview=_first_scene,
    grace_s=0,  # Notebooks gather these files by pattern, and must find one a game.
    kinds=("pytorch",),
)
def shot_graphs(task: Task) -> Facts:
    """One graph per sound shot or fouled miss: ten players and the ball, up to the release."""
    settings, tracking, built = task.settings.graphs, tracking_of(task), {}
    for table, file in GRAPH_FILES.items():
        built[table] = build_graphs(tracking, task.read(table), settings)
        built[table].save(task.folder / file)
    made_from = graphs_fingerprint(task.input(raw_tracking), task.input(corrected_shots), settings)
    return {
        "graphs": len(built[SHOTS]),
        "fouled_misses": len(built[FOULED_MISSES]),
        "frames": len(settings.frame_offsets_s),
        "neighbours": settings.neighbours,
        "_built_from": made_from,
    }
