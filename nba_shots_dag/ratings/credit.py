"""The one way from shots to a rating: shrink it, test that it repeats, and only then rank it."""

from typing import Any, NamedTuple

import pandas as pd
from scipy.special import ndtri

from nba_shots_dag.basketball.season import seasons_in
from nba_shots_dag.ratings.definitions import FEWEST_GAMES, FEWEST_SHOTS, RATINGS, SUBJECTS, Rating
from nba_shots_dag.ratings.ledger import ledger
from nba_shots_dag.ratings.reliability import correlation_interval, split_half
from nba_shots_dag.ratings.shrinkage import opposed_means

# How many of an owner's own shots weigh as much as the league's in judging how noisy his are.
_NOISE_PRIOR_SHOTS = 50


class Rated(NamedTuple):
    players: pd.DataFrame
    teams: pd.DataFrame
    reliability: pd.DataFrame


def rate_all(shots: pd.DataFrame) -> Rated:
    """Every rating in every season of `ledger.valued_shots`, as the warehouse's three tables."""
    owners: dict[str, list[pd.DataFrame]] = {subject: [] for subject in SUBJECTS}
    verdicts = []
    for season in seasons_in(shots):
        of_season = season.rows_of(shots)
        for rating in RATINGS.values():
            for subject in rating.subjects:
                rows = ledger(of_season, rating, subject)
                if rows.empty:
                    continue
                rated, verdict = rate(rows, rating)
                labels = {"rating": rating.name, **season._asdict()}
                owners[subject].append(rated.reset_index(names=f"{subject}_id").assign(**labels))
                verdicts.append(verdict | labels | {"subject": subject})
    players, teams = (pd.concat(owners[s] or [pd.DataFrame()], ignore_index=True) for s in SUBJECTS)
    return Rated(players, teams, pd.DataFrame(verdicts))


def rate(rows: pd.DataFrame, rating: Rating) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each owner's rating from a ledger, and the verdict on whether the rating repeats."""
    owners = rows.groupby("owner").agg(
        games=("game_id", "nunique"), shots=("points", "size"), unshrunk_per_100=("points", "mean")
    )
    owners["unshrunk_per_100"] *= 100
    owners[["per_100", "per_100_lower", "per_100_upper"]] = 100 * opposed_means(
        rows["points"], rows["owner"], rows["opponent"], rows["game_id"], _variances(rows)
    )
    owners["compared"] = (owners["games"] >= FEWEST_GAMES) & (owners["shots"] >= FEWEST_SHOTS)
    verdict = _verdict(rows[rows["owner"].map(owners["compared"])])
    ranked = owners[owners["compared"] & verdict["repeats"]]
    owners["rank"] = ranked["per_100"].rank(method="min", ascending=rating.lower_is_better)
    owners["stands_out"] = _stand_out(ranked).reindex(owners.index, fill_value=False)
    return owners, verdict


def _variances(rows: pd.DataFrame) -> pd.Series:
    """A point guard's passes, or a three-point shooter's shots, vary more than the league's."""
    by_owner = rows.groupby("owner")["points"]
    squares = (rows["points"] - by_owner.transform("mean")) ** 2
    pooled = squares.sum() / max(len(rows) - by_owner.ngroups, 1)
    own = squares.groupby(rows["owner"]).transform("sum")
    return (own + _NOISE_PRIOR_SHOTS * pooled) / (
        by_owner.transform("size") - 1 + _NOISE_PRIOR_SHOTS
    )


def _verdict(rows: pd.DataFrame) -> dict[str, Any]:
    games, reliability = rows.groupby("owner")["game_id"].nunique(), split_half(rows, "points")
    lower, upper = correlation_interval(reliability, games)
    return {
        "compared": len(games),
        "reliability": reliability,
        "reliability_lower": lower,
        "reliability_upper": upper,
        "naive_reliability": split_half(rows, "naive"),
        "repeats": bool(lower > 0),
    }


def _stand_out(ranked: pd.DataFrame) -> pd.Series:
    """Whose interval misses the average even when widened for how many there are (Bonferroni)."""
    widening = ndtri(1 - 0.025 / max(len(ranked), 1)) / ndtri(1 - 0.025)
    return ranked["per_100"].abs() > widening * (ranked["per_100_upper"] - ranked["per_100"])
