"""The plays most like a given one: nearest neighbours among the situation embeddings."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from nba_shots_dag.answers.limits import MOST_PLAYS
from nba_shots_dag.answers.names import NotFoundError, find_player, find_team
from nba_shots_dag.answers.seasons import choose_season, seasons_where
from nba_shots_dag.answers.shots import Shot, find_shot, shots_named
from nba_shots_dag.errors import require_setting
from nba_shots_dag.warehouse.reader import Warehouse


@dataclass(frozen=True)
class SimilarPlays:
    shot: Shot
    plays: pd.DataFrame
    """Nearest first: `rank`, `distance` and the columns of `shot`."""


def similar_plays(
    warehouse: Warehouse,
    shot: str,
    *,
    count: int = 10,
    opponent: str | int | None = None,
    team: str | int | None = None,
    shooter: str | int | None = None,
    made: bool | None = None,
    points: int | None = None,
    season: str | None = None,
) -> SimilarPlays:
    """The `count` plays nearest to GAME:EVENT among those that pass every filter given.

    The search is exact. A play and its mirror image have one embedding, so they count as the same.
    """
    require_setting(1 <= count <= MOST_PLAYS, f"count is {count}; give 1 to {MOST_PLAYS}.")
    require_setting(points in (None, 2, 3), f"points is {points}; give 2 or 3.")
    asked = find_shot(warehouse, shot)
    wanted = {
        "opponent_id": None if opponent is None else find_team(warehouse, opponent).id,
        "team_id": None if team is None else find_team(warehouse, team).id,
        "shooter_id": None if shooter is None else find_player(warehouse, shooter).id,
        "made": made,
        "points": points,
    }
    filters = {column: value for column, value in wanted.items() if value is not None}
    if season:
        filters |= choose_season(seasons_where(warehouse), season, "any team")._asdict()
    nearest = _nearest(warehouse, asked, count, filters)
    nearest.insert(0, "rank", range(1, len(nearest) + 1))
    return SimilarPlays(asked, shots_named(warehouse, nearest).drop(columns="status"))


def _nearest(warehouse: Warehouse, shot: Shot, count: int, filters: dict[str, Any]) -> pd.DataFrame:
    warehouse.require_model()
    key = {"game_id": shot["game_id"], "event_id": shot["event_id"]}
    is_asked = "game_id = $game_id AND event_id = $event_id"
    own = warehouse.rows(f"SELECT embedding FROM situation_embeddings WHERE {is_asked}", **key)
    if not own:
        raise NotFoundError(
            f"The model has not seen shot {shot['shot']} yet. Run `nba-shots run DATA` to add it."
        )
    vector = own[0]["embedding"]
    condition = " AND ".join(f"{column} = ${column}" for column in filters)
    # Distances come before the join, which would otherwise copy every vector that it lets through.
    return warehouse.table(
        f"""FROM (
            SELECT array_distance(embedding, $vector::FLOAT[{len(vector)}])::DOUBLE AS distance,
                game_id, event_id
            FROM situation_embeddings
        )
        {f"SEMI JOIN (FROM shots WHERE {condition}) USING (game_id, event_id)" if filters else ""}
        WHERE NOT ({is_asked}) ORDER BY distance, game_id, event_id LIMIT {count:d}""",
        vector=list(vector),
        **key,
        **filters,
    )
