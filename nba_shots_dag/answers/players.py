"""The players most like a given one: by style, by embedding and by the paper's two comparisons."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import pandas as pd

from nba_shots_dag.answers import player_measures as measures
from nba_shots_dag.answers.charts import SHOOTERS
from nba_shots_dag.answers.limits import MIN_SHOTS
from nba_shots_dag.answers.names import Named, NotFoundError, find_player, matching
from nba_shots_dag.answers.ratings import join_ratings
from nba_shots_dag.answers.relations import SOUND
from nba_shots_dag.answers.samples import FEW_GAMES, FEW_PLAYER_SHOTS, Sample
from nba_shots_dag.answers.seasons import choose_season, seasons_where
from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.season import Season
from nba_shots_dag.errors import require_setting
from nba_shots_dag.warehouse.reader import Warehouse

# Two players drawn at random share about half of their mix, and most have a neighbour above this.
CLOSE_OVERLAP = 0.8


class Measure(StrEnum):
    STYLE = "style"
    EMBEDDING = "embedding"
    NMF = "nmf"
    STATS = "stats"


# Each measure's column, whether more of it is nearer, and what a home can lack for it.
_MEASURES = {
    Measure.STYLE: ("style_overlap", True, "no dribbles or actions were tracked in the {}"),
    Measure.EMBEDDING: ("distance", False, "the model has not seen these shots of the {}"),
    Measure.NMF: ("nmf_correlation", True, "there are no patterns of shot location for the {}"),
    Measure.STATS: (
        "stats_distance",
        False,
        "this home has no season tables of the {} that list him and the others",
    ),
}


@dataclass(frozen=True)
class SimilarPlayers:
    player: Named
    sample: Sample
    season: Season
    by: Measure
    candidates: int
    """How many others were compared; every rank is out of these."""
    neighbours: pd.DataFrame
    rating_columns: list[str]
    warnings: list[str]


def similar_players(
    warehouse: Warehouse,
    name: str | int,
    *,
    count: int = 10,
    min_shots: int | None = None,
    by: Measure | str | None = None,
    ratings: Path | None = None,
    ratings_season: str | None = None,
    season: Season | str | None = None,
) -> SimilarPlayers:
    """The `count` players nearest `by` one measure, each with his place by all four.

    The measure is style by default, or the embedding where no dribbles were tracked. Others need
    `min_shots` tracked shots: by default 30, but none by statistics. All are compared in one
    `season`: by default, his latest. `ratings` is a table of the user's own, to join on.
    """
    require_setting(count >= 1, f"count is {count}; give 1 or more.")
    require_setting(by in [None, *Measure], f"by is {by}; give one of {', '.join(Measure)}.")
    player, season = _find(warehouse, name, season, by_stats=by == Measure.STATS)
    style = measures.styles(warehouse, player.id, season)
    by = Measure(by or (Measure.EMBEDDING if style.empty else Measure.STYLE))
    if by in (Measure.EMBEDDING, Measure.NMF):
        warehouse.require_model()
    table = measures.season_table(warehouse, season)
    everyone = _everyone(warehouse, season, table)
    sample = Sample(*map(int, everyone.loc[player.id, ["shots", "games"]]))
    others = _candidates(everyone.drop(player.id), table, season, by, min_shots)
    seen = others.index[others["shots"] >= (MIN_SHOTS if min_shots is None else min_shots)]
    figures = [
        style.reindex(seen),
        measures.embeddings(warehouse, player.id, season, seen.tolist(), count),
        measures.locations(warehouse, player.id, season).reindex(seen),
        measures.statistics(table, player.id),
    ]
    others = _with_ranks(others.join([each.reindex(others.index) for each in figures]))
    ranked = others.dropna(subset=f"{by}_rank").sort_values(f"{by}_rank")
    if ranked.empty:
        why = _MEASURES[by][-1].format(season)
        raise NotFoundError(f"{player.name} cannot be compared by {by}: {why}.")
    neighbours = ranked.head(count).reset_index().assign(**season._asdict())
    warnings = [] if by == Measure.STATS else _doubts(player, sample, neighbours, by)
    if others["stats_distance"].isna().all():
        warnings.append(f"Statistics are left out: {_MEASURES[Measure.STATS][-1].format(season)}.")
    rating_columns: list[str] = []
    if ratings is not None:
        neighbours, rating_columns, unrated = join_ratings(
            neighbours, Path(ratings), season.season, ratings_season
        )
        if unrated:
            warnings.append(f"{Path(ratings).name} has no row for {', '.join(unrated)}.")
    return SimilarPlayers(
        player, sample, season, by, len(others), neighbours, rating_columns, warnings
    )


def _find(
    warehouse: Warehouse, name: str | int, season: Season | str | None, *, by_stats: bool
) -> tuple[Named, Season]:
    """By statistics, he needs no tracked game: a season table that lists him is enough."""
    listed = warehouse.rows(
        "SELECT player_id, player_name, season FROM player_seasons WHERE $by_stats "
        "ORDER BY season DESC",
        by_stats=by_stats,
    )
    names = {row["player_id"]: Named(row["player_id"], row["player_name"]) for row in listed}
    try:
        player = find_player(warehouse, name)
    except NotFoundError:
        if len(found := matching(str(name), list(names.values()))) != 1:
            raise
        player = found[0]
    tracked = seasons_where(warehouse, f"{SOUND} AND shooter_id = $id", id=player.id)
    tabled = [Season(NBA.name, r["season"], False) for r in listed if r["player_id"] == player.id]
    if tracked and NBA.name not in {each.competition for each in tracked}:
        tabled = []  # They list another man, who has the same id in the NBA.
    if not tracked and not tabled:
        raise NotFoundError(
            f"{player.name} is on a roster, but has no tracked shot. Add games in which he "
            "shoots, or add the season's player tables and compare --by stats."
        )
    seasons = dict.fromkeys([each for each in tracked if each in tabled or not tabled] + tabled)
    return player, choose_season(list(seasons), season, player.name)


def _everyone(warehouse: Warehouse, season: Season, table: pd.DataFrame) -> pd.DataFrame:
    """Those with a tracked shot or a row in the season's table, with their `shots` and `games`."""
    shooters = warehouse.table(SHOOTERS, **season._asdict()).set_index("player_id")
    listed = table[["player_name", "team", "position"]].drop(shooters.index, errors="ignore")
    everyone = pd.concat([shooters, listed.assign(shots=0, games=0)]).sort_index()
    samples = map(Sample, everyone["shots"], everyone["games"])
    return everyone.assign(few_shots=[sample.is_few(FEW_PLAYER_SHOTS) for sample in samples])


