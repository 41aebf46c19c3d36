"""Naming a shot as GAME:EVENT, and the row that describes it wherever it is listed."""

import re
from typing import Any, NamedTuple, Self

import pandas as pd
import pyarrow as pa

from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.basketball.competition import COMPETITIONS, Competition
from nba_shots_dag.warehouse.reader import Warehouse

Shot = dict[str, Any]

# The fourth and fifth digits of a game id are the year in which its season began.
SEASON_SQL = """printf('20%s-%02d', game_id[4:5], (try_cast(game_id[4:5] AS INTEGER) + 1) % 100)"""

# Simulated games have no video, and their ids may be those of real games.
_DESCRIBED = f"""
SELECT game_id || ':' || event_id AS shot, game_id, event_id, game_date::TEXT AS date, period,
    printf('%d:%02d', floor(logged_clock / 60)::INTEGER, floor(logged_clock % 60)::INTEGER)
        AS clock,
    shooter_id, coalesce(player_name, shooter_name, 'Player ' || shooter_id) AS shooter,
    shots.team_id, attack.abbreviation AS team, opponent_id, defence.abbreviation AS opponent,
    action_type, made, points, assisted, p_make, expected_points, x_ft, y_ft, shot_distance_ft,
    closest_defender_ft, shot_clock, description, status, competition, season, playoffs,
    CASE WHEN NOT (SELECT simulated FROM provenance) THEN
        'https://www.nba.com/stats/events?GameEventID=' || event_id || '&GameID=' || game_id
        || '&Season=' || {SEASON_SQL} || '&flag=1&title=' || url_encode(coalesce(description, ''))
    END AS video_url
FROM (FROM shots WHERE {{condition}}) AS shots
LEFT JOIN shot_quality USING (game_id, event_id)
LEFT JOIN (SELECT game_id, game_date FROM games WHERE status = 'ok') USING (game_id)
LEFT JOIN players ON player_id = shooter_id
LEFT JOIN teams AS attack ON attack.team_id = shots.team_id
LEFT JOIN teams AS defence ON defence.team_id = opponent_id
ORDER BY game_date, game_id, period, logged_clock DESC, event_id
"""


class ShotId(NamedTuple):
    game_id: str
    event_id: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read GAME:EVENT. The game id may have lost its leading zeros."""
        parts = re.fullmatch(r"\s*([0-9]{1,10})\s*:\s*([0-9]{1,9})\s*", text)
        if parts is None:
            raise NotFoundError(
                f'"{text[:60]}" does not name a shot. Write GAME:EVENT, such as 0021500492:25.'
            )
        return cls(parts[1].zfill(10), int(parts[2]))

    def __str__(self) -> str:
        return f"{self.game_id}:{self.event_id}"


def shots_where(warehouse: Warehouse, condition: str, **parameters: Any) -> pd.DataFrame:
    """The attempts that meet an SQL condition on `shots`, in order of play."""
    return warehouse.table(_DESCRIBED.format(condition=condition), **parameters)


def shots_named(warehouse: Warehouse, named: pd.DataFrame) -> pd.DataFrame:
    """The rows of `named`, which has `game_id` and `event_id`, with each shot described."""
    described = shots_where(
        warehouse,
        "(game_id, event_id) IN (SELECT unnest($games::TEXT[]), unnest($events::INTEGER[]))",
        games=named["game_id"].tolist(),
        events=named["event_id"].tolist(),
    )
    return named.merge(described, on=["game_id", "event_id"])


def find_attempt(warehouse: Warehouse, shot: str) -> Shot:
    """The logged attempt that GAME:EVENT names, with or without tracking."""
    shot_id = ShotId.parse(shot)
    sql = _DESCRIBED.format(condition="game_id = $game_id AND event_id = $event_id")
    for row in warehouse.rows(sql, **shot_id._asdict()):
        return row
    raise NotFoundError(f"There is no shot {shot_id}: {_why_unknown(warehouse, shot_id)}")


def find_shot(warehouse: Warehouse, shot: str) -> Shot:
    """The same, but only if its release was found."""
    attempt = find_attempt(warehouse, shot)
    if attempt["status"] != "ok":
        nearest = _nearest_tracked(warehouse, ShotId.parse(shot))
        raise NotFoundError(
            f"Shot {attempt['shot']} ({headline(attempt)}) is in the scorer's log, but there is "
            f"no tracking of its release: {attempt['status']}. {nearest}"
        )
    return attempt


def competition_of(shot: Shot) -> Competition:
    return COMPETITIONS[shot["competition"]]


def period_name(period: int) -> str:
    return f"Q{period}" if period <= 4 else f"OT{period - 4}"


def headline(shot: Shot) -> str:
    return f"{shot['shooter']}, {period_name(shot['period'])} {shot['clock']}"


def records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as plain Python values, with None for whatever is missing."""
    return pa.Table.from_pandas(rows, preserve_index=False).to_pylist()


def _why_unknown(warehouse: Warehouse, shot_id: ShotId) -> str:
    files = warehouse.rows(
        "SELECT status, reason FROM games WHERE game_id = $game ORDER BY status",
        game=shot_id.game_id,
    )
    if not files:
        return f"game {shot_id.game_id} is not in this home. {_nearest_tracked(warehouse, shot_id)}"
    if files[0]["status"] != "ok":
        return f"its game was rejected. {files[0]['reason']}"
    return (
        f"event {shot_id.event_id} of that game is not a field-goal attempt. "
        + _nearest_tracked(warehouse, shot_id)
    )


def _nearest_tracked(warehouse: Warehouse, shot_id: ShotId) -> str:
    rows = warehouse.rows(
        """SELECT game_id || ':' || event_id AS shot FROM shots WHERE status = 'ok'
        ORDER BY game_id != $game_id, game_id, abs(event_id - $event_id), event_id LIMIT 3""",
        **shot_id._asdict(),
    )
    tracked = ", ".join(row["shot"] for row in rows)
    return f"Shots with tracking include {tracked}." if rows else "No shot here has tracking."
