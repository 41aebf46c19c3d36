"""Attempts and shooting fouls from one game's play-by-play, in the NBA's v2 or v3 layout."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.action_types import ACTION_TYPES
from nba_shots_dag.sources.columns import (
    as_clock_seconds,
    as_game_ids,
    as_ids,
    as_periods,
    refuse_cells,
)
from nba_shots_dag.sources.tables import read_table, require_columns

MADE_SHOT, MISSED_SHOT, FREE_THROW, REBOUND, FOUL = 1, 2, 3, 4, 6
SHOOTING_FOUL, SHOOTING_BLOCK_FOUL = 2, 29

V2_COLUMNS = (
    "EVENTNUM", "EVENTMSGTYPE", "EVENTMSGACTIONTYPE", "PCTIMESTRING", "HOMEDESCRIPTION",
    "VISITORDESCRIPTION", "PLAYER1_ID", "PLAYER1_NAME", "PLAYER1_TEAM_ID", "PLAYER2_ID",
    "PLAYER2_TEAM_ID", "PLAYER3_ID",
)  # fmt: skip
V3_COLUMNS = (
    "ACTIONNUMBER", "CLOCK", "TEAMID", "PERSONID", "PLAYERNAME", "DESCRIPTION", "ACTIONTYPE",
    "SUBTYPE",
)  # fmt: skip


@dataclass(frozen=True)
class PlayByPlay:
    """What the scorer logged; `sources.labels` describes the columns."""

    path: Path
    attempts: pd.DataFrame
    shooting_fouls: pd.DataFrame


def read_play_by_play(path: Path, game_id: str) -> PlayByPlay | None:
    """Read the events of `game_id`; None if the file has a header but no events."""
    table = read_table(path, ["GAME_ID", "PERIOD"], [*V2_COLUMNS, *V3_COLUMNS, "PLAYERNAMEI"])
    if table.empty:
        return None
    game_ids = as_game_ids(path, table["GAME_ID"])
    if not (game_ids == game_id).any():
        cause = f"it holds game {game_ids.iloc[0]}, not game {game_id}"
        raise InputError(path, cause, "Name each play-by-play file after the game in it")
    events = table[game_ids == game_id]
    return _read_v3(path, events) if "ACTIONNUMBER" in events else _read_v2(path, events)


def _read_v2(path: Path, events: pd.DataFrame) -> PlayByPlay:
    if "EVENTNUM" in events and "PLAYER1_ID" not in events:
        raise InputError(
            path,
            "this play-by-play has no player ids (the v1 layout), so it names no shooter",
            "Replace it with v2 or v3 play-by-play, or delete it and give a shot chart",
        )
    require_columns(path, list(events), V2_COLUMNS)
    kind = as_ids(path, events["EVENTMSGTYPE"])
    code = as_ids(path, events["EVENTMSGACTIONTYPE"], optional=True)

    shots = events[kind.isin([MADE_SHOT, MISSED_SHOT])]
    sides = shots[["HOMEDESCRIPTION", "VISITORDESCRIPTION"]].fillna("")
    description = (sides["HOMEDESCRIPTION"] + " " + sides["VISITORDESCRIPTION"]).str.strip()
    attempts = _when(path, shots, "EVENTNUM", "PCTIMESTRING").assign(
        shooter_id=as_ids(path, shots["PLAYER1_ID"]),
        shooter_name=shots["PLAYER1_NAME"],
        team_id=as_ids(path, shots["PLAYER1_TEAM_ID"]),
        made=kind[shots.index] == MADE_SHOT,
        points=_points(path, description.rename("the description")),
        action_type=code[shots.index].map(ACTION_TYPES),
        description=description,
        assisted=_optional_ids(path, shots["PLAYER2_ID"]).notna(),
        blocked=_optional_ids(path, shots["PLAYER3_ID"]).notna(),
    )

    fouls = events[(kind == FOUL) & code.isin([SHOOTING_FOUL, SHOOTING_BLOCK_FOUL])]
    shooting_fouls = _when(path, fouls, "EVENTNUM", "PCTIMESTRING").assign(
        fouler_id=_optional_ids(path, fouls["PLAYER1_ID"]),
        fouler_team_id=_optional_ids(path, fouls["PLAYER1_TEAM_ID"]),
        drawn_by_id=_optional_ids(path, fouls["PLAYER2_ID"]),
        drawn_by_team_id=_optional_ids(path, fouls["PLAYER2_TEAM_ID"]),
    )
    return PlayByPlay(path, attempts, shooting_fouls)


def _read_v3(path: Path, events: pd.DataFrame) -> PlayByPlay:
    require_columns(path, list(events), V3_COLUMNS)
    events = events.fillna({"ACTIONTYPE": "", "SUBTYPE": "", "DESCRIPTION": ""})
    kind = events["ACTIONTYPE"].str.lower().str.strip(" .")
    shots = events[kind.isin(["made shot", "missed shot"])]
    # A block is a row of its own, under the number of the shot.
    blocks = events[events["DESCRIPTION"].str.contains(r"\([0-9]+ BLK\)", case=False)]
    attempts = _when(path, shots, "ACTIONNUMBER", "CLOCK").assign(
        shooter_id=as_ids(path, shots["PERSONID"]),
        shooter_name=shots.get("PLAYERNAMEI", shots["PLAYERNAME"]),
        team_id=as_ids(path, shots["TEAMID"]),
        made=kind[shots.index] == "made shot",
        points=_points(path, shots["DESCRIPTION"]),
        action_type=shots["SUBTYPE"].str.title(),
        description=shots["DESCRIPTION"],
        assisted=shots["DESCRIPTION"].str.contains(r" AST\)", case=False),
        blocked=shots["ACTIONNUMBER"].isin(blocks["ACTIONNUMBER"]),
    )
    return PlayByPlay(path, attempts, _v3_shooting_fouls(path, events, kind))


def _v3_shooting_fouls(path: Path, events: pd.DataFrame, kind: pd.Series) -> pd.DataFrame:
    """v3 does not say who was fouled, so that is whoever takes the next free throw."""
    subtype = events["SUBTYPE"].str.lower()
    is_foul = (kind == "foul") & subtype.str.startswith("shooting")
    is_free_throw = (kind == "free throw") & ~subtype.str.contains("technical")
    stoppages = events[is_foul | is_free_throw]
    takers = stoppages[["PERSONID", "TEAMID"]].where(is_free_throw[stoppages.index], axis="index")
    fouls = events[is_foul]
    fouled = takers.groupby([stoppages["PERIOD"], stoppages["CLOCK"]]).bfill().loc[fouls.index]
    return _when(path, fouls, "ACTIONNUMBER", "CLOCK").assign(
        fouler_id=_optional_ids(path, fouls["PERSONID"]),
        fouler_team_id=_optional_ids(path, fouls["TEAMID"]),
        drawn_by_id=_optional_ids(path, fouled["PERSONID"]),
        drawn_by_team_id=_optional_ids(path, fouled["TEAMID"]),
    )


def _when(path: Path, events: pd.DataFrame, number: str, clock: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "event_id": as_ids(path, events[number]),
            "period": as_periods(path, events["PERIOD"]),
            "logged_clock": as_clock_seconds(path, events[clock]),
        }
    )


def _points(path: Path, description: pd.Series) -> pd.Series:
    """Only the description tells a three from a two, so a shot without one is refused."""
    wrong = description == ""
    refuse_cells(path, description.mask(wrong), wrong, "the scorer's description of the shot")
    return 2 + description.str.contains("3PT", case=False).astype("int64")


def _optional_ids(path: Path, column: pd.Series) -> pd.Series:
    """The play-by-play writes 0 for nobody."""
    return as_ids(path, column, optional=True).replace(0, pd.NA)
