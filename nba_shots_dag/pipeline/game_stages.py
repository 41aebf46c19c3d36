"""The three stages that each game goes through, as jobs that any worker can run.

A game that cannot be used still gets a result, whose facts say why it was `rejected`. So one bad
file neither fails its neighbours nor is read again before it changes.
"""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import InputError
from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.home import Home
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.pipeline.games import (
    GRAPHS_FILE,
    TRACKING_FILE,
    StoredGame,
    game_store,
    graphs_fingerprint,
    load_shots,
    load_tracking,
    stored_game,
)
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.versions import CODE_VERSIONS
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.releases import OK
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game
from nba_shots_dag.storage.catalog import GameFile, game_files, labels_state
from nba_shots_dag.storage.store import Facts, Output, Store, file_digest, fingerprint
from nba_shots_dag.warehouse.tables.shots import SHOOTING_FOULS, SHOTS


@dataclass(frozen=True)
class GameJob:
    """What one stage should hold for one game, and how to build it."""

    game_id: str
    store: Store
    wanted: str
    build: Callable[[Path], Facts]

    @property
    def is_stale(self) -> bool:
        return not self.store.holds(self.wanted)

    def run(self) -> Output:
        return self.store.ensure(self.wanted, self.build)


def tracking_jobs(project: Project, game_ids: Iterable[str]) -> Iterator[GameJob]:
    catalog = game_files(project.home, project.data)
    for game_id in game_ids:
        if files := catalog.get(game_id):
            named = {file.path.name: file.digest for file in files}
            yield GameJob(
                game_id,
                game_store(project.home, game_id, "raw_tracking"),
                fingerprint(CODE_VERSIONS["raw_tracking"], named),
                partial(_store_tracking, files),
            )


def shots_jobs(project: Project, game_ids: Iterable[str]) -> Iterator[GameJob]:
    home, data = project.home, project.data
    catalog, state = game_files(home, data), labels_state(data)
    for game_id in game_ids:
        if game_id in catalog and (game := stored_game(home, game_id)):
            labels = _labels(data, state).fingerprint(game_id)
            yield GameJob(
                game_id,
                game_store(home, game_id, "corrected_shots"),
                fingerprint(
                    CODE_VERSIONS["corrected_shots"], game.tracking.facts["content"], labels
                ),
                partial(_store_shots, game, data, state),
            )


def graphs_jobs(project: Project, game_ids: Iterable[str]) -> Iterator[GameJob]:
    home, settings = project.home, project.settings.graphs
    for game_id in game_ids:
        if (game := stored_game(home, game_id)) and game.shots:
            yield GameJob(
                game_id,
                game_store(home, game_id, "shot_graphs"),
                graphs_fingerprint(game.shots, settings),
                partial(_store_graphs, home, game, settings),
            )


def run_jobs(jobs: Iterable[GameJob], map_jobs: MapJobs) -> dict[str, Facts]:
    """Run those that are stale. Each game's facts come back, with whether it was `redone`."""
    jobs = list(jobs)
    stale = [job for job in jobs if job.is_stale]
    list(map_jobs(GameJob.run, stale))
    redone = {job.game_id for job in stale}
    return {job.game_id: {**job.run().facts, "redone": job.game_id in redone} for job in jobs}


def stale_games(project: Project, game_ids: list[str]) -> set[str]:
    """The games that any of the three stages has work for."""
    stages = (tracking_jobs, shots_jobs, graphs_jobs)
    return {job.game_id for stage in stages for job in stage(project, game_ids) if job.is_stale}


@lru_cache(maxsize=1)
def _labels(data: Path, state: str) -> LabelSource:
    """One source a process, so a season's shot chart is parsed again only when `state` changes."""
    return LabelSource(data)


def _store_tracking(files: list[GameFile], folder: Path) -> Facts:
    """Of several files with one game, the one with most frames counts."""
    reasons: dict[str, str | None] = {}
    readable: list[tuple[GameFile, Tracking]] = []
    for file in files:
        try:
            readable.append((file, read_game(file.path)))
        except InputError as error:
            if file.digest:  # It could be read before, so if it can't now, the machine is at fault.
                file_digest(file.path)
            reasons[file.path.name] = f"{error.cause}. {error.fix}."
    if not readable:
        name, reason = next(iter(reasons.items()))
        rejected = f"{name}: {reason}"
        return {"files": reasons, "content": fingerprint(rejected), "rejected": rejected}
    best, tracking = max(readable, key=lambda pair: len(pair[1]))
    twice = f"it holds the same game as {best.path.name}, and no more frames. Remove one of them."
    reasons |= {file.path.name: None if file is best else twice for file, _ in readable}
    tracking.save(folder / TRACKING_FILE)
    return {
        "files": reasons,
        "content": fingerprint(CODE_VERSIONS["raw_tracking"], best.digest),
        "game": {
            "game_date": tracking.game_date,
            "home_team_id": tracking.home.team_id,
            "away_team_id": tracking.away.team_id,
            "frames": len(tracking),
        },
        "teams": [dataclasses.asdict(team) for team in (tracking.away, tracking.home)],
        "players": tracking.roster.to_dict("records"),
    }


def _store_shots(game: StoredGame, data: Path, state: str, folder: Path) -> Facts:
    tracked, labels = game.tracking.facts, _labels(data, state)
    if "rejected" in tracked:
        return {"content": tracked["content"], "rejected": tracked["rejected"]}
    try:
        attempts, fouls = labels.attempts(game.id), labels.shooting_fouls(game.id)
    except InputError as error:
        return {"content": tracked["content"], "rejected": str(error)}
    shots = correct_shots(Tracking.load(game.tracking.folder / TRACKING_FILE), attempts)
    SHOTS.write(folder, shots)
    if fouls is not None:
        SHOOTING_FOULS.write(folder, fouls)
    found = shots["status"] == OK
    return {
        "content": tracked["content"],
        "attempts": len(shots),
        "found": int(found.sum()),
        "covered": int(shots["covered"].sum()),
    }


def _store_graphs(home: Home, game: StoredGame, settings: GraphSettings, folder: Path) -> Facts:
    if game.rejected:
        return {"rejected": game.rejected}
    graphs = build_graphs(load_tracking(home, game.id), load_shots(home, [game.id]), settings)
    graphs.save(folder / GRAPHS_FILE)
    return {"graphs": len(graphs), "frames": len(graphs.offsets_s), "neighbours": graphs.k}
