"""A jump shot's flight as its label: it says how good the shot was with less luck than the rim."""

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from nba_shots_dag.model.baselines import LOGISTIC_C
from nba_shots_dag.model.baselines.shot_features import FlatShots
from nba_shots_dag.model.flight import fit_flight
from nba_shots_dag.model.targets import MAKE

# How much of a label is the flight's verdict. The rest is whether the shot went in.
FLIGHT_SHARE = 0.9
# Scaled up this much, a column escapes the ridge that holds the rest of the situation.
_UNSHRUNK = 10.0
_SUREST, _USUAL_FT = 0.995, 20.0


def taught_by_flights(flat: FlatShots, targets: pd.DataFrame) -> pd.DataFrame:
    """`targets` with the makes of shots that have a flight moved towards its verdict.

    A flight alone rates short shots too low and long ones too high, and a model would learn that
    from it. So the verdict is a logistic regression on the flight's chance and the situation.
    """
    logged = targets.dropna(subset=MAKE)
    by_flight = fit_flight(logged.assign(made=logged[MAKE])).p_make(targets)
    flown = ~np.isnan(by_flight + targets[MAKE].to_numpy())
    if not flown.any():
        return targets
    odds, shots = logit(by_flight[flown].clip(1 - _SUREST, _SUREST)), flat.take(flown)
    beyond = shots.distance_ft / _USUAL_FT - 1
    too_far = (5 * beyond - 1.25).clip(0, 2.5)  # From 25 ft to 35 ft.
    in_full = np.c_[odds, odds * beyond, beyond, too_far, shots.hurry]
    features = np.c_[_UNSHRUNK * in_full, shots.shot]
    made = targets.loc[flown, MAKE]
    teacher = LogisticRegression(C=LOGISTIC_C, solver="newton-cholesky").fit(features, made)
    softened = made + FLIGHT_SHARE * (teacher.predict_proba(features)[:, 1] - made)
    return targets.assign(**{MAKE: softened.combine_first(targets[MAKE])})
