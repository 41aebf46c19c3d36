from random import Random

import numpy as np
import pandas as pd

from nba_shots_dag.model.flight import LEAST_FLIGHTS, fit_flight
from nba_shots_dag.simulation.aim import FORGIVEN_FT, draw_aim


def flights(count, p_make, seed):
    rng = Random(seed)
    made = [rng.random() < p_make for _ in range(count)]
    aim = np.array([draw_aim(p_make, each, rng) for each in made])
    columns = {"entry_angle_deg": 45.0, "depth_ft": aim.real, "off_line_ft": aim.imag}
    return pd.DataFrame(
        columns | {"made": made, "true": np.exp(-(abs(aim / FORGIVEN_FT) ** 2) / 2)}
    )


def test_flights_tell_a_good_shooter_from_a_bad_one_with_less_noise_than_outcomes():
    model = fit_flight(flights(3000, 0.4, seed=0))
    for skill in (0.3, 0.5):
        shots = flights(3000, skill, seed=1)
        chance = model.p_make(shots)
        assert np.abs(chance - shots["true"]).mean() < 0.05
        assert abs(chance.mean() - skill) < 0.025
        assert chance.var() < 0.5 * shots["made"].var()


def test_there_is_no_chance_without_a_flight_or_without_enough_to_learn_from():
    shots = flights(200, 0.4, seed=0)
    shots.loc[0, "depth_ft"] = np.nan
    assert np.isnan(fit_flight(shots).p_make(shots)).tolist() == [True] + [False] * 199
    for few in (shots[:LEAST_FLIGHTS], shots[shots["made"]], shots[:0]):
        assert np.isnan(fit_flight(few).p_make(shots)).all()
