"""The Gibbs step against nutpie's NUTS on one PyMC model: speed, and whether they agree.

Both run four chains on one core and are timed in CPU seconds, with warm-up and without compiling.
The Gibbs time is that of a whole `fit_quantile`, diagnostics and intervals included.
"""

import argparse
import time
from pathlib import Path
from typing import Any

import arviz as az
import numpy as np
import nutpie
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.shooter_seasons import season_frame
from benchmarks.timing import print_table
from nba_shots_dag.shooters.design import Scaling, split_frame
from nba_shots_dag.shooters.fit import CHAINS, fit_quantile
from nba_shots_dag.shooters.gibbs import lay_out
from nba_shots_dag.shooters.models import quantile_model
from nba_shots_dag.shooters.rating import RATING


def per_slope(trace: Any, scale: float = 1) -> pd.DataFrame:
    beta = trace.posterior["beta"]
    return pd.DataFrame(
        {
            "mean": beta.mean(("chain", "draw")).values * scale,
            "sd": beta.std(("chain", "draw")).values * scale,
            "mcse": az.mcse(trace, var_names=["beta"])["beta"].values * scale,
            "ess": az.ess(trace, var_names=["beta"])["beta"].values,
        }
    )


def run_gibbs(frame: pd.DataFrame, tau: float) -> tuple[pd.DataFrame, float]:
    started = time.process_time()
    fit = fit_quantile(frame, RATING, tau)
    seconds = time.process_time() - started
    return per_slope(fit.posterior), seconds


def run_nutpie(frame: pd.DataFrame, tau: float, draws: int) -> tuple[pd.DataFrame, float]:
    predictors, rating = split_frame(frame, RATING)
    scaling = Scaling.of(predictors, rating)
    data = lay_out(scaling.predictors(predictors), scaling.response(rating))
    compiled = nutpie.compile_pymc_model(quantile_model(data, list(predictors), tau))
    started = time.process_time()
    trace = nutpie.sample(compiled, draws=draws, chains=CHAINS, cores=1, seed=0, progress_bar=False)
    seconds = time.process_time() - started
    return per_slope(trace, scaling.response_scale), seconds


def compare(frame: pd.DataFrame, tau: float, draws: int) -> dict[str, float]:
    gibbs, gibbs_s = run_gibbs(frame, tau)
    nuts, nuts_s = run_nutpie(frame, tau, draws)
    gaps = (gibbs["mean"] - nuts["mean"]) / np.hypot(gibbs.mcse, nuts.mcse)
    gibbs_rate, nuts_rate = gibbs.ess.min() / gibbs_s, nuts.ess.min() / nuts_s
    return {
        "tau": tau,
        "gibbs ESS/s": gibbs_rate,
        "nutpie ESS/s": nuts_rate,
        "ratio": gibbs_rate / nuts_rate,
        "nutpie ESS": nuts.ess.min(),
        "rms gap (MCSE)": np.sqrt((gaps**2).mean()),
        "largest gap": gaps.abs().max(),
        "sd ratio": (gibbs.sd / nuts.sd).median(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--season", default="2015-16")
    parser.add_argument("--tau", type=float, nargs="+", default=[0.05, 0.5, 0.95])
    parser.add_argument("--draws", type=int, default=2000, help="of each nutpie chain")
    options = parser.parse_args()
    frame = season_frame(options.data, options.season)
    with threadpool_limits(1):
        fit_quantile(frame, RATING, 0.5)  # Compiles the kernel, or loads it from the cache.
        rows = [compare(frame, tau, options.draws) for tau in options.tau]
    print_table(list(rows[0]), ([f"{value:,.2f}" for value in row.values()] for row in rows))


if __name__ == "__main__":
    main()
