"""What there is to look at in a home, and the shots of one game, player or team."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.samples import Sample
from nba_shots_dag.answers.shots import shots_where
from nba_shots_dag.warehouse.reader import Warehouse

_TRACKED = "count(*) FILTER (status = 'ok') AS shots"
_GAMES = f"""
SELECT game_id, game_date::TEXT AS date, coalesce(shots, 0) AS shots,
    home.team_id AS home_id, home.name AS home, home.abbreviation AS home_abbreviation,
    away.team_id AS away_id, away.name AS away, away.abbreviation AS away_abbreviation
FROM (FROM games WHERE status = 'ok' AND {{condition}})
LEFT JOIN (SELECT game_id, {_TRACKED} FROM shots GROUP BY ALL) USING (game_id)
JOIN teams AS home ON home.team_id = home_team_id JOIN teams AS away ON away.team_id = away_team_id
ORDER BY game_date DESC, game_id
"""


@dataclass(frozen=True)
class ShotChart:
    """Logged attempts, in order of play. Points are per tracked shot, and None without any."""

    attempts: pd.DataFrame
    sample: Sample
    expected_points: float | None
    actual_points: float | None


def shot_chart(warehouse: Warehouse, column: str, value: str | int) -> ShotChart:
    """The attempts whose `game_id`, `shooter_id`, `team_id` or `opponent_id` is `value`."""
    attempts = shots_where(warehouse, f"{column} = $value", value=value)
    tracked = attempts[attempts["status"] == "ok"]
    means = tracked["expected_points"].mean(), (tracked["points"] * tracked["made"]).mean()
    expected, actual = (None if pd.isna(mean) else float(mean) for mean in means)
    return ShotChart(attempts, Sample(len(tracked), tracked["game_id"].nunique()), expected, actual)


def scoring_of(warehouse: Warehouse, owner_id: int, side: str | None = None) -> dict[str, Any]:
    """A player's shot selection and shot making, or a team's on one `side`; empty if unscored."""
    if side is None:
        rows = warehouse.rows("FROM player_scoring WHERE player_id = $id", id=owner_id)
    else:
        sql = "FROM team_scoring WHERE team_id = $id AND side = $side"
        rows = warehouse.rows(sql, id=owner_id, side=side)
    return rows[0] if rows else {}


def list_games(warehouse: Warehouse) -> list[dict[str, Any]]:
    """The games that were read, latest first."""
    return warehouse.rows(_GAMES.format(condition="true"))


def find_game(warehouse: Warehouse, game_id: str) -> dict[str, Any]:
    for game in warehouse.rows(_GAMES.format(condition="game_id = $id"), id=game_id.zfill(10)):
        return game
    raise NotFoundError(f'There is no game "{game_id[:60]}" among the games that were read.')


def list_teams(warehouse: Warehouse) -> list[dict[str, Any]]:
    return warehouse.rows(
        f"""SELECT team_id, name, abbreviation, {_TRACKED}, count(DISTINCT game_id) AS games
        FROM teams JOIN shots USING (team_id) GROUP BY ALL ORDER BY name"""
    )


def list_shooters(warehouse: Warehouse) -> list[dict[str, Any]]:
    """Players with a tracked shot, those with most first."""
    return warehouse.rows(
        """SELECT player_id, player_name, abbreviation AS team, count(*) AS shots,
            count(DISTINCT game_id) AS games
        FROM shots JOIN players ON player_id = shooter_id
        JOIN teams ON teams.team_id = players.team_id
        WHERE status = 'ok' GROUP BY ALL ORDER BY count(*) DESC, player_name"""
    )
