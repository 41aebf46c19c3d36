"""What is listed about each shot, action or possession of a selection."""

from typing import Any

from nba_shots_dag.answers.filters import ACTIONS, COVERAGES, ENDINGS, STYLES, Grain
from nba_shots_dag.answers.names import player_names
from nba_shots_dag.answers.selection import Selection
from nba_shots_dag.answers.shots import VIDEO_URL, described, minutes_and_seconds, moment, result
from nba_shots_dag.reports.text import counted

Row = dict[str, Any]

_COMMON = ("clip", "date", "period", "clock", "team", "opponent", "what", "tracked")
CSV_COLUMNS = {
    "shots": (
        *_COMMON, "shooter", "passer", "defender", "result", "made", "points", "points_scored",
        "full_expected_points", "style", "zone", "shot_distance_ft", "closest_defender_ft",
        "action_type", "description", "game_id", "event_id", "video_url", "doubts", "mended",
    ),
    "actions": (
        *_COMMON, "kind", "coverage", "handler", "screener", "defender", "points", "game_id",
        "possession_id", "action_id", "event_id", "video_url",
    ),
    "possessions": (
        *_COMMON, "points", "ended_by", "seconds", "transition", "tracked_share", "description",
        "game_id", "possession_id", "event_id", "video_url",
    ),
}  # fmt: skip

_ORDER = {
    "shots": "period, logged_clock DESC, event_id",
    "actions": "action_id",
    "possessions": "possession_id",
}
_SHOTS = f"""
SELECT described.* EXCLUDE (passer_id, defender_id, points_scored), picked.passer_id,
    picked.defender_id, picked.points_scored, tracked, zone, style, off_the_pass, distance_ft,
    seconds_to_shoot, expected_field_points, place
FROM picked JOIN ({described("(game_id, event_id) IN (SELECT game_id, event_id FROM picked)")})
    AS described USING (game_id, event_id)"""
_WITH_TEAMS = f"""
SELECT plays.*, attack.abbreviation AS team, defence.abbreviation AS opponent,
    {VIDEO_URL} AS video_url
FROM ({{}}) AS plays
LEFT JOIN teams AS attack ON attack.team_id = plays.team_id
LEFT JOIN teams AS defence ON defence.team_id = plays.opponent_id"""
_OF_THE_GAME = "place, game_id, game_date::TEXT AS date, competition, season, playoffs, period"
_ACTIONS = f"""
SELECT {_OF_THE_GAME}, {minutes_and_seconds("clock")} AS clock, action_id, possession_id, event_id,
    team_id, opponent_id, kind, coverage, player_id AS handler_id, partner_id AS screener_id,
    defender_id, points, true AS tracked, description
FROM picked LEFT JOIN (SELECT game_id, event_id, description FROM shots) USING (game_id, event_id)
"""
_POSSESSIONS = f"""
SELECT {_OF_THE_GAME}, {minutes_and_seconds("start_clock")} AS clock, possession_id, event_id,
    team_id, opponent_id, points, ended_by, seconds, transition, tracked_share,
    tracked_share > 0 AS tracked, description
FROM picked LEFT JOIN (
    SELECT game_id, possession_id, arg_max(event_id, sequence) AS event_id,
        arg_max(description, sequence) AS description
    FROM events SEMI JOIN picked USING (game_id, possession_id)
    WHERE kind IN ('shot', 'turnover', 'free_throw') GROUP BY ALL
) USING (game_id, possession_id)"""
_QUERIES = {
    "shots": _SHOTS,
    "actions": _WITH_TEAMS.format(_ACTIONS),
    "possessions": _WITH_TEAMS.format(_POSSESSIONS),
}
_IDS = {"shots": "event_id", "actions": "action_id", "possessions": "possession_id"}


def clip_rows(
    selection: Selection, grain: Grain, limit: int | None = None, number: int | None = None
) -> list[Row]:
    """Every row has its `clip` as GAME:NUMBER, its `path` in the explorer, and `what` in words.

    An action's `event_id` is the shot that came off it. A possession's is its last shot, free throw
    or turnover. Shots have the columns of `similar_plays` too. `number` keeps only that clip.
    """
    rows = selection.warehouse.rows(
        f"""WITH picked AS MATERIALIZED (
            SELECT *, row_number() OVER (ORDER BY game_date DESC, game_id DESC, {_ORDER[grain]})
                AS place
            FROM (
                FROM {selection.sql(grain, with_shots=True)} JOIN (
                    SELECT game_id, game_date, competition, season, playoffs
                    FROM games WHERE status = 'ok'
                ) USING (game_id)
                WHERE $number IS NULL OR {_IDS[grain]} = $number
                ORDER BY game_date DESC, game_id DESC, {_ORDER[grain]} LIMIT $limit
            )
        ) SELECT * EXCLUDE (place) FROM ({_QUERIES[grain]}) ORDER BY place""",
        limit=limit,
        number=number,
    )
    names = player_names(selection.warehouse)
    in_words = {"shots": _shot, "actions": _action, "possessions": _possession}[grain]
    for row in rows:
        if grain == "shots":
            row["result"] = result(row)
        for role in ("passer", "defender", "handler", "screener"):
            if f"{role}_id" in row:
                row[role] = row[f"{role}_id"] and names[row[f"{role}_id"]]
        clip = f"{row['game_id']}:{row[_IDS[grain]]}"
        path = f"/{grain.removesuffix('s')}/{clip}"
        row |= {"clip": clip, "path": path, "moment": moment(row), "what": in_words(row)}
    return rows


def shot_in_words(shot: Row) -> str:
    """Such as "25 ft pull-up three"."""
    distance = "" if shot["distance_ft"] is None else f"{shot['distance_ft']:.0f} ft "
    style = f"{STYLES[shot['style']]} " if shot["style"] in ("pull_up", "catch_and_shoot") else ""
    return f"{distance}{style}{'three' if shot['points'] == 3 else 'two'}"


def _shot(shot: Row) -> str:
    return f"{shot['shooter']}: {shot_in_words(shot)}, {shot['result']}"


def _action(action: Row) -> str:
    words = f"{action['handler']}: {ACTIONS[action['kind']]}"
    words += f" from {action['screener']}" if action["screener"] else ""
    return words + (f", defence {COVERAGES[action['coverage']]}" if action["coverage"] else "")


def _possession(possession: Row) -> str:
    ending = ENDINGS.get(possession["ended_by"])
    words = counted(possession["points"], "point") + (f", ended by {ending}" if ending else "")
    return words + (f": {possession['description']}" if possession["description"] else "")
