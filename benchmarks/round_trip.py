"""Whether a home's games, exported and read back, give the same per-game tables.

    python -m benchmarks.round_trip HOME SCRATCH [GAME ...]

One copy is read as it was exported, and one in metres from centre court with y upwards.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.court import FEET_PER_METRE
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.stage import Grain, Machine, Stage
from nba_shots_dag.pipeline.stages import all_stages
from nba_shots_dag.settings import Settings
from nba_shots_dag.sources.tables.statement import GAME_FILE, read_statement
from nba_shots_dag.storage.export import export_game
from nba_shots_dag.storage.origins import origins

STAGES = [
    stage for stage in all_stages() if all(earlier.grain == Grain.GAME for earlier in stage.lineage)
]


def run_games(data: Path, home: Home, stages: Sequence[Stage] = STAGES) -> Home:
    """By default, every stage that needs no other game."""
    project = Project(home, data.resolve(), Settings())
    project.begin()
    progress = Progress(project, {Grain.GAME: project.adopt(Grain.GAME).origins})
    for stage in stages:
        progress.refresh(stage, progress.keys(Grain.GAME), Machine())
    return home


def restate_in_metres(game: Path) -> None:
    """Rewrite an exported game in metres from centre court, with y upwards."""
    stated = read_statement(game / GAME_FILE)
    court = stated.league.court
    frames, shots = (pd.read_parquet(game / f"{name}.parquet") for name in ("frames", "shots"))
    frames["x"], frames["y"] = frames.x - court.length_ft / 2, court.width_ft / 2 - frames.y
    frames[["x", "y", "z"]] /= FEET_PER_METRE
    shots[["chart_x", "chart_y"]] /= [FEET_PER_METRE, -FEET_PER_METRE]
    frames.to_parquet(game / "frames.parquet")
    shots.to_parquet(game / "shots.parquet")
    stated.units, stated.origin, stated.y_axis = "metres", "centre", "up"
    (game / GAME_FILE).write_text(stated.as_toml(), encoding="utf-8")


def differences(first: Home, second: Home, game_id: str) -> list[str]:
    """The stored files of a game whose values are not exactly the same in two homes."""
    found = []
    for stage in STAGES:
        ours, theirs = (stage.store(home, game_id).current() for home in (first, second))
        if not (ours and theirs) or ours.unusable or theirs.unusable:
            return [f"{stage.name}: {ours and ours.unusable} / {theirs and theirs.unusable}"]
        files = [*ours.folder.glob("*.parquet"), *ours.folder.glob("*.npz")]
        found += [f.name for f in files if not _is_same(f, theirs.folder / f.name)]
    return found


def _is_same(one: Path, other: Path) -> bool:
    if one.suffix == ".parquet":
        return pd.read_parquet(one).equals(pd.read_parquet(other))
    with np.load(one) as ours, np.load(other) as theirs:
        return all(np.array_equal(ours[name], theirs[name]) for name in ours)


def round_trip(home: Home, scratch: Path, game_ids: list[str]) -> dict[str, dict[str, list[str]]]:
    """For each copy, the games that differ from `home`'s, and in which files."""
    for game_id in game_ids:
        export_game(home, game_id, scratch / "feet")
        restate_in_metres(export_game(home, game_id, scratch / "metres"))
    results = {}
    for copy in ("feet", "metres"):
        again = run_games(scratch / copy, Home(scratch / f"{copy}-home"))
        results[copy] = {g: wrong for g in game_ids if (wrong := differences(home, again, g))}
    return results


if __name__ == "__main__":
    source = Home(Path(sys.argv[1]))
    games = sys.argv[3:] or list(origins(source, "games"))
    for name, differing in round_trip(source, Path(sys.argv[2]), games).items():
        print(f"{name}: {len(games) - len(differing)} of {len(games)} games the same", differing)
