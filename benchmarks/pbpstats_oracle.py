"""pbpstats' possessions of a game, worked out with no network."""

import json
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd
from pbpstats.data_loader import StatsNbaPossessionFileLoader, StatsNbaPossessionLoader

BOUNDARY = ["game_id", "period", "team_id", "start_clock", "end_clock"]


def save_as_response(csv: Path, folder: Path) -> Path:
    """Lay out a v2 file in `folder` as pbpstats wants it, and return the response's path."""
    events = pd.read_csv(csv, dtype={"GAME_ID": str}).convert_dtypes()
    game_id = events["GAME_ID"].iloc[0]
    rows = events.to_numpy(object, na_value=None).tolist()
    response = folder / "pbp" / f"stats_{game_id}.json"
    _save(response, list(events), rows)
    for side in ("home", "away"):
        _save(folder / "game_details" / f"stats_{side}_shots_{game_id}.json", [], [])
    return response


def _save(path: Path, headers: list[str], rows: list[list[Any]]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"resultSets": [{"headers": headers, "rowSet": rows}]}))


def their_possessions(response: Path) -> list[dict[str, Any]] | None:
    """None if pbpstats gives up on the game, or would ask the network about it."""
    game_id = response.stem.removeprefix("stats_")
    files = StatsNbaPossessionFileLoader(str(response.parents[1]))
    with patch("requests.get", side_effect=ConnectionError("pbpstats must stay offline")):
        try:
            return [_row(game_id, each) for each in StatsNbaPossessionLoader(game_id, files).items]
        except Exception:  # Its refusals share no narrower class.
            return None


def _row(game_id: str, possession: Any) -> dict[str, Any]:
    team_id, last = possession.offense_team_id, possession.events[-1]
    before = possession.previous_possession
    start = possession.events[0] if before is None else before.events[-1]
    return {
        "game_id": game_id,
        "period": possession.period,
        "team_id": team_id,
        "start_clock": start.seconds_remaining,
        "end_clock": last.seconds_remaining,
        "points": last.score[team_id] - start.score[team_id],
        "counted": last.count_as_possession,
        "line_ups": last.current_players,  # Asked for so that both are timed on the same job.
    }


def paired(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """The counted possessions of both, with `_merge` saying whose each boundary is."""
    ours = ours[ours["game_id"].isin(theirs["game_id"])]
    left, right = (rows[rows["counted"]].drop_duplicates(BOUNDARY) for rows in (ours, theirs))
    return left.merge(right, "outer", BOUNDARY, suffixes=("", "_theirs"), indicator=True)
