"""Which effects hold from season to season, and how well one season predicts the next."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from nba_shots_dag.shooters.design import INTERCEPT, Scaling
from nba_shots_dag.shooters.quantiles import as_rows, score_quantiles
from nba_shots_dag.shooters.rating import RATING, predictors

SAME_SIGN_SHARE = 0.9
CLEAR_SHARE = 0.5
# How often a term with no effect may be said to hold, and to hold or lean.
HOLDS_BY_CHANCE, LEANS_BY_CHANCE = 0.01, 0.05


@dataclass(frozen=True)
class SeasonResults:
    """A season's qualifying players, its fits, and what its cross-validation gave."""

    season: str
    players: pd.DataFrame
    coefficients: pd.DataFrame
    offsets: pd.Series
    scores: pd.DataFrame

    def predict(self, players: pd.DataFrame) -> pd.DataFrame:
        """This season's adjusted quantiles for any season's players, a row a player and τ.

        The players are standardised among themselves, as the NBA's definitions drift over the
        years. A team that this season lacks has no effect.
        """
        players = players.set_index("player_id")
        frame, rating = predictors(players), players[RATING]
        balqr = self.coefficients[self.coefficients.model == "balqr"]
        means = balqr.pivot(index="term", columns="tau", values="mean")
        taus = [tau for tau in means.columns if tau in self.offsets.index]
        beta = means[taus].reindex([INTERCEPT, *frame.columns], fill_value=0).to_numpy()
        quantiles = Scaling.of(frame, rating).predict(frame, beta)
        return as_rows("balqr", quantiles + self.offsets[taus].to_numpy(), taus, rating)


@dataclass(frozen=True)
class Trends:
    """The results of `effect_stability` and `next_season_scores`."""

    stability: pd.DataFrame
    next_season: pd.DataFrame


def compare_seasons(seasons: list[SeasonResults]) -> Trends:
    """Everything that takes more than one season. A table is empty if there are too few for it."""
    by_year = {int(results.season[:4]): results for results in seasons}
    pairs = [(by_year[year], by_year[year + 1]) for year in sorted(by_year) if year + 1 in by_year]
    coefficients = pd.concat([s.coefficients for s in seasons], ignore_index=True)
    overlap = player_overlap({s.season: s.players.player_id for s in seasons})
    stability = effect_stability(coefficients, overlap)
    scores = [next_season_scores(*pair) for pair in pairs]
    return Trends(stability, pd.concat(scores, ignore_index=True) if scores else pd.DataFrame())


def player_overlap(player_ids: dict[str, pd.Series]) -> pd.DataFrame:
    """Seasons by seasons: the share of their players that two have in common."""
    played = pd.DataFrame({s: pd.Series(1.0, ids) for s, ids in player_ids.items()}).fillna(0)
    unit = played / np.sqrt(played.sum())
    return unit.T @ unit


def effect_stability(coefficients: pd.DataFrame, overlap: pd.DataFrame) -> pd.DataFrame:
    """A row per model, τ and term, over all the seasons in `coefficients`.

    An effect "varies" unless nine seasons in ten agree on its sign. If they do, it "holds" or
    "leans" as far as chance would seldom give their mean, and is otherwise "unclear". To hold, it
    also needs an interval clear of zero in half of the seasons.
    """
    keys = ["model", "tau", "term"]
    effects = coefficients[coefficients.term != INTERCEPT]
    sign = np.sign(effects.groupby(keys, dropna=False)["mean"].transform("mean"))
    effects = effects.assign(
        agrees=effects["mean"] * sign > 0,
        clear=(effects.lower * sign > 0) & (effects.upper * sign > 0),
    )
    table = effects.groupby(keys, dropna=False, as_index=False).agg(
        seasons=("mean", "size"),
        mean=("mean", "mean"),
        lowest=("mean", "min"),
        highest=("mean", "max"),
        seasons_same_sign=("agrees", "sum"),
        seasons_clear=("clear", "sum"),
    )
    errors = effects.set_index([*keys, "season"]).corrected_sd.unstack(fill_value=0)
    # A player's luck can last for years. At worst all of it does, and then two seasons' errors
    # are as correlated as their players overlap.
    variance = (errors @ overlap.loc[errors.columns, errors.columns] * errors).sum(axis=1)
    table = table.merge(np.sqrt(variance).rename("error").reset_index(), on=keys)
    table["p_value"] = 2 * ndtr(-table["mean"].abs() * table.seasons / table.pop("error"))
    agreed = table.seasons_same_sign >= SAME_SIGN_SHARE * table.seasons
    clear = table.seasons_clear >= CLEAR_SHARE * table.seasons
    verdicts = {
        "varies": ~agreed,
        "holds": clear & (table.p_value < HOLDS_BY_CHANCE),
        "leans": table.p_value < LEANS_BY_CHANCE,
    }
    table["verdict"] = np.select(list(verdicts.values()), list(verdicts), "unclear")
    return table[table.seasons > 1]


def next_season_scores(earlier: SeasonResults, later: SeasonResults) -> pd.DataFrame:
    """How the earlier season's model, and its bare league quantiles, do on the later players.

    Most players are in both seasons, so those it never saw ("new") are also scored apart.
    """
    predicted = earlier.predict(later.players)
    taus = list(predicted.tau.unique())
    rating = later.players.set_index("player_id")[RATING]
    league = np.tile(earlier.players[RATING].quantile(taus), (len(rating), 1))
    rows = pd.concat([predicted, as_rows("league", league, taus, rating)], ignore_index=True)
    groups = {"all": rows, "new": rows[~rows.player_id.isin(earlier.players.player_id)]}
    scores = [score_quantiles(group).assign(players=name) for name, group in groups.items()]
    return pd.concat(scores).assign(season=later.season, trained_on=earlier.season)
