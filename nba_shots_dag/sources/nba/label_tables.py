"""A file of play-by-play or of shot chart rows, for any number of games."""

import hashlib
from pathlib import Path

import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.columns import FLAGS, as_game_ids
from nba_shots_dag.sources.files.read_table import (
    EXPORT_AGAIN,
    JSON_START,
    letters,
    read_table,
    require_columns,
)
from nba_shots_dag.sources.nba import play_by_play, shot_chart
from nba_shots_dag.sources.nba import play_by_play_v2 as v2
from nba_shots_dag.sources.nba import play_by_play_v3 as v3
from nba_shots_dag.sources.nba.seasons import table_name
from nba_shots_dag.sources.provider import Kind

_GAME_AND_PERIOD = play_by_play.REQUIRED_COLUMNS
# The column that numbers the events says which columns a table must have, and which it may.
LAYOUTS = {
    "GAME_EVENT_ID": (shot_chart.REQUIRED, (*shot_chart.OPTIONAL, "SHOT_TIME")),
    "ACTIONNUMBER": ((*_GAME_AND_PERIOD, *v3.COLUMNS), v3.OPTIONAL_COLUMNS),
    "EVENTNUM": ((*_GAME_AND_PERIOD, *v2.COLUMNS), v2.OPTIONAL_COLUMNS),
}
COLUMNS = [name for must, may in LAYOUTS.values() for name in (*must, *may)]


def unknown_kind(path: Path) -> InputError:
    return InputError(
        path,
        "it is not a game, a play-by-play or a shot chart",
        "If it should be, save it as CSV or JSON under the NBA's column names",
    )


class LabelTable:
    """Cells stay text until a game is read, so a bad value costs only the game that it is in."""

    def __init__(self, path: Path) -> None:
        cells = _in_its_layout(path, read_table(path, optional=COLUMNS, others=False))
        chart = Kind.RETIMED_CHART if "SHOT_TIME" in cells else Kind.CHART
        self.kind = chart if "GAME_EVENT_ID" in cells else Kind.PLAY_BY_PLAY
        if self.kind is Kind.RETIMED_CHART:
            cells = cells.drop(columns=["LOC_X", "LOC_Y"], errors="ignore")
        self.cells, self.game_of_row = cells, as_game_ids(path, cells["GAME_ID"])
        self._places = cells.groupby(self.game_of_row.array).indices
        self.rows_of_one_outcome = 0
        """All its rows, if it is a chart of makes alone or of misses alone."""
        if self.kind is not Kind.PLAY_BY_PLAY:
            outcomes = cells["SHOT_MADE_FLAG"].drop_duplicates().str.lower().map(FLAGS)
            self.rows_of_one_outcome = len(cells) if outcomes.nunique() == 1 else 0

    @property
    def game_ids(self) -> list[str]:
        return list(map(str, self._places))

    def rows(self, game_id: str) -> pd.DataFrame:
        return self.cells.iloc[self._places.get(game_id, [])]

    def digests(self) -> dict[str, str]:
        """For each game, text that changes with its rows. A chart's rows have no order."""
        cells = self.cells.drop(columns="GAME_ID").sort_index(axis="columns")
        columns = (cells[name].to_numpy(object, na_value="") for name in cells)
        rows = ["\t".join(row) for row in zip(*columns, strict=True)]
        in_order = list if self.kind is Kind.PLAY_BY_PLAY else sorted
        digests = {}
        for game_id, places in self._places.items():
            text = "\n".join([*cells, *in_order(rows[place] for place in places)])
            text += str(self.rows_of_one_outcome)
            digests[str(game_id)] = hashlib.sha256(text.encode()).hexdigest()[:16]
        return digests


def label_table(path: Path, start: str) -> LabelTable:
    """The table in a file whose text begins with `start`, or the reason why it is none."""
    if table_name(path):
        cause = "it is named like a player table, but is not in a folder named after a season"
        raise InputError(path, cause, "Move it to a folder like seasons/2015-16")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(path, "it is a spreadsheet's own format", "Save it as CSV")
    # A header comes first, so a large file of another kind need not be read. JSON has no header.
    words = letters(start)
    if not (JSON_START.match(start) or any(letters(name) in words for name in LAYOUTS)):
        raise unknown_kind(path)
    return LabelTable(path)


def _in_its_layout(path: Path, cells: pd.DataFrame) -> pd.DataFrame:
    layout = next((name for name in LAYOUTS if name in cells), None)
    if cells.empty and "GAME_ID" in cells:
        raise InputError(path, "it has a header but no rows", EXPORT_AGAIN)
    if layout is None:
        raise unknown_kind(path)
    if layout == "EVENTNUM" and "PLAYER1_ID" not in cells:
        raise InputError(
            path,
            "this play-by-play has no player ids (the v1 layout), so it names no shooter",
            "Replace it with v2 or v3 play-by-play",
        )
    must, may = LAYOUTS[layout]
    # One layout's TEAM_ID is another's TEAMID.
    spelling = {letters(name): name for name in (*must, *may)}
    cells = cells.rename(columns=lambda name: spelling.get(letters(name), name))
    require_columns(path, list(cells), must)
    return cells.filter([*must, *may])
