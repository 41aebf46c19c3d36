"""How often the 90% intervals hold planted effects, under skewed noise of unequal variance.

The predictors are a real season's, or as many independent ones. Every replicate draws new effects
for seven metrics, one of which also scales the noise, and is fitted with the default settings.
"""

import argparse
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pandas as pd
from scipy import stats
from threadpoolctl import threadpool_limits

from benchmarks.shooter_seasons import season_frame
from nba_shots_dag.shooters.design import Scaling, split_frame
from nba_shots_dag.shooters.fit import fit_quantile
from nba_shots_dag.shooters.metrics import METRICS
from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag.shooters.settings import ShooterSettings

NOISE = stats.chi2(5, loc=-5 / np.sqrt(10), scale=1 / np.sqrt(10))  # Mean 0, sd 1, skewness 1.3.
NOISE_SD, PLANTED = 5.0, 7


def replicate(x: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    planted = rng.choice(x.columns[: len(METRICS)], PLANTED, replace=False)
    shifts = pd.Series(rng.choice([-1, 1], PLANTED) * rng.uniform(1, 4, PLANTED), planted)
    widening = pd.Series(0.0, planted)
    widening.iloc[0] = 0.7 * NOISE_SD / max(1.75, -x[planted[0]].min())
    noise = (NOISE_SD + x[planted] @ widening) * NOISE.rvs(len(x), random_state=rng)
    frame = x.assign(y=x[planted] @ shifts + noise)
    rows = []
    for tau in ShooterSettings().quantiles:
        fitted = fit_quantile(frame, "y", tau).coefficients.set_index("term").loc[planted]
        truth = shifts + widening * NOISE.ppf(tau)
        covered = truth.between(fitted.lower, fitted.upper)
        posterior_reach = NormalDist().inv_cdf(0.95) * fitted.sd
        rows.append(
            {
                "tau": tau,
                "corrected": covered.mean(),
                "the one that scales the noise": covered.iloc[0],
                "posterior": ((fitted["mean"] - truth).abs() < posterior_reach).mean(),
            }
        )
    return pd.DataFrame(rows)


def standardised(frame: pd.DataFrame) -> pd.DataFrame:
    predictors, rating = split_frame(frame, RATING)
    return pd.DataFrame(Scaling.of(predictors, rating).predictors(frame), columns=list(predictors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--season", default="2015-16")
    parser.add_argument("--replicates", type=int, default=40)
    options = parser.parse_args()
    real, rng = season_frame(options.data, options.season), np.random.default_rng(0)
    independent = pd.DataFrame(rng.normal(size=real.shape), columns=real.columns)
    for name, frame in (("real", real), ("independent", independent)):
        with threadpool_limits(1):
            runs = pd.concat(replicate(standardised(frame), rng) for _ in range(options.replicates))
        shares = (
            runs.groupby("tau").mean().assign(standard_error=runs.groupby("tau").corrected.sem())
        )
        print(f"{name} predictors\n{shares.T.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
