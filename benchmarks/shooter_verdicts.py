"""How often the trends page says that a metric with no effect holds or leans.

The predictors and players are those of real seasons, and the ratings are skewed noise. In
"lasting" noise a player keeps most of his luck from season to season. "planted" adds four effects
to that, which shows both how many are found and whether they rub off on the other twelve metrics.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from threadpoolctl import threadpool_limits

from benchmarks.shooter_coverage import NOISE, NOISE_SD, standardised
from benchmarks.shooter_seasons import season_frame
from nba_shots_dag.shooters.fit import fit_quantile
from nba_shots_dag.shooters.metrics import METRICS
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.shooters.trends import effect_stability, player_overlap
from nba_shots_dag.sources.nba.seasons import list_seasons

# For each kind of rating, the correlation of a player's noise between seasons, and the effects.
RATINGS = {"fresh": (0.0, 0), "lasting": (0.8, 0), "planted": (0.8, 4)}
PLANTED_EFFECT = 2.0
QUICK = ShooterSettings(target_ess=200, max_r_hat=1.05)
TAUS = (0.5, 0.95)


def fit_noise(seasons: dict[str, pd.DataFrame], kind: str, seed: int) -> pd.DataFrame:
    rng, (lasting, effects) = np.random.default_rng(seed), RATINGS[kind]
    everyone = sorted({player for x in seasons.values() for player in x.index})
    own = pd.Series(rng.standard_normal(len(everyone)), everyone)
    planted = rng.choice(list(METRICS), effects, replace=False)
    shifts = pd.Series(rng.choice([-1, 1], effects) * PLANTED_EFFECT, planted)
    fits = []
    for season, x in seasons.items():
        luck = lasting**0.5 * own[x.index] + (1 - lasting) ** 0.5 * rng.standard_normal(len(x))
        effect = x.reindex(columns=planted, fill_value=0) @ shifts
        frame = x.assign(y=effect + NOISE_SD * NOISE.ppf(stats.norm.cdf(luck)))
        for tau in TAUS:
            fitted = fit_quantile(frame, "y", tau, QUICK).coefficients
            fits.append(fitted[fitted.term.isin(METRICS)].assign(season=season, tau=tau))
    coefficients = pd.concat(fits).assign(model="balqr", kind=kind, seed=seed)
    return coefficients.assign(has_effect=coefficients.term.isin(planted))


def verdict_rates(coefficients: pd.DataFrame, overlap: pd.DataFrame) -> pd.DataFrame:
    """Over every run of 2, 5 or all seasons in a row."""
    names, tables = list(overlap), []
    for (kind, has_effect, _), fits in coefficients.groupby(["kind", "has_effect", "seed"]):
        for length in sorted({2, min(5, len(names)), len(names)}):
            for start in range(len(names) - length + 1):
                run = fits[fits.season.isin(names[start : start + length])]
                labels = {"kind": kind, "has_effect": has_effect, "length": length}
                tables.append(effect_stability(run, overlap).assign(**labels))
    table = pd.concat(tables)
    table = table.assign(holds=table.verdict == "holds", leans=table.verdict == "leans")
    return table.pivot_table(["holds", "leans"], ["has_effect", "kind", "length"], "tau")


def read_seasons(folders: list[Path]) -> dict[str, pd.DataFrame]:
    frames = {s: season_frame(data, s) for data in folders for s in list_seasons(data)}
    return {s: standardised(frames[s]).set_axis(frames[s].index) for s in sorted(frames)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--replicates", type=int, default=2)
    options = parser.parse_args()
    seasons = read_seasons(options.data)
    with threadpool_limits(1):
        runs = [fit_noise(seasons, k, seed) for k in RATINGS for seed in range(options.replicates)]
    overlap = player_overlap({season: x.index.to_series() for season, x in seasons.items()})
    print(verdict_rates(pd.concat(runs), overlap).round(3).to_string())


if __name__ == "__main__":
    main()
