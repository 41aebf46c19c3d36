"""The credit for shots: the ratings of players and teams, and the page on them."""

import pandas as pd

from nba_shots_dag.pipeline.games import corrected_shots, possessions
from nba_shots_dag.pipeline.league import rosters
from nba_shots_dag.pipeline.registry import shot_model
from nba_shots_dag.pipeline.scores import model_stage
from nba_shots_dag.pipeline.stage import Task
from nba_shots_dag.pipeline.values import shot_values
from nba_shots_dag.ratings.definitions import PLAYER, TEAM
from nba_shots_dag.ratings.ledger import valued_shots
from nba_shots_dag.storage.store import Facts
from nba_shots_dag.warehouse.tables.games import PLAYERS, TEAMS
from nba_shots_dag.warehouse.tables.model import MODEL_CHECKS
from nba_shots_dag.warehouse.tables.possessions import POSSESSIONS
from nba_shots_dag.warehouse.tables.ratings import PLAYER_RATINGS, RATING_RELIABILITY, TEAM_RATINGS
from nba_shots_dag.warehouse.tables.shots import FOULED_MISSES, SHOTS
from nba_shots_dag.warehouse.tables.values import SHOT_VALUES

_VALUED = (shot_values, corrected_shots, possessions)


def _shots(task: Task) -> pd.DataFrame:
    return valued_shots(*map(task.read, (SHOT_VALUES, SHOTS, FOULED_MISSES, POSSESSIONS)))


@model_stage(version=1, inputs=_VALUED, tables=(PLAYER_RATINGS, TEAM_RATINGS, RATING_RELIABILITY))
def ratings(task: Task) -> Facts:
    """Players' and teams' credit for shooting, passing and defending, and whether it repeats."""
    from nba_shots_dag.ratings.credit import rate_all

    rated = rate_all(_shots(task))
    for table, rows in zip(ratings.tables, rated, strict=True):
        task.write(table, rows)
    return {"ratings": len(rated.reliability), "ranked": int(rated.reliability["repeats"].sum())}


@model_stage(
    version=2,
    inputs=(*_VALUED, rosters, shot_model, ratings),
    page="ratings.html",
    kinds=("html",),
)
def ratings_report(task: Task) -> Facts:
    """One page for coaches: what shots are worth, and who deserves the credit."""
    from nba_shots_dag.ratings.credit import Rated
    from nba_shots_dag.reports.ratings import write_ratings_report

    write_ratings_report(
        task.page,
        _shots(task),
        Rated(*map(task.read, ratings.tables)),
        {
            PLAYER: task.read(PLAYERS).set_index("player_id")["player_name"],
            TEAM: task.read(TEAMS).set_index("team_id")["name"],
        },
        simulated=task.home.simulated,
        failed_checks=task.read(MODEL_CHECKS).query("not passed")["detail"].tolist(),
    )
    return {}
