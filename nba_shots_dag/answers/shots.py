"""Naming a shot as GAME:EVENT, and the row that describes it wherever it is listed."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.relations import RELEASES, SOUND
from nba_shots_dag.basketball.competition import Competition, competition_named
from nba_shots_dag.warehouse.reader import Warehouse

if TYPE_CHECKING:
    import pandas as pd

Shot = Mapping[str, Any]

# Simulated games have no video, and their ids may be those of real games.
VIDEO_URL = """CASE WHEN competition = 'NBA' AND NOT (SELECT simulated FROM provenance) THEN
    'https://www.nba.com/stats/events?GameEventID=' || event_id
    || '&GameID=' || url_encode(game_id) || '&Season=' || url_encode(season)
    || '&flag=1&title=' || url_encode(coalesce(description, '')) END"""


def minutes_and_seconds(column: str) -> str:
    """The SQL for a clock such as 1:05."""
    return f"printf('%d:%02d', floor({column} / 60)::INTEGER, floor({column} % 60)::INTEGER)"


def described(condition: str) -> str:
    """The query for the attempts and fouled misses that meet a condition, in order of play.

    Until a home has `shot_values`, its sound shots are valued without free throws.
    """
    return f"""
SELECT game_id || ':' || event_id AS shot, game_id, event_id, game_date::TEXT AS date, period,
    {minutes_and_seconds("logged_clock")} AS clock,
    shooter_id, coalesce(player_name, shooter_name, 'Player ' || shooter_id) AS shooter,
    shots.team_id, attack.abbreviation AS team, opponent_id, defence.abbreviation AS opponent,
    action_type, made, points, assisted, p_make, expected_points, x_ft, y_ft, shot_distance_ft,
    closest_defender_ft, shot_clock, description, status, competition, season, playoffs,
    blocked, fouled, possession_id, release_unix_ms, passer_id, defender_id, dribbles,
    touch_seconds, release_clock,
    doubts, mended, fouled_miss, coalesce(with_free_throws, false) AS with_free_throws,
    coalesce(full_expected_points, expected_points) AS full_expected_points,
    coalesce(points_scored, CASE WHEN {SOUND} AND NOT fouled_miss THEN points * made::INTEGER END)
        AS points_scored,
    p_foul, p_offensive_rebound, shooter_p_make, shooter_expected_points, waiting_points,
    {VIDEO_URL} AS video_url
FROM (FROM {RELEASES} WHERE {condition}) AS shots
LEFT JOIN shot_quality USING (game_id, event_id)
LEFT JOIN (
    SELECT game_id, event_id, fouled IS NOT NULL AS with_free_throws, points_scored, p_foul,
        expected_points AS full_expected_points, p_offensive_rebound, shooter_p_make,
        shooter_expected_points, waiting_points
    FROM shot_values
) USING (game_id, event_id)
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
        """Read GAME:EVENT. The game's id is any text, so the last colon parts the two."""
        game_id, _, event_id = (part.strip() for part in text.rpartition(":"))
        if not (game_id and re.fullmatch("[0-9]{1,9}", event_id)):
            raise NotFoundError(
                f'"{text[:60]}" does not name a shot. Write GAME:EVENT, such as 0021500477:60.'
            )
        return cls(game_id, int(event_id))

    def __str__(self) -> str:
        return f"{self.game_id}:{self.event_id}"


def game_named(warehouse: Warehouse, typed: str) -> str:
    """The game with this id, or else the one whose id it is without leading zeros; or `typed`."""
    rows = warehouse.rows(
        "SELECT DISTINCT game_id FROM games WHERE ltrim(game_id, '0') = ltrim($typed, '0')",
        typed=typed,
    )
    return rows[0]["game_id"] if len(rows) == 1 else typed


def shots_named(warehouse: Warehouse, named: "pd.DataFrame") -> "pd.DataFrame":
    """The rows of `named`, which has `game_id` and `event_id`, with each shot described."""
    is_named = "(game_id, event_id) IN (SELECT unnest($games::TEXT[]), unnest($events::INTEGER[]))"
    shots = warehouse.table(
        described(is_named), games=named["game_id"].tolist(), events=named["event_id"].tolist()
    )
    return named.merge(shots, on=["game_id", "event_id"])


def find_attempt(warehouse: Warehouse, shot: str) -> Shot:
    """The logged attempt or fouled miss that GAME:EVENT names, with or without tracking."""
    game_id, event_id = ShotId.parse(shot)
    shot_id = ShotId(game_named(warehouse, game_id), event_id)
    sql = described("game_id = $game_id AND event_id = $event_id")
    for row in warehouse.rows(sql, **shot_id._asdict()):
        return row
    raise NotFoundError(f"There is no shot {shot_id}: {_why_unknown(warehouse, shot_id)}")


def find_release(warehouse: Warehouse, shot: str) -> Shot:
    """The same, but only if its release was found."""
    attempt = find_attempt(warehouse, shot)
    if attempt["status"] != "ok":
        why = (
            f"is in the scorer's log, but there is no tracking of its release: {attempt['status']}"
        )
        raise _unusable(warehouse, attempt, why)
    return attempt


def find_shot(warehouse: Warehouse, shot: str) -> Shot:
    """The same, but only if it is also free of doubts, as the model's shots are."""
    found = find_release(warehouse, shot)
    if found["fouled_miss"]:
        raise _unusable(
            warehouse, found, "is a fouled miss, so it has no similar plays or explanation"
        )
    if found["doubts"]:
        why = f"has no rating or similar plays, because of doubts: {'; '.join(found['doubts'])}"
        raise _unusable(warehouse, found, why)
    return found


def competition_of(shot: Shot) -> Competition:
    return competition_named(shot["competition"])


def moment(shot: Shot) -> str:
    """Such as Q4 1:05."""
    return f"{competition_of(shot).name_of(shot['period'])} {shot['clock']}"


def result(shot: Shot) -> str:
    """Made, made and fouled, fouled, blocked or missed."""
    if shot["made"]:
        return "made and fouled" if shot["fouled"] else "made"
    return "fouled" if shot["fouled_miss"] else "blocked" if shot["blocked"] else "missed"


def headline(shot: Shot) -> str:
    return f"{shot['shooter']}, {moment(shot)}"


def records(rows: "pd.DataFrame") -> list[dict[str, Any]]:
    """Rows as plain Python values, with None for whatever is missing."""
    import pyarrow as pa

    return pa.Table.from_pandas(rows, preserve_index=False).to_pylist()


def _unusable(warehouse: Warehouse, shot: Shot, why: str) -> NotFoundError:
    others = _nearest_tracked(warehouse, ShotId(shot["game_id"], shot["event_id"]))
    return NotFoundError(f"Shot {shot['shot']} ({headline(shot)}) {why}. {others}")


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
        f"event {shot_id.event_id} of that game is not a field-goal attempt or a fouled miss. "
        + _nearest_tracked(warehouse, shot_id)
    )


def _nearest_tracked(warehouse: Warehouse, shot_id: ShotId) -> str:
    rows = warehouse.rows(
        f"""SELECT game_id || ':' || event_id AS shot FROM shots WHERE {SOUND}
        ORDER BY game_id != $game_id, game_id, abs(event_id - $event_id), event_id LIMIT 3""",
        **shot_id._asdict(),
    )
    tracked = ", ".join(row["shot"] for row in rows)
    return f"Shots with tracking include {tracked}." if rows else "No shot here has tracking."
