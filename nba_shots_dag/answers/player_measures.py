"""Four ways to measure how alike two players are. Each gives its figures by the other's id."""

import numpy as np
import pandas as pd

from nba_shots_dag.answers.relations import SOUND
from nba_shots_dag.answers.seasons import IN_SEASON
from nba_shots_dag.answers.stability import neighbour_stability
from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.season import Season
from nba_shots_dag.shooters.metrics import METRICS
from nba_shots_dag.warehouse.reader import Warehouse

STATISTICS = [*METRICS, "usage", "points_per_game", "threes_per_game"]
# Those who barely played have wild rates, which would set the scale for everyone.
REGULAR_GAMES = 20

_GAMES = f"(SELECT game_id FROM games WHERE status = 'ok' AND {IN_SEASON})"
_MOVES = f"""
SELECT shooter_id AS player_id,
    CASE WHEN points = 3 THEN 'threes' WHEN shot_distance_ft < 10 THEN 'shots inside 10 ft'
        ELSE 'twos beyond 10 ft' END ||
    CASE WHEN dribbles = 0 THEN ' without a dribble' WHEN dribbles < 3 THEN ' off 1 or 2 dribbles'
        ELSE ' off 3 dribbles or more' END AS move
FROM shots WHERE {SOUND} AND dribbles IS NOT NULL AND {IN_SEASON}
UNION ALL SELECT player_id,
    CASE kind WHEN 'ball_screen' THEN 'ball screens used' WHEN 'hand_off' THEN 'hand-offs taken'
        ELSE replace(kind, '_', '-') || 's' END
FROM actions SEMI JOIN {_GAMES} USING (game_id)
UNION ALL SELECT partner_id,
    CASE kind WHEN 'ball_screen' THEN 'ball screens set' ELSE 'hand-offs given' END
FROM actions SEMI JOIN {_GAMES} USING (game_id) WHERE partner_id IS NOT NULL
"""


def styles(warehouse: Warehouse, player_id: int, season: Season) -> pd.DataFrame:
    """The `style_overlap` of two players' mixes of shots and actions, and what `differs` most.

    The overlap is the sum, over sixteen moves, of the smaller of the two players' shares.
    """
    counts = warehouse.table(
        f"SELECT player_id, move, count(*) AS times FROM ({_MOVES}) GROUP BY ALL",
        **season._asdict(),
    ).pivot(index="player_id", columns="move", values="times")
    if player_id not in counts.index:
        return pd.DataFrame({"style_overlap": [], "differs": []})
    shares = counts.fillna(0).div(counts.sum(axis=1), axis=0)
    gaps = shares - shares.loc[player_id]
    direction = np.where(gaps.max(axis=1) >= -gaps.min(axis=1), "more ", "fewer ")
    return pd.DataFrame(
        {
            "style_overlap": 1 - gaps.abs().sum(axis=1) / 2,
            "differs": direction + gaps.abs().idxmax(axis=1),
        }
    )


def embeddings(
    warehouse: Warehouse, player_id: int, season: Season, others: list[int], count: int
) -> pd.DataFrame:
    """The `distance` between means over games, and the `stability` of the nearest `count`."""
    games = f"FROM shooter_game_embeddings SEMI JOIN {_GAMES} USING (game_id)"
    seen = warehouse.table(f"SELECT DISTINCT player_id {games}", **season._asdict())["player_id"]
    if not (seen.eq(player_id).any() and seen.isin(others).any()):
        return pd.DataFrame({"distance": [], "stability": []})
    appearances, vectors = warehouse.vectors(
        f"SELECT player_id, game_id, shots, embedding {games} WHERE player_id IN $players",
        "embedding",
        players=[player_id, *others],
        **season._asdict(),
    )
    shots = appearances["shots"].to_numpy()
    means = {
        player: np.average(vectors[rows], axis=0, weights=shots[rows])
        for player, rows in appearances.groupby("player_id").indices.items()
    }
    return pd.DataFrame(
        {
            "distance": {id_: np.linalg.norm(own - means[player_id]) for id_, own in means.items()},
            "stability": neighbour_stability(appearances, vectors, player_id, count),
        }
    )


def locations(warehouse: Warehouse, player_id: int, season: Season) -> pd.DataFrame:
    """The `nmf_correlation` between weights on the patterns of shot location."""
    return warehouse.table(
        f"""WITH locations AS (FROM shooter_locations WHERE {IN_SEASON})
        SELECT other.player_id, (
            SELECT corr(a, b) FROM (SELECT unnest(other.weights) a, unnest(own.weights) b)
        ) AS nmf_correlation
        FROM locations AS other JOIN locations AS own ON own.player_id = $player""",
        player=player_id,
        **season._asdict(),
    ).set_index("player_id")


def season_table(warehouse: Warehouse, season: Season) -> pd.DataFrame:
    """The rows of `player_seasons` by player, and whether he is a `regular`."""
    rows = warehouse.table(
        "FROM player_seasons WHERE season = $season AND $is_covered",
        season=season.season,
        is_covered=season.competition == NBA.name and not season.playoffs,
    ).set_index("player_id")
    return rows.assign(regular=rows["games"] >= min(REGULAR_GAMES, rows["games"].median()))


def statistics(table: pd.DataFrame, player_id: int) -> pd.DataFrame:
    """The `stats_distance`, Euclidean between z-scores: our reading of the paper's measure.

    A gap that is unknown counts as the pair's mean gap.
    """
    if player_id not in table.index:
        return pd.DataFrame({"stats_distance": []})
    figures = table[STATISTICS]
    spread = figures[table["regular"]].std()
    gaps = (figures - figures.loc[player_id]) / spread.where(spread > 0)
    mostly_known = gaps.notna().mean(axis=1) > 0.5
    distance = np.sqrt((gaps**2).mean(axis=1) * len(STATISTICS))
    return distance.where(mostly_known).to_frame("stats_distance")
