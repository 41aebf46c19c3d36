"""Players' listed heights, from the optional HEIGHT column of each season's `player_index`."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.columns import as_ids, refuse_cells
from nba_shots_dag.sources.files.read_table import read_table
from nba_shots_dag.sources.nba.seasons import list_seasons, season_files, season_folder, table_name

HEIGHT_IN = (54, 96)
_CELL = r"""^(?:([4-7])[-'] ?)?([0-9]{1,2}(?:\.[0-9]+)?)"?$"""


class Heights(NamedTuple):
    height_in: dict[int, float]  # by player id
    warnings: list[str]


def read_heights(data_folders: Iterable[Path]) -> Heights:
    """A later season's figure stands. A file at fault is left out: a model can do without it."""
    seasons = sorted((season, data) for data in data_folders for season in list_seasons(data))
    heights = Heights({}, [])
    for season, data in seasons:
        for path in season_files(season_folder(data, season)):
            try:
                heights.height_in.update(_read(path) if table_name(path) == "player_index" else {})
            except InputError as error:
                heights.warnings.append(f"Heights were left out. {error}")
    return heights


def _read(path: Path) -> dict[int, float]:
    """From cells such as 6-7, 6'7" or 79."""
    cells = read_table(path, ["PERSON_ID"], optional=["HEIGHT"], others=False)
    if "HEIGHT" not in cells:
        return {}
    cells = cells.dropna(subset="HEIGHT")
    feet, rest = (part.astype(float) for _, part in cells.HEIGHT.str.extract(_CELL).items())
    inches = (12 * feet + rest.where(rest < 12)).fillna(rest)
    expected = "feet and inches such as 6-7 (not the date that a spreadsheet makes of it)"
    refuse_cells(path, cells.HEIGHT, ~inches.between(*HEIGHT_IN), expected)
    return pd.Series(inches.to_numpy(), as_ids(path, cells.PERSON_ID)).to_dict()
