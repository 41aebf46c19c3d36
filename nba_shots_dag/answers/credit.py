"""One player's or team's ratings, each with where it stands."""

from typing import Any

from nba_shots_dag.answers.seasons import IN_SEASON
from nba_shots_dag.basketball.competition import SEASON_KEY
from nba_shots_dag.basketball.season import Season
from nba_shots_dag.ratings.definitions import RATINGS
from nba_shots_dag.ratings.standing import standing
from nba_shots_dag.warehouse.reader import Warehouse


def ratings_of(
    warehouse: Warehouse, season: Season, subject: str, owner_id: int, side: str | None = None
) -> list[dict[str, Any]]:
    """Rows of `player_ratings` or `team_ratings`, with their `definition` and `standing` in words.

    `subject` is player or team. `side` keeps those of attack or defence.
    """
    rows = warehouse.rows(
        f"""SELECT own.*, subject, repeats, reliability, verdict.compared AS out_of
        FROM {subject}_ratings AS own
        JOIN rating_reliability AS verdict USING (rating, {", ".join(SEASON_KEY)})
        WHERE {subject}_id = $id AND subject = $subject AND {IN_SEASON}""",
        id=owner_id,
        subject=subject,
        **season._asdict(),
    )
    return [
        row | {"definition": rating, "standing": standing(row)}
        for rating in RATINGS.values()
        for row in rows
        if row["rating"] == rating.name and side in (None, rating.side)
    ]