def _candidates(
    others: pd.DataFrame, table: pd.DataFrame, season: Season, by: Measure, min_shots: int | None
) -> pd.DataFrame:
    if by == Measure.STATS and min_shots is None:
        return others[others.index.isin(table.index[table["regular"]])]
    least = MIN_SHOTS if min_shots is None else min_shots
    if not (others["shots"] >= least).any():
        raise NotFoundError(
            f"No other player has {least} tracked shots in the {season}; the most is "
            f"{max(others['shots'], default=0)}. Lower --min-shots, add games, or give a --season."
        )
    return others[others["shots"] >= (least if by == Measure.STATS else max(least, 1))]


def _with_ranks(others: pd.DataFrame) -> pd.DataFrame:
    ranks = {
        f"{by}_rank": others[column].rank(method="first", ascending=not more_is_nearer)
        for by, (column, more_is_nearer, _) in _MEASURES.items()
    }
    return others.join(pd.DataFrame(ranks).astype("Int64"))


def _doubts(player: Named, sample: Sample, neighbours: pd.DataFrame, by: Measure) -> list[str]:
    warnings = sample.warnings(f"{player.name}'s profile", FEW_PLAYER_SHOTS)
    if few := int(neighbours["few_shots"].sum()):
        warnings.append(
            f"Few shots: {few} of the {len(neighbours)} players listed "
            f"{'has' if few == 1 else 'have'} under {FEW_PLAYER_SHOTS} shots or {FEW_GAMES} games."
        )
    if by == Measure.STYLE and neighbours["style_overlap"].max() < CLOSE_OVERLAP:
        warnings.append(f"Nobody with enough tracked shots is a close match for {player.name}.")
    return warnings
