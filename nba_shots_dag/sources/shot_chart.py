"""Attempts and their charted spots, from the NBA's shot chart."""

from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.sources.columns import (
    as_flags,
    as_game_ids,
    as_ids,
    as_numbers,
    as_periods,
    as_whole_numbers,
    refuse_cells,
)
from nba_shots_dag.sources.tables import read_table

REQUIRED = (
    "GAME_ID", "GAME_EVENT_ID", "PLAYER_ID", "TEAM_ID", "PERIOD", "MINUTES_REMAINING",
    "SECONDS_REMAINING", "SHOT_TYPE", "SHOT_MADE_FLAG",
)  # fmt: skip
OPTIONAL = ("PLAYER_NAME", "ACTION_TYPE", "LOC_X", "LOC_Y")
LONGEST_RUN_OF_MAKES = 20


class ShotChart:
    """One shot chart file, parsed once. A bad value costs only the game that it belongs to."""

    def __init__(self, path: Path) -> None:
        table = read_table(path, REQUIRED, [*OPTIONAL, "SHOT_TIME"])
        self.path = path
        # The mirror's shots_fixed.csv holds some of the attempts in shots.csv, with a SHOT_TIME
        # added and LOC_X, LOC_Y overwritten by ball positions in other units.
        self.is_retimed = "SHOT_TIME" in table
        if self.is_retimed:
            table = table.drop(columns=["LOC_X", "LOC_Y"], errors="ignore")
        self._cells = table.reindex(columns=[*REQUIRED[1:], *OPTIONAL]).astype("string")
        self._rows = self._cells.groupby(as_game_ids(path, table["GAME_ID"])).indices
        self._hashes = pd.util.hash_pandas_object(self._cells, index=False).to_numpy()
        outcomes = table["SHOT_MADE_FLAG"].drop_duplicates()
        self.has_only_makes = (
            len(table) > LONGEST_RUN_OF_MAKES
            and len(outcomes) == 1
            and bool(as_flags(path, outcomes).all())
        )

    def __contains__(self, game_id: str) -> bool:
        return game_id in self._rows

    def digest(self, game_id: str) -> bytes:
        """Bytes that change with this game's rows, but not with their order or other games."""
        return np.sort(self._hashes[self._rows[game_id]]).tobytes()

    def attempts(self, game_id: str) -> pd.DataFrame:
        """This game's attempts; `sources.labels` describes the columns."""
        path, shots = self.path, self._cells.iloc[self._rows[game_id]]
        minutes = as_whole_numbers(path, shots["MINUTES_REMAINING"], 0, 12)
        seconds = as_whole_numbers(path, shots["SECONDS_REMAINING"], 0, 59)
        value = shots["SHOT_TYPE"].str[0]
        refuse_cells(path, shots["SHOT_TYPE"], ~value.isin(["2", "3"]), "2PT or 3PT Field Goal")
        return pd.DataFrame(
            {
                "event_id": as_ids(path, shots["GAME_EVENT_ID"]),
                "period": as_periods(path, shots["PERIOD"]),
                "logged_clock": minutes * 60.0 + seconds,
                "shooter_id": as_ids(path, shots["PLAYER_ID"]),
                "shooter_name": shots["PLAYER_NAME"],
                "team_id": as_ids(path, shots["TEAM_ID"]),
                "made": as_flags(path, shots["SHOT_MADE_FLAG"]),
                "points": value.astype("int64"),
                "action_type": shots["ACTION_TYPE"].str.title(),
                # The chart counts tenths of a foot: LOC_Y towards mid-court, and LOC_X across it
                # in the direction opposite to the tracking's y at the near basket.
                "chart_x_ft": as_numbers(path, shots["LOC_Y"], optional=True) / 10,
                "chart_y_ft": -as_numbers(path, shots["LOC_X"], optional=True) / 10,
            }
        )
