"""Finding a game from what people type."""

import re
from typing import Any

from nba_shots_dag.answers.names import (
    LONGEST_NAME,
    MOST_CANDIDATES,
    NotFoundError,
    matching,
    teams,
)
from nba_shots_dag.answers.shots import game_named
from nba_shots_dag.warehouse.reader import Warehouse

_DAY = r"\b[0-9]{4}-[0-9]{2}-[0-9]{2}\b"
_BETWEEN_TEAMS = r"(?i)\s(?:at|vs?\.?)\s|[@,]"
_GAMES = """
SELECT game_id, game_date::TEXT AS date, status, reason, home_team_id, away_team_id,
    concat(away.abbreviation, ' at ', home.abbreviation) AS teams
FROM games LEFT JOIN teams AS home ON home.team_id = home_team_id
    LEFT JOIN teams AS away ON away.team_id = away_team_id
WHERE game_id IS NOT NULL ORDER BY status, game_date DESC, game_id DESC"""


def find_game_id(warehouse: Warehouse, typed: str) -> str:
    """The game with this id, leading zeros or not, or else the one with these teams or this date.

    "WAS at TOR", "raptors 2015-12-30" and "TOR last" all name a game. Teams may come in any order.
    """
    games, game_id = warehouse.rows(_GAMES), game_named(warehouse, typed.strip())
    by_id = [game for game in games if game["game_id"] == game_id]
    if by_id and by_id[0]["status"] != "ok":
        raise NotFoundError(f"Game {by_id[0]['game_id']} was rejected. {by_id[0]['reason']}")
    games = [game for game in games if game["status"] == "ok"]
    fitting = by_id[:1] or games_described(warehouse, typed)
    if len(fitting) == 1:
        return fitting[0]["game_id"]
    quoted = f'"{typed[:60]}"'
    listed = ", ".join(
        "{game_id} ({teams}, {date})".format_map(game)
        for game in (fitting or games)[: MOST_CANDIDATES if fitting else 3]
    )
    if fitting:
        raise NotFoundError(
            f'{quoted} fits {len(fitting)} games. Give an id, or add a date or "last": {listed}.'
        )
    raise NotFoundError(
        f"There is no game {quoted} among the games that were read. "
        + (f"The latest are {listed}." if games else "Add some with `nba-shots run DATA`.")
    )


def games_described(warehouse: Warehouse, typed: str) -> list[dict[str, Any]]:
    """The games that have these teams and this date, latest first. "last" keeps only that one.

    Each has its `game_id`, `date` and `teams`, such as WAS at TOR.
    """
    days = set(re.findall(_DAY, typed[:LONGEST_NAME]))
    rest, wants_last = re.subn(r"(?i)\blast\b", "", re.sub(_DAY, "", typed[:LONGEST_NAME]))
    known = teams(warehouse)
    names = [name for name in re.split(_BETWEEN_TEAMS, rest) if name.strip()]
    # A name that fits no team may be two, as in "heat raptors".
    names = [part for name in names for part in ([name] if matching(name, known) else name.split())]
    candidates = [{team.id for team in matching(name, known)} for name in names]
    fitting = [
        game
        for game in warehouse.rows(_GAMES)
        if game["status"] == "ok"
        and days <= {game["date"]}
        and all(ids & {game["home_team_id"], game["away_team_id"]} for ids in candidates)
    ]
    return fitting[:1] if wants_last else fitting
