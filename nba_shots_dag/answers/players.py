"""The shooters most like a given one, by embedding and by the paper's two comparisons."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.answers.limits import MIN_SHOTS
from nba_shots_dag.answers.names import Named, NotFoundError, find_player
from nba_shots_dag.answers.ratings import join_ratings
from nba_shots_dag.answers.samples import FEW_GAMES, FEW_PLAYER_SHOTS, Sample
from nba_shots_dag.answers.shots import SEASON_SQL
from nba_shots_dag.answers.stability import neighbour_stability
from nba_shots_dag.errors import require_setting
from nba_shots_dag.shooters.metrics import METRICS
from nba_shots_dag.warehouse.reader import Warehouse

STATISTICS = [*METRICS, "usage", "points_per_game", "threes_per_game"]
# Those who barely played have wild rates, which would set the scale for everyone.
REGULAR_GAMES = 20


class Measure(StrEnum):
    EMBEDDING = "embedding"
    NMF = "nmf"
    STATS = "stats"


@dataclass(frozen=True)
class SimilarPlayers:
    player: Named
    sample: Sample
    season: str
    candidates: int
    """How many others have the minimum number of shots; every rank is out of these."""
    neighbours: pd.DataFrame
    rating_columns: list[str]
    warnings: list[str]


def similar_players(
    warehouse: Warehouse,
    name: str | int,
    *,
    count: int = 10,
    min_shots: int = MIN_SHOTS,
    by: Measure | str = Measure.EMBEDDING,
    ratings: Path | None = None,
    ratings_season: str | None = None,
) -> SimilarPlayers:
    """The `count` players nearest `by` one measure, each with his place by all three.

    `ratings` is a table of the user's own, whose columns are joined on.
    """
    require_setting(count >= 1, f"count is {count}; give 1 or more.")
    require_setting(by in list(Measure), f"by is {by}; give one of {', '.join(Measure)}.")
    player = find_player(warehouse, name)
    warehouse.require_model()
    sample, season = _sample_and_season(warehouse, player)
    others = _compared(warehouse, player, season, count, min_shots)
    ranked = others.dropna(subset=f"{by}_rank").sort_values(f"{by}_rank")
    if ranked.empty:
        raise NotFoundError(
            f"{player.name} cannot be compared by {by}: {_LACKS[Measure(by)].format(season)}."
        )
    neighbours = ranked.head(count).reset_index(drop=True)
    warnings = sample.warnings(f"{player.name}'s profile", FEW_PLAYER_SHOTS)
    if few := int(neighbours["few_shots"].sum()):
        warnings.append(
            f"Few shots: {few} of the {len(neighbours)} players listed "
            f"{'has' if few == 1 else 'have'} under {FEW_PLAYER_SHOTS} shots or {FEW_GAMES} games."
        )
    if others["stats_distance"].isna().all():
        warnings.append(f"Statistics are left out: {_LACKS[Measure.STATS].format(season)}.")
    rating_columns: list[str] = []
    if ratings is not None:
        neighbours, rating_columns, unrated = join_ratings(
            neighbours, Path(ratings), season, ratings_season
        )
        if unrated:
            warnings.append(f"{Path(ratings).name} has no row for {', '.join(unrated)}.")
    return SimilarPlayers(player, sample, season, len(others), neighbours, rating_columns, warnings)


_LACKS = {
    Measure.NMF: "there are too few shooters to find patterns in where they shoot from",
    Measure.STATS: "this home has no {} season tables that list him and the others",
}


def _sample_and_season(warehouse: Warehouse, player: Named) -> tuple[Sample, str]:
    """His season is the one in which most of his tracked games fall."""
    (row,) = warehouse.rows(
        f"""SELECT sum(shots) AS shots, count(*) AS games, mode({SEASON_SQL}) AS season
        FROM shooter_game_embeddings WHERE player_id = $player""",
        player=player.id,
    )
    if not row["games"]:
        raise NotFoundError(
            f"{player.name} is on a roster, but the model has seen no tracked shot of his. "
            "Add games in which he shoots, and run the pipeline again."
        )
    return Sample(row["shots"], row["games"]), row["season"]


def _compared(
    warehouse: Warehouse, player: Named, season: str, count: int, min_shots: int
) -> pd.DataFrame:
    """Every other player with enough shots, with each measure and his rank by it."""
    others = warehouse.table(
        """WITH profiles AS (FROM shooter_embeddings JOIN shooter_locations USING (player_id))
        SELECT other.player_id, other.player_name, abbreviation AS team, position,
            other.shots, other.games,
            array_distance(other.embedding, own.embedding)::DOUBLE AS distance,
            (SELECT corr(a, b) FROM (SELECT unnest(other.weights) a, unnest(own.weights) b))
                AS nmf_correlation
        FROM profiles AS other JOIN profiles AS own ON own.player_id = $player
        LEFT JOIN players ON players.player_id = other.player_id LEFT JOIN teams USING (team_id)
        WHERE other.player_id != $player ORDER BY other.player_id""",
        player=player.id,
    )
    most_shots = max(others["shots"], default=0)
    others = others[others["shots"] >= min_shots]
    if others.empty:
        raise NotFoundError(
            f"No other player has {min_shots} tracked shots; the most is {most_shots}. "
            "Lower --min-shots, or add games."
        )
    appearances, vectors = warehouse.vectors(
        """FROM shooter_game_embeddings SEMI JOIN (
            FROM shooter_embeddings WHERE shots >= $fewest OR player_id = $player
        ) USING (player_id)""",
        "embedding",
        fewest=min_shots,
        player=player.id,
    )
    ids = others["player_id"]
    nmf_correlation = others.pop("nmf_correlation")
    stats_distance = ids.map(_statistics_distances(warehouse, player.id, season))
    samples = map(Sample, others["shots"], others["games"])
    return others.assign(
        embedding_rank=_ranks(others["distance"]),
        stability=ids.map(neighbour_stability(appearances, vectors, player.id, count)),
        nmf_correlation=nmf_correlation,
        nmf_rank=_ranks(-nmf_correlation),
        stats_distance=stats_distance,
        stats_rank=_ranks(stats_distance),
        few_shots=[sample.is_few(FEW_PLAYER_SHOTS) for sample in samples],
    )


def _ranks(remoteness: pd.Series) -> pd.Series:
    return remoteness.rank(method="first").astype("Int64")


def _statistics_distances(warehouse: Warehouse, player_id: int, season: str) -> pd.Series:
    """Euclidean distance between z-scores. A gap that is unknown counts as the pair's mean gap."""
    statistics = warehouse.table(
        f"SELECT player_id, games, {', '.join(STATISTICS)} FROM player_seasons WHERE season = $of",
        of=season,
    ).set_index("player_id")
    if player_id not in statistics.index:
        return pd.Series(dtype=float)
    games = statistics.pop("games")
    spread = statistics[games >= min(REGULAR_GAMES, games.median())].std()
    gaps = (statistics - statistics.loc[player_id]) / spread.where(spread > 0)
    mostly_known = gaps.notna().mean(axis=1) > 0.5
    return np.sqrt((gaps**2).mean(axis=1) * len(STATISTICS)).where(mostly_known)
