"""The shooters most like a given one, by embedding and by the paper's two comparisons."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.answers.charts import SHOOTERS
from nba_shots_dag.answers.limits import MIN_SHOTS
from nba_shots_dag.answers.names import Named, NotFoundError, find_player
from nba_shots_dag.answers.ratings import join_ratings
from nba_shots_dag.answers.samples import FEW_GAMES, FEW_PLAYER_SHOTS, Sample
from nba_shots_dag.answers.seasons import IN_SEASON, choose_season, seasons_where
from nba_shots_dag.answers.stability import neighbour_stability
from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.season import Season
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
    season: Season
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
    season: Season | str | None = None,
) -> SimilarPlayers:
    """The `count` players nearest `by` one measure, each with his place by all three.

    All are compared in one `season`: by default, his latest. `ratings` is a table of the user's
    own, whose columns are joined on.
    """
    require_setting(count >= 1, f"count is {count}; give 1 or more.")
    require_setting(by in list(Measure), f"by is {by}; give one of {', '.join(Measure)}.")
    player = find_player(warehouse, name)
    warehouse.require_model()
    season = choose_season(_embedded_seasons(warehouse, player), season, player.name)
    sample, others = _compared(warehouse, player, season, count, min_shots)
    ranked = others.dropna(subset=f"{by}_rank").sort_values(f"{by}_rank")
    if ranked.empty:
        raise NotFoundError(
            f"{player.name} cannot be compared by {by}: {_LACKS[Measure(by)].format(season)}."
        )
    neighbours = ranked.head(count).reset_index(drop=True).assign(**season._asdict())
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
            neighbours, Path(ratings), season.season, ratings_season
        )
        if unrated:
            warnings.append(f"{Path(ratings).name} has no row for {', '.join(unrated)}.")
    return SimilarPlayers(player, sample, season, len(others), neighbours, rating_columns, warnings)


_LACKS = {
    Measure.NMF: "there are no patterns of shot location for the {}",
    Measure.STATS: "this home has no season tables of the {} that list him and the others",
}


def _embedded_seasons(warehouse: Warehouse, player: Named) -> list[Season]:
    seasons = seasons_where(
        warehouse,
        "game_id IN (SELECT game_id FROM shooter_game_embeddings WHERE player_id = $player)",
        player=player.id,
    )
    if not seasons:
        raise NotFoundError(
            f"{player.name} is on a roster, but the model has seen no tracked shot of his. "
            "Add games in which he shoots, and run the pipeline again."
        )
    return seasons


def _compared(
    warehouse: Warehouse, player: Named, season: Season, count: int, min_shots: int
) -> tuple[Sample, pd.DataFrame]:
    """His sample, and each other player with enough shots, with his measures and ranks."""
    appearances, vectors = warehouse.vectors(
        f"""SELECT player_id, game_id, shots, embedding FROM shooter_game_embeddings
        SEMI JOIN (FROM shots WHERE {IN_SEASON}) USING (game_id)""",
        "embedding",
        **season._asdict(),
    )
    counts = appearances.groupby("player_id")["shots"].agg(shots="sum", games="size")
    sample = Sample(*counts.loc[player.id].tolist())
    counts = counts.drop(player.id)
    if not (counts["shots"] >= min_shots).any():
        raise NotFoundError(
            f"No other player has {min_shots} tracked shots in the {season}; the most is "
            f"{max(counts['shots'], default=0)}. Lower --min-shots, add games, or give a --season."
        )
    shooters = warehouse.table(
        f"SELECT player_id, player_name, team, position FROM ({SHOOTERS}) ORDER BY player_id",
        **season._asdict(),
    )
    others = shooters.merge(counts[counts["shots"] >= min_shots], on="player_id")
    compared = appearances["player_id"].isin([player.id, *others["player_id"]]).to_numpy()
    appearances, vectors = appearances[compared], vectors[compared]
    ids = others["player_id"]
    distance = ids.map(_embedding_distances(appearances, vectors, player.id))
    nmf_correlation = ids.map(_location_correlations(warehouse, player.id, season))
    stats_distance = ids.map(_statistics_distances(warehouse, player.id, season))
    samples = map(Sample, others["shots"], others["games"])
    return sample, others.assign(
        distance=distance,
        embedding_rank=_ranks(distance),
        stability=ids.map(neighbour_stability(appearances, vectors, player.id, count)),
        nmf_correlation=nmf_correlation,
        nmf_rank=_ranks(-nmf_correlation),
        stats_distance=stats_distance,
        stats_rank=_ranks(stats_distance),
        few_shots=[sample.is_few(FEW_PLAYER_SHOTS) for sample in samples],
    )


def _ranks(remoteness: pd.Series) -> pd.Series:
    return remoteness.rank(method="first").astype("Int64")


def _embedding_distances(
    appearances: pd.DataFrame, vectors: np.ndarray, player_id: int
) -> pd.Series:
    """Between players' means over their games, which are the rows of `shooter_embeddings`."""
    shots = appearances["shots"].to_numpy()
    means = {
        player: np.average(vectors[rows], axis=0, weights=shots[rows])
        for player, rows in appearances.groupby("player_id").indices.items()
    }
    return pd.Series(
        {other: np.linalg.norm(mean - means[player_id]) for other, mean in means.items()}
    )


def _location_correlations(warehouse: Warehouse, player_id: int, season: Season) -> pd.Series:
    rows = warehouse.table(
        f"""WITH locations AS (FROM shooter_locations WHERE {IN_SEASON})
        SELECT other.player_id,
            (SELECT corr(a, b) FROM (SELECT unnest(other.weights) a, unnest(own.weights) b)) AS r
        FROM locations AS other JOIN locations AS own ON own.player_id = $player""",
        player=player_id,
        **season._asdict(),
    )
    return rows.set_index("player_id")["r"]


def _statistics_distances(warehouse: Warehouse, player_id: int, season: Season) -> pd.Series:
    """Euclidean distance between z-scores. A gap that is unknown counts as the pair's mean gap."""
    if season.playoffs or season.competition != NBA.name:
        return pd.Series(dtype=float)  # Season tables are of the NBA's regular season.
    statistics = warehouse.table(
        f"SELECT player_id, games, {', '.join(STATISTICS)} FROM player_seasons WHERE season = $of",
        of=season.season,
    ).set_index("player_id")
    if player_id not in statistics.index:
        return pd.Series(dtype=float)
    games = statistics.pop("games")
    spread = statistics[games >= min(REGULAR_GAMES, games.median())].std()
    gaps = (statistics - statistics.loc[player_id]) / spread.where(spread > 0)
    mostly_known = gaps.notna().mean(axis=1) > 0.5
    return np.sqrt((gaps**2).mean(axis=1) * len(STATISTICS)).where(mostly_known)
