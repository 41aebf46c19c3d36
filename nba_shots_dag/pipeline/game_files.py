"""The two stages that read a game's files."""

import dataclasses
from functools import partial

import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import InputError, NbaShotsError, UnusableGameError
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.stage import Grain, Source, Task, stage
from nba_shots_dag.shots.tracking_checks import check_tracking
from nba_shots_dag.sources.files.archive import content_digest
from nba_shots_dag.sources.provider import GameFiles
from nba_shots_dag.storage.catalog import Catalog
from nba_shots_dag.storage.game_copies import UNREADABLE
from nba_shots_dag.storage.games import (
    ATTEMPTS_FILE,
    LOG_FILE,
    TRACKING_FILE,
)
from nba_shots_dag.storage.given import RELEASES, given_file, read_given
from nba_shots_dag.storage.store import Facts
from nba_shots_dag.warehouse.tables.shots import SHOOTING_FOULS

game_stage = partial(stage, branch="shots", grain=Grain.GAME, kinds=("parquet",))
_ANOTHER_GAME = "has the id of another game,"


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
    if any(file.has_own_log for file in files) and len({file.digest for file in files}) > 1:
        # Two leagues may use one id, and one game's frames must never meet the other's log.
        why = (
            f"{' and '.join(file.name for file in files)} differ, and have the same game id. "
            "Remove one, or give it another id."
        )
        return {"_files": {file.name: why for file in files}, "rejected": why}
    reasons: dict[str, str | None] = {}
    readable: list[tuple[GameFiles, Tracking, list[str]]] = []
    for file in files:
        try:
            tracking = file.read_tracking()
            readable.append((file, tracking, check_tracking(tracking)))
        except (InputError, UnusableGameError) as error:
            if file.digest:  # It could be read before, so if it can't now, the machine is at fault.
                for path in file.paths.values():
                    content_digest(path)
            reasons[file.name] = _reason(file, error)
    if not readable:
        return {"_files": reasons, "rejected": "{}: {}".format(*next(iter(reasons.items())))}
    best, tracking, doubts = max(readable, key=lambda read: len(read[1]))
    before = task.previous.facts if task.previous else {}
    if before.get("_data", data) != data:
        _require_better_copy(best.name, tracking, before)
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


def _require_better_copy(name: str, tracking: Tracking, held: Facts) -> None:
    """A game that came from one folder gives way only to as much of it from another."""
    was = held["game"]
    if (was["competition"], was["game_date"]) != (tracking.competition.name, tracking.game_date):
        raise NbaShotsError(f"{name} {_ANOTHER_GAME} in {held['_data']}. Give it another id.")
    if len(tracking) < was["frames"]:
        raise NbaShotsError(f"{name} has fewer frames than the copy in {held['_data']}.")


def _reason(files: GameFiles, error: InputError | UnusableGameError) -> str:
    """A game is listed under one of its files, so one of several must name the one at fault."""
    reason = f"{error.cause}. {error.fix}."
    if isinstance(error, InputError) and len(files.paths) > 1:
        return f"{error.path.name}: {reason}"
    return reason


@game_stage(version=2, source=_labels, after=(raw_tracking,), tables=(SHOOTING_FOULS,))
def game_log(task: Task) -> Facts:
    """What the scorer logged, from the play-by-play, the shot chart or both."""
    if task.key.startswith(UNREADABLE):
        return {"skipped": "Its file shows no game id."}
    frames = raw_tracking.store(task.home, task.key).current()
    if frames and _ANOTHER_GAME in frames.facts.get("kept", ""):
        raise NbaShotsError(frames.facts["kept"])
    log = task.source.read_log()
    log.attempts.to_parquet(task.folder / ATTEMPTS_FILE, index=False)
    if log.shooting_fouls is not None:
        task.write(SHOOTING_FOULS, log.shooting_fouls)
    if log.events is not None:
        log.events.to_parquet(task.folder / LOG_FILE, index=False)
    findings = {**log.given, RELEASES: log.releases}
    for name, rows in findings.items():
        if rows is not None:
            rows.to_parquet(given_file(task.folder, name), index=False)
    return {
        "attempts": len(log.attempts),
        "play_by_play": log.events is not None,
        "shot_chart": task.source.has_chart,
        "doubts": log.doubts,
    }


def given(task: Task, name: str) -> pd.DataFrame | None:
    """The provider's own findings of that name, if it has any."""
    return read_given(task.input(game_log).folder, name)


def tracking_of(task: Task) -> Tracking:
    return Tracking.load(task.input(raw_tracking).folder / TRACKING_FILE)
