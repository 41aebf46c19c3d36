"""The stages that say what every shot was worth."""

import shutil

import pandas as pd

from nba_shots_dag.pipeline.games import corrected_shots, possessions
from nba_shots_dag.pipeline.league import game_list
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.scores import model_stage, shot_quality
from nba_shots_dag.pipeline.stage import Source, Task
from nba_shots_dag.sources.nba.history import pool_charts, read_history
from nba_shots_dag.storage.origins import origins
from nba_shots_dag.storage.store import Facts
from nba_shots_dag.value.checks import CHECKS, value_faults
from nba_shots_dag.value.shot_values import Games, value_shots
from nba_shots_dag.warehouse.tables.games import GAMES
from nba_shots_dag.warehouse.tables.model import SHOT_CHANCES
from nba_shots_dag.warehouse.tables.possessions import EVENTS, POSSESSIONS
from nba_shots_dag.warehouse.tables.shots import FOULED_MISSES, SHOTS
from nba_shots_dag.warehouse.tables.values import SHOT_VALUES

_HISTORY_FILE = "history.parquet"


def _charts(progress: Progress, _: str) -> Source:
    """The home's charts, each with its file. That is None if only the stored rows are left."""
    project, last = progress.project, progress.result(shot_history)
    known, folders = last.facts["_warnings"] if last else {}, origins(project.home, "charts")
    paths = {digest: project.catalog(there).charts.get(digest) for digest, there in folders.items()}
    paths = {digest: path for digest, path in paths.items() if path or digest in known}
    return Source(sorted(paths), paths)


@model_stage(version=1, source=_charts)
def shot_history(task: Task) -> Facts:
    """Every attempt in the shot charts, of any game or season: the record of how players shoot."""
    paths, last = task.source, task.previous
    # Each chart's attempts are kept too, so that only a new or changed chart is read.
    known = last.facts["_warnings"] if last else {}
    can_reuse = last and last.facts["_version"] == shot_history.version and not task.redo
    warnings, charts = {}, []
    for digest in sorted(paths):
        file = task.folder / f"{digest}.chart"
        if last and digest in known and (can_reuse or not paths.get(digest)):
            shutil.copyfile(last.folder / file.name, file)
            warnings[digest] = known[digest]
        else:
            rows, warnings[digest] = read_history(paths[digest])
            rows.to_parquet(file, index=False)
        charts.append(pd.read_parquet(file))
    history, lone = pool_charts(charts)
    history.to_parquet(task.folder / _HISTORY_FILE, index=False)
    said = [warning for some in warnings.values() for warning in some]
    if lone:
        said.append(
            f"The shooters' history leaves out {lone:,} charted attempts, because their games "
            "list only some of a team's players. Add the league's whole shot chart."
        )
    return {
        "attempts": len(history),
        "games": history["game_id"].nunique(),
        "warnings": said,
        "_warnings": warnings,
    }


@model_stage(
    version=2,
    inputs=(corrected_shots, possessions, game_list, shot_quality, shot_history),
    tables=(SHOT_VALUES,),
    checks=CHECKS,
)
def shot_values(task: Task) -> Facts:
    """One row per attempt or fouled miss, tracked or not: what it was worth, with free throws."""
    used = task.read(GAMES).query("status == 'ok'")
    tables = (SHOTS, FOULED_MISSES, SHOT_CHANCES, EVENTS, POSSESSIONS)
    games = Games(used[["game_id", "game_date", "competition"]], *map(task.read, tables))
    values = value_shots(games, pd.read_parquet(task.input(shot_history).folder / _HISTORY_FILE))
    task.write(SHOT_VALUES, values)
    return {
        "shots": len(values),
        "tracked": int(values["tracked"].sum()),
        "fouled_misses": int(values["fouled_miss"].sum()),
        "faults": value_faults(values),
    }
