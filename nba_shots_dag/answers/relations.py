"""Shots, actions and possessions as SQL, with the columns that filters and answers work on.

Each function gives the rows of some games under one rule book. `games` is an SQL condition.
"""

from nba_shots_dag.basketball.competition import Competition
from nba_shots_dag.basketball.zones import HEAVE_FT
from nba_shots_dag.ratings import OFF_THE_PASS_S

# The SQL twin of `shots.doubts.is_sound`.
SOUND = "status = 'ok' AND len(doubts) = 0"

# Logged attempts and fouled misses alike.
RELEASES = """(
    SELECT *, false AS fouled_miss FROM shots
    UNION ALL BY NAME SELECT *, true AS fouled_miss FROM fouled_misses
)"""

# These four are the NBA's own definitions, on its pages of shooting and of clutch statistics.
JUMP_SHOT_FT, CATCH_AND_SHOOT_S = 10, 2
CLUTCH_S, CLUTCH_POINTS = 300, 5

# How long after an action a shot still comes off it. Post-ups and isolations are timed from
# their start, and take longer.
OFF_AN_ACTION_S, OFF_ONE_ON_ONE_S = 5, 10


def shots(rules: Competition, games: str) -> str:
    """One row per attempt or fouled miss, tracked or not, with or without a model.

    tracked          whether its release was found and is free of doubts
    x_ft, y_ft       the tracked spot, or else the scorer's
    zone, area       as `zones_of` has it, or unknown; `area` joins the two zones of the paint
    style            NULL unless tracked, like `passer_id` and `defender_id`
    off_the_pass     whether it came straight off a pass; NULL unless the catch is tracked
    points_scored    with its free throws
    expected_points  with free throws, as `shot_values` has it; NULL without that table
    expected_field_points   the same from the field alone; NULL for a fouled miss
    """
    court = rules.court
    free_throw_x_ft = court.baseline_x_ft + court.free_throw_line_from_baseline_ft
    return f"""
    SELECT *,
        CASE WHEN distance_ft IS NULL THEN 'unknown'
            WHEN points = 2 AND distance_ft < {court.restricted_area_radius_ft}
                THEN 'restricted area'
            WHEN points = 2 AND x_ft < {free_throw_x_ft} AND abs(y_ft) < {court.lane_width_ft / 2}
                THEN 'paint'
            WHEN points = 2 THEN 'mid-range'
            WHEN x_ft < {court.corner_depth_ft} THEN 'corner three'
            WHEN distance_ft <= {HEAVE_FT} THEN 'above the break' ELSE 'heave' END AS zone,
        if(zone IN ('restricted area', 'paint'), 'in the paint', zone) AS area,
        CASE WHEN NOT tracked THEN NULL WHEN distance_ft < {JUMP_SHOT_FT} THEN 'close'
            WHEN dribbles > 0 THEN 'pull_up'
            WHEN dribbles = 0 AND touch_seconds <= {CATCH_AND_SHOOT_S} THEN 'catch_and_shoot'
            WHEN dribbles = 0 THEN 'held' END AS style
    FROM (
        SELECT game_id, event_id, possession_id, period, logged_clock, team_id, opponent_id,
            shooter_id, points, made, fouled_miss, action_type, dribbles, touch_seconds,
            {SOUND} AS tracked,
            if(tracked, own.passer_id, NULL) AS passer_id,
            if(tracked, own.defender_id, NULL) AS defender_id,
            if(tracked, own.x_ft, chart_x_ft) AS x_ft, if(tracked, own.y_ft, chart_y_ft) AS y_ft,
            if(tracked, sqrt(own.x_ft ** 2 + own.y_ft ** 2),
                sqrt(chart_x_ft ** 2 + chart_y_ft ** 2)) AS distance_ft,
            [CASE WHEN made THEN 'made' WHEN fouled_miss THEN 'fouled' ELSE 'missed' END,
                if(blocked, 'blocked', ''), if(fouled, 'fouled', '')] AS outcomes,
            points * made::INTEGER + coalesce(free_throws_made, 0) AS points_scored,
            if(tracked AND touch_seconds IS NOT NULL,
                own.passer_id IS NOT NULL AND touch_seconds <= {OFF_THE_PASS_S}, NULL
            ) AS off_the_pass,
            if(fouled_miss, NULL, points * p_make) AS expected_field_points,
            expected_points, seconds_to_shoot
        FROM (FROM {RELEASES} WHERE {games}) AS own LEFT JOIN (
            SELECT game_id, event_id, p_make, expected_points, seconds_to_shoot
            FROM shot_values WHERE {games}
        ) USING (game_id, event_id)
    )"""


def actions(_: Competition, games: str) -> str:
    return f"FROM actions WHERE {games}"


def actions_with_shots(_: Competition, games: str) -> str:
    """The rows of `actions`, with the `event_id` of the shot that came off each, or NULL.

    That is the game's next release, if it follows soon and is the handler's or his partner's.
    """
    return f"""
    SELECT actions.*, CASE WHEN shooter_id IN (player_id, partner_id) AND release_unix_ms - unix_ms
        <= 1000 * if(kind IN ('post_up', 'isolation'), {OFF_ONE_ON_ONE_S}, {OFF_AN_ACTION_S})
        THEN event_id END AS event_id
    FROM (FROM actions WHERE {games}) AS actions ASOF LEFT JOIN (
        SELECT game_id, event_id, shooter_id, release_unix_ms FROM {RELEASES}
        WHERE {games} AND {SOUND}
    ) AS next ON actions.game_id = next.game_id AND unix_ms <= release_unix_ms"""


def possessions(rules: Competition, games: str) -> str:
    """The rows of `possessions`, with `clutch`, the ten `on_floor`, and `seconds`."""
    return f"""
    SELECT *, attackers || defenders AS on_floor, start_clock - end_clock AS seconds,
        if(ended_by = 'steal', 'turnover', ended_by) AS ending,
        period >= {rules.periods} AND start_clock <= {CLUTCH_S} AND abs(margin) <= {CLUTCH_POINTS}
            AS clutch
    FROM possessions WHERE {games}"""
