"""Training every combination of the swept settings, for comparison alone.

None of them tries for the championship: the best of many, picked on the games that it is scored
on, would look better than it is.
"""

from pathlib import Path

from nba_shots_dag.errors import TooFewGamesError
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.pipeline.games import scorable_games
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.run_records import NETWORK_PREFIX, queue_sweep_runs
from nba_shots_dag.pipeline.training import model_id, train
from nba_shots_dag.storage.store import Facts, Output, Store, fingerprint


def sweep_store(project: Project) -> Store:
    return Store(project.home.league / "model_sweep")


def sweep_is_stale(project: Project, device: str) -> bool:
    wanted = _wanted(project, device)
    return wanted is not None and not sweep_store(project).holds(wanted)


def run_sweep(project: Project, device: str, map_jobs: MapJobs) -> Output | None:
    """Its facts hold `runs`, best first. Combinations that were trained before are not redone."""
    home, games = project.home, scorable_games(project.home)

    def build(_: Path) -> Facts:
        runs = []
        for point, recipe in project.settings.sweep(device):
            try:
                stored = train(home, recipe, games, device, map_jobs)
            except TooFewGamesError as error:
                return {"runs": [], "warnings": [f"No sweep was run. {error}"]}
            queue_sweep_runs(home, stored, point)
            swept = {setting: str(value) for setting, value in point.items()}
            for name, scores in stored.card["scores"].items():
                if name.startswith(NETWORK_PREFIX):
                    runs.append({**swept, "model": name, "brier": scores["brier"]})
        return {"runs": sorted(runs, key=lambda run: run["brier"])}

    wanted = _wanted(project, device)
    return sweep_store(project).ensure(wanted, build) if wanted else None


def _wanted(project: Project, device: str) -> str | None:
    games, points = scorable_games(project.home), project.settings.sweep(device)
    if not (games and points):
        return None
    return fingerprint([model_id(recipe, games) for _, recipe in points])
