"""The plays most like a given one: nearest neighbours among the situation embeddings."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.likeness import POOR, Likeness, likeness
from nba_shots_dag.answers.limits import MOST_PLAYS
from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.selection import Selection, select
from nba_shots_dag.answers.shots import Shot, find_shot, records, shots_named
from nba_shots_dag.errors import require_setting
from nba_shots_dag.warehouse.reader import Warehouse

_PLAYS_FOR_SCALE = 2000


@dataclass(frozen=True)
class SimilarPlays:
    shot: Shot
    plays: pd.DataFrame
    """Nearest first: `rank`, `distance`, the columns of `shot`, `match` and `likeness`."""
    selection: Selection
    warnings: list[str]


def similar_plays(
    warehouse: Warehouse,
    shot: str,
    *,
    count: int = 10,
    filters: Filters | None = None,
    made: bool | None = None,
    **by_name: Any,
) -> SimilarPlays:
    """The `count` plays nearest to GAME:EVENT among those that pass every filter.

    Any of `Filters` may also be given `by_name`, as in `opponent="heat"`. The plays are from every
    season of the shot's own competition, unless the filters name a season or games. The search is
    exact. A play and its mirror image have one embedding, so they count as the same.
    """
    require_setting(1 <= count <= MOST_PLAYS, f"count is {count}; give 1 to {MOST_PLAYS}.")
    if made is not None:
        by_name["outcome"] = "made" if made else "missed"
    filters = replace(filters or Filters(), **by_name)
    asked = find_shot(warehouse, shot)
    warehouse.require_model()
    competition = None if filters.season or filters.games else asked["competition"]
    selection = select(warehouse, filters, every_season=True, competition=competition)
    nearest = _nearest(selection, asked, count)
    nearest.insert(0, "rank", range(1, len(nearest) + 1))
    plays = shots_named(warehouse, nearest).drop(columns="status")
    plays = plays.join(_likenesses(warehouse, plays, asked))
    warnings = match_warnings(plays["match"].tolist()) + selection.warnings
    return SimilarPlays(asked, plays, selection, warnings)


def match_warnings(matches: list[str]) -> list[str]:
    """One sentence if there are no plays, or if most of them are poor matches."""
    listed, poor = len(matches), matches.count(POOR)
    if not listed:
        return ["No other play passes these filters."]
    if poor == listed:
        return ["Nothing is close to this play. These are only the least unlike it."]
    mostly = f"Little is close to this play: {poor} of these {listed} are poor matches."
    return [mostly] if 2 * poor > listed else []


def _nearest(selection: Selection, shot: Shot, count: int) -> pd.DataFrame:
    warehouse, key = selection.warehouse, {name: shot[name] for name in ("game_id", "event_id")}
    is_asked = "game_id = $game_id AND event_id = $event_id"
    own = warehouse.rows(f"SELECT embedding FROM situation_embeddings WHERE {is_asked}", **key)
    if not own:
        raise NotFoundError(
            f"The model has not seen shot {shot['shot']} yet. Run `nba-shots run DATA` to add it."
        )
    vector = own[0]["embedding"]
    games = [game["game_id"] for game in selection.games]
    # Describing every shot takes longer than the search, so it is done only for a filter's sake.
    is_filtered = any(declared.of != "games" for declared, _ in selection.asked.given())
    passing = f"SEMI JOIN {selection.sql('shots')} USING (game_id, event_id)" if is_filtered else ""
    # Distances come before the join, which would otherwise copy every vector that it lets through.
    return warehouse.table(
        f"""FROM (
            SELECT array_distance(embedding, $vector::FLOAT[{len(vector)}])::DOUBLE AS distance,
                game_id, event_id
            FROM situation_embeddings
        )
        SEMI JOIN (SELECT unnest($games::TEXT[]) AS game_id) USING (game_id) {passing}
        WHERE NOT ({is_asked}) ORDER BY distance, game_id, event_id LIMIT {count:d}""",
        vector=list(vector),
        games=games,
        **key,
    )


def _likenesses(warehouse: Warehouse, plays: pd.DataFrame, asked: Shot) -> pd.DataFrame:
    _, vectors = warehouse.vectors(
        f"SELECT embedding FROM situation_embeddings LIMIT {_PLAYS_FOR_SCALE}", "embedding"
    )
    between_any_two = np.sqrt(2 * vectors.var(axis=0).sum())
    rows = [likeness(play, asked, play["distance"] / between_any_two) for play in records(plays)]
    return pd.DataFrame(rows, columns=Likeness._fields, dtype="str")
