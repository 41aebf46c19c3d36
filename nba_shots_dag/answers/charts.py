"""What there is to look at in a home, and the shots of one game, player or team."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

from nba_shots_dag.answers.games import find_game_id
from nba_shots_dag.answers.relations import SOUND
from nba_shots_dag.answers.samples import Sample
from nba_shots_dag.answers.seasons import IN_SEASON
from nba_shots_dag.answers.selection import Selection
from nba_shots_dag.answers.shots import described
from nba_shots_dag.basketball.season import Season, seasons_in
from nba_shots_dag.warehouse.reader import Warehouse

_CHARTED = """shot, game_id, date, competition, period, clock, shooter, opponent, action_type, made,
    points, fouled, blocked, fouled_miss, status, doubts, x_ft, y_ft, shot_distance_ft,
    closest_defender_ft, full_expected_points, points_scored, with_free_throws"""
_TRACKED = f"count(*) FILTER ({SOUND}) AS shots"
_GAMES = f"""
SELECT game_id, game_date::TEXT AS date, coalesce(shots, 0) AS shots,
    competition, season, playoffs, doubts, home_points, away_points, tracked_share,
    home.team_id AS home_id, home.name AS home, home.abbreviation AS home_abbreviation,
    away.team_id AS away_id, away.name AS away, away.abbreviation AS away_abbreviation
FROM (FROM games WHERE status = 'ok' AND {{condition}})
LEFT JOIN (SELECT game_id, {_TRACKED} FROM shots GROUP BY ALL) USING (game_id)
JOIN teams AS home ON home.team_id = home_team_id JOIN teams AS away ON away.team_id = away_team_id
ORDER BY game_date DESC, game_id
"""
# A season's shooters, each with the team of his last shot in it.
SHOOTERS = f"""
SELECT player_id, coalesce(player_name, shooter_name, 'Player ' || player_id) AS player_name,
    abbreviation AS team, position, shots, games
FROM (
    SELECT shooter_id AS player_id, max(shooter_name) AS shooter_name, count(*) AS shots,
        count(DISTINCT game_id) AS games, arg_max(team_id, game_date) AS team_id
    FROM shots JOIN (SELECT game_id, game_date FROM games WHERE status = 'ok') USING (game_id)
    WHERE {SOUND} AND {IN_SEASON} GROUP BY ALL
) LEFT JOIN teams USING (team_id) LEFT JOIN players USING (player_id)
"""


@dataclass(frozen=True)
class ShotChart:
    """Logged attempts and fouled misses, in order of play."""

    attempts: list[dict[str, Any]]
    sample: Sample
    """The logged attempts that are sound."""
    doubted: int
    """Those that were found, but that their doubts keep out of `sample`."""
    fouled_misses: int
    valued: int
    """How many rows the points are the mean of. They are None without any."""
    expected_points: float | None
    actual_points: float | None
    with_free_throws: bool


def shot_chart(selection: Selection) -> ShotChart:
    chosen = f"(game_id, event_id) IN (SELECT game_id, event_id FROM {selection.sql('shots')})"
    attempts = selection.warehouse.rows(f"SELECT {_CHARTED} FROM ({described(chosen)})")
    found = [shot for shot in attempts if shot["status"] == "ok" and not shot["fouled_miss"]]
    sound = [shot for shot in found if not shot["doubts"]]
    expected, scored = (
        [shot[column] for shot in attempts if shot[column] is not None]
        for column in ("full_expected_points", "points_scored")
    )
    return ShotChart(
        attempts,
        sample=Sample(len(sound), len({shot["game_id"] for shot in sound})),
        doubted=len(found) - len(sound),
        fouled_misses=sum(shot["fouled_miss"] for shot in attempts),
        valued=len(scored),
        expected_points=fmean(expected) if expected else None,
        actual_points=fmean(scored) if scored else None,
        with_free_throws=any(shot["with_free_throws"] for shot in attempts),
    )


def list_seasons(warehouse: Warehouse) -> list[Season]:
    """The seasons of the games that were read, latest first."""
    return seasons_in(warehouse.table("FROM games WHERE status = 'ok'"))


def list_games(warehouse: Warehouse, season: Season) -> list[dict[str, Any]]:
    """The games that were read, latest first."""
    return warehouse.rows(_GAMES.format(condition=IN_SEASON), **season._asdict())


def find_game(warehouse: Warehouse, typed: str) -> dict[str, Any]:
    sql = _GAMES.format(condition="game_id = $id")
    return warehouse.rows(sql, id=find_game_id(warehouse, typed))[0]


def list_teams(warehouse: Warehouse, season: Season) -> list[dict[str, Any]]:
    return warehouse.rows(
        f"""SELECT team_id, name, abbreviation, {_TRACKED}, count(DISTINCT game_id) AS games
        FROM teams JOIN shots USING (team_id) WHERE {IN_SEASON} GROUP BY ALL ORDER BY name""",
        **season._asdict(),
    )


def list_shooters(warehouse: Warehouse, season: Season) -> list[dict[str, Any]]:
    """Players with a sound shot, those with most first."""
    return warehouse.rows(f"{SHOOTERS} ORDER BY shots DESC, player_name", **season._asdict())
