"""The stages from a game's files to its graphs."""

import dataclasses
from functools import partial

import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import InputError, NbaShotsError, UnusableGameError
from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.stage import Grain, Source, Task, stage
from nba_shots_dag.settings import Settings
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.game_checks import check_shots
from nba_shots_dag.shots.releases import OK
from nba_shots_dag.shots.tracking_checks import check_tracking
from nba_shots_dag.sources.archive import GameFile
from nba_shots_dag.sources.sportvu import read_game
from nba_shots_dag.storage.catalog import UNREADABLE, Catalog
from nba_shots_dag.storage.games import (
    ATTEMPTS_FILE,
    GRAPHS_FILE,
    TRACKING_FILE,
    graphs_fingerprint,
    load_graphs,
)
from nba_shots_dag.storage.store import Facts, file_digest
from nba_shots_dag.warehouse.tables.shots import SHOOTING_FOULS, SHOTS

game_stage = partial(stage, branch="shots", grain=Grain.GAME)


def _catalog_with(progress: Progress, game_id: str) -> Catalog | None:
    catalog = progress.project.catalog(progress.origins[Grain.GAME][game_id])
    return catalog if game_id in catalog.games else None


def _tracking_files(progress: Progress, game_id: str) -> Source | None:
    if (catalog := _catalog_with(progress, game_id)) is None:
        return None
    files, folder = catalog.games[game_id], progress.origins[Grain.GAME][game_id]
    return Source({file.name: file.digest for file in files}, (str(folder), files))


def _labels(progress: Progress, game_id: str) -> Source | None:
    if (catalog := _catalog_with(progress, game_id)) is None:
        return None
    labels = catalog.labels(game_id)
    return Source(labels.digest, labels)


@game_stage(version=2, source=_tracking_files, kinds=("numpy",))
def raw_tracking(task: Task) -> Facts:
    """One frame per time stamp: a game's overlapping events, stitched in time order.

    Of several sound files with one game, the one with most frames counts.
    """
    data, files = task.source
    reasons: dict[str, str | None] = {}
    readable: list[tuple[GameFile, Tracking, list[str]]] = []
    for file in files:
        try:
            tracking = read_game(file)
            readable.append((file, tracking, check_tracking(tracking)))
        except (InputError, UnusableGameError) as error:
            if file.digest:  # It could be read before, so if it can't now, the machine is at fault.
                file_digest(file.path)
            reasons[file.name] = f"{error.cause}. {error.fix}."
    if not readable:
        return {"_files": reasons, "rejected": "{}: {}".format(*next(iter(reasons.items())))}
    best, tracking, doubts = max(readable, key=lambda read: len(read[1]))
    before = task.previous.facts if task.previous else {}
    if before.get("_data", data) != data and len(tracking) < before["game"]["frames"]:
        raise NbaShotsError(f"{best.name} has fewer frames than the copy in {before['_data']}.")
    twice = f"it holds the same game as {best.name}, and no more frames. Remove one of them."
    tracking.save(task.folder / TRACKING_FILE)
    return {
        "game": {
            "game_date": tracking.game_date,
            "competition": tracking.competition.name,
            "season": tracking.season,
            "playoffs": tracking.playoffs,
            "home_team_id": tracking.home.team_id,
            "away_team_id": tracking.away.team_id,
            "frames": len(tracking),
        },
        "doubts": doubts,
        "_data": data,
        "_files": reasons | {file.name: None if file is best else twice for file, *_ in readable},
        "_teams": [dataclasses.asdict(team) for team in (tracking.away, tracking.home)],
        "_players": tracking.roster.to_dict("records"),
    }


@game_stage(version=1, source=_labels, tables=(SHOOTING_FOULS,), kinds=("parquet",))
def game_log(task: Task) -> Facts:
    """What the scorer logged, from the play-by-play, the shot chart or both."""
    if task.key.startswith(UNREADABLE):
        return {"skipped": "Its file shows no game id."}
    labels, before = task.source, task.previous.facts if task.previous else {}
    log = labels.read()
    log.attempts.to_parquet(task.folder / ATTEMPTS_FILE, index=False)
    if log.shooting_fouls is not None:
        task.write(SHOOTING_FOULS, log.shooting_fouls)
    has_events = log.shooting_fouls is not None
    lost = not has_events and bool(before.get("play_by_play") or before.get("_lost"))
    return {
        "attempts": len(log.attempts),
        "play_by_play": has_events,
        "shot_chart": labels.has_chart,
        "_lost": lost,
        "doubts": log.doubts + ["its play-by-play is gone; only the shot chart is left"] * lost,
    }


def tracking_of(task: Task) -> Tracking:
    return Tracking.load(task.input(raw_tracking).folder / TRACKING_FILE)


@game_stage(
    version=2,
    inputs=(raw_tracking, game_log),
    tables=(SHOTS,),
    checks={"files_usable": "Every game's tracking and labels can be used."},
    usable_check="files_usable",
    kinds=("parquet",),
)
def corrected_shots(task: Task) -> Facts:
    """One row per logged attempt, with the moment of its release or the reason for having none."""
    attempts = pd.read_parquet(task.input(game_log).folder / ATTEMPTS_FILE)
    tracking = tracking_of(task)
    shots = correct_shots(tracking, attempts)
    doubts = check_shots(tracking, shots)
    task.write(SHOTS, shots)
    return {
        "doubts": doubts,
        "attempts": len(shots),
        "covered": int(shots["covered"].sum()),
        "found": int((shots["status"] == OK).sum()),
        "sound": int(is_sound(shots).sum()),
    }


def _first_scene(home: Home, settings: Settings, game_id: str) -> pd.DataFrame:
    at_release = load_graphs(home, game_id, settings.graphs).nodes[:1, -1]
    return pd.DataFrame(at_release.reshape(-1, len(NODE_FEATURES)), columns=NODE_FEATURES)


@game_stage(
    version=3,
    inputs=(raw_tracking, corrected_shots),
    settings=("graphs",),
    preview=_first_scene,
    kinds=("pytorch",),
)
def shot_graphs(task: Task) -> Facts:
    """One graph per sound shot: ten players and the ball over the frames up to the release."""
    settings = task.settings.graphs
    graphs = build_graphs(tracking_of(task), task.read(SHOTS), settings)
    graphs.save(task.folder / GRAPHS_FILE)
    made_from = graphs_fingerprint(task.input(raw_tracking), task.input(corrected_shots), settings)
    return {
        "graphs": len(graphs),
        "frames": len(graphs.offsets_s),
        "neighbours": graphs.k,
        "_built_from": made_from,
    }
