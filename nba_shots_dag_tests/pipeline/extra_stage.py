"""All that a new per-game stage with a table takes. Importing this file adds it."""

import pandas as pd

from nba_shots_dag.pipeline.games import corrected_shots
from nba_shots_dag.pipeline.stage import Grain, stage
from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import GAME_ID
from nba_shots_dag.warehouse.tables.shots import SHOTS

MAKES = Table(
    "makes", "One row per game.", ("game_id",), (GAME_ID, Column("makes", "INTEGER", "Its makes."))
)


@stage(branch="shots", grain=Grain.GAME, version=1, inputs=(corrected_shots,), tables=(MAKES,))
def count_makes(task):
    """How many shots went in."""
    task.write(MAKES, pd.DataFrame({"game_id": [task.key], "makes": task.read(SHOTS).made.sum()}))
    return {}
