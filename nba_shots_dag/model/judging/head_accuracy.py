"""How good each head is: beside boosting on the same facts, and by zone and shot clock."""

import numpy as np
import pandas as pd

from nba_shots_dag.model.calibration import squared_errors
from nba_shots_dag.model.chances import with_targets
from nba_shots_dag.model.comparison import RECOMMENDED, SHOT_KEY, of_model
from nba_shots_dag.model.judging.breakdowns import banded
from nba_shots_dag.model.judging.resampling import resampled_mean
from nba_shots_dag.model.targets import HEADS

# Feet from the basket at which a two-point zone ends. Threes are a zone of their own.
_ZONES = {"at the rim": 4, "short": 14, "mid-range": np.inf}
_MODELS = ("constant", "boosting", "gnn", RECOMMENDED)


def head_scores(chances: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """A row for each further head: each model's Brier score, and two leads over boosting."""
    judged, rows = with_targets(chances[chances["head"].isin(HEADS)], targets), []
    judged["error"] = squared_errors(judged["happened"], judged["p"])
    for head, own in judged.groupby("head", sort=False):
        errors = own.pivot(index=SHOT_KEY, columns="model", values="error")
        games = errors.index.get_level_values("game_id")
        leads = (resampled_mean(errors["boosting"] - errors[m], games) for m in _MODELS[2:])
        rows.append((head, len(errors), *errors[list(_MODELS)].mean(), *np.ravel(list(leads))))
    leads_of = [f"{model}_lead{end}" for model in _MODELS[2:] for end in ("", "_lower", "_upper")]
    return pd.DataFrame(rows, columns=["head", "cases", *_MODELS, *leads_of])


def head_calibration(chances: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """For each head and `band`: `cases`, the mean chance `p`, and how often it `happened`.

    If the chances are true, that share lies from `lower` to `upper` 95 times in 100.
    """
    facts = targets[[*SHOT_KEY, "points", "shot_distance_ft", "time_to_shoot_s"]]
    judged = with_targets(of_model(chances), targets).merge(facts)
    zone = pd.cut(judged["shot_distance_ft"], [-1, *_ZONES.values()], labels=list(_ZONES))
    judged["zone"] = zone.cat.add_categories("threes").mask(judged["points"] == 3, "threes")
    rows = []
    for head, own in judged.groupby("head", sort=False):
        groupings = {
            "all": {"all": own},
            "zone": dict(iter(own.groupby("zone", observed=True))),
            "shot_clock": banded(own.assign(shot_clock=own["time_to_shoot_s"]), "shot_clock"),
        }
        for by, bands in groupings.items():
            for band, cases in bands.items():
                p = cases["p"]
                by_chance = 1.96 * np.sqrt((p * (1 - p)).sum()) / len(p)
                expected = np.clip(p.mean() + np.array([0, -by_chance, by_chance]), 0, 1)
                rows.append((head, by, band, len(p), cases["happened"].mean(), *expected))
    columns = ["head", "by", "band", "cases", "happened", "p", "lower", "upper"]
    return pd.DataFrame(rows, columns=columns)
