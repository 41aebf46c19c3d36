"""Attempts and their charted spots, from the NBA's shot chart."""

from pathlib import Path

import pandas as pd

from nba_shots_dag.sources.files.columns import (
    as_flags,
    as_ids,
    as_numbers,
    as_periods,
    as_whole_numbers,
    refuse_cells,
)

REQUIRED = (
    "GAME_ID", "GAME_EVENT_ID", "PLAYER_ID", "TEAM_ID", "PERIOD", "MINUTES_REMAINING",
    "SECONDS_REMAINING", "SHOT_TYPE", "SHOT_MADE_FLAG",
)  # fmt: skip
OPTIONAL = ("PLAYER_NAME", "ACTION_TYPE", "LOC_X", "LOC_Y", "GAME_DATE")


def charted_attempts(path: Path, rows: pd.DataFrame) -> pd.DataFrame:
    """One game's `rows` of a chart as attempts; `sources.game_log` describes the columns."""
    shots = rows.reindex(columns=[*REQUIRED, *OPTIONAL]).astype("string")
    minutes = as_whole_numbers(path, shots["MINUTES_REMAINING"], 0, 59)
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
