from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.shots.arcs import ARC_COLUMNS, fit_arcs
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag_tests.shots.scenes import SHOOTER, at_the_far_end, logged, scene

RELEASE_S, GRAVITY_FT_S2 = 4.8, 32.17


def thrown(angle_deg=45, depth_ft=0, right_ft=0, *, from_ft=20, rate_hz=25):
    """A scene whose ball flies a true parabola, and touches nothing."""
    tracking = scene([(0, from_ft, 4)], {SHOOTER: from_ft}, rate_hz=rate_hz)
    travel_ft = np.array([-from_ft - depth_ft, -right_ft])
    flight_s = np.sqrt(
        2 * (np.tan(np.radians(angle_deg)) * np.hypot(*travel_ft) + 1.1) / GRAVITY_FT_S2
    )
    share = (tracking.unix_ms / 1000 - RELEASE_S) / flight_s
    flying = share >= 0
    height_ft = 8.9 + share * (1.1 + GRAVITY_FT_S2 / 2 * flight_s**2 * (1 - share))
    tracking.ball[flying, :2] += np.outer(share[flying].clip(max=1.3), travel_ft)
    tracking.ball[flying, 2] = height_ft[flying].clip(min=1)
    return tracking


def arc(tracking, basket=0):
    frame = np.searchsorted(tracking.unix_ms, 1000 * RELEASE_S)
    return fit_arcs(tracking, pd.DataFrame({"frame": [frame], "basket": basket})).to_numpy()[0]


AIMS = st.tuples(st.floats(36, 58), st.floats(-2, 2), st.floats(-1.5, 1.5))
RATES_HZ = st.sampled_from([25, 25 / 3])


@given(AIMS, st.floats(12, 28), RATES_HZ)
def test_a_flight_is_recovered_at_either_rate_and_either_end(aim, from_ft, rate_hz):
    tracking = thrown(*aim, from_ft=from_ft, rate_hz=rate_hz)
    assert arc(tracking) == pytest.approx(aim, abs=0.01)
    assert arc(at_the_far_end(tracking), basket=1) == pytest.approx(aim, abs=0.01)


@given(AIMS, RATES_HZ, st.tuples(*[st.floats(-25, 25)] * 3))
def test_no_bounce_off_the_rim_or_the_board_changes_a_fit(aim, rate_hz, bounce_ft_s):
    tracking = thrown(*aim, rate_hz=rate_hz)
    fine = thrown(*aim, rate_hz=250)
    x_ft, y_ft, height_ft = (fine.ball - [*tracking.competition.court.baskets[0], 0]).T
    from_rim_ft = np.hypot(np.hypot(x_ft, y_ft) - 0.75, height_ft - 10)
    hits = (from_rim_ft < 0.39) | (x_ft < -1.25 + 0.39) | ((height_ft < 9) & (x_ft < 10))
    since_s = (tracking.unix_ms - fine.unix_ms[hits.argmax()]) / 1000
    bounced = fine.ball[hits.argmax()] + np.outer(since_s, bounce_ft_s)
    ball = np.where(since_s[:, None] > 0, bounced, tracking.ball)
    assert arc(replace(tracking, ball=ball)) == pytest.approx(arc(tracking), abs=0.01)


def test_lost_frames_are_bridged_and_too_few_give_no_fit():
    tracking = thrown(48, 0.5, -0.3)
    frame = np.searchsorted(tracking.unix_ms, 1000 * RELEASE_S)
    assert np.isnan(arc(tracking.take(slice(frame + 5)))).all()
    tracking.ball[frame + 5 : frame + 15] = np.nan
    assert arc(tracking) == pytest.approx((48, 0.5, -0.3), abs=0.01)


def test_a_ball_that_flies_no_parabola_or_lands_far_off_has_no_fit():
    tracking = thrown()
    tracking.ball[:, 1] += 3 * np.sin(tracking.unix_ms / 100)
    assert np.isnan(arc(tracking)).all()
    assert np.isnan(arc(thrown(depth_ft=-9))).all()


@pytest.mark.parametrize(("from_ft", "fitted"), [(7, False), (9, True)])
def test_only_a_jump_shot_is_given_a_flight(from_ft, fitted):
    shots = correct_shots(thrown(55, from_ft=from_ft), logged((7, SHOOTER)))
    assert shots["status"].item() == "ok"
    assert shots[ARC_COLUMNS].notna().to_numpy().tolist() == [[fitted] * 3]
