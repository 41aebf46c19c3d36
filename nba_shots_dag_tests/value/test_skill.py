import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from nba_shots_dag.value.skill import foul_skill, free_throw_skill, making_skill

OPENING = pd.Timestamp("2015-10-27")
SKILLS = [making_skill, free_throw_skill, foul_skill]


def league(attempts=4000, seed=0):
    """Forty players on four teams over 100 days, each with a `skill` of his own."""
    rng = np.random.default_rng(seed)
    shooter, distance_ft = rng.integers(40, size=attempts), rng.uniform(0, 28, attempts)
    skill = rng.normal(0, 0.3, 40)[shooter]
    return pd.DataFrame(
        {
            "game_date": OPENING + pd.to_timedelta(rng.integers(100, size=attempts), "D"),
            "shooter_id": shooter,
            "team_id": shooter // 10,
            "distance_ft": distance_ft,
            "points": np.where(distance_ft > 22, 3, 2),
            "skill": skill,
            "made": rng.random(attempts) < expit(0.3 - distance_ft / 30 + skill),
            "p_foul": 0.2,
            "fouled": rng.random(attempts) < expit(-1.4 + skill),
        }
    )


def day(number):
    return OPENING + pd.Timedelta(days=number)


@pytest.mark.parametrize("skill", SKILLS)
def test_the_same_and_later_games_change_nothing(skill):
    history, other = league(), league(seed=1)
    asked = history[history["game_date"] == day(50)]
    earlier = history[history["game_date"] < day(50)]
    rewritten = pd.concat([other[other["game_date"] >= day(50)], earlier])
    found = skill(history, asked)
    assert found.std() > 0.02
    np.testing.assert_array_equal(skill(earlier, asked), found)
    np.testing.assert_array_equal(skill(rewritten, asked), found)
    assert (skill(earlier[earlier["game_date"] < day(49)], asked) != found).any()


@pytest.mark.parametrize("skill", SKILLS)
def test_an_unknown_player_is_the_typical_shooter(skill):
    history = league()
    asked = history.head(20).assign(game_date=day(200))
    assert skill(history, asked.assign(shooter_id=99)) == pytest.approx(0)
    assert skill(history[:0], asked) == pytest.approx(0)


@pytest.mark.parametrize("skill", SKILLS)
def test_planted_skill_is_found(skill):
    history = league(30_000)
    asked = history.drop_duplicates("shooter_id").assign(game_date=day(100))
    assert np.corrcoef(skill(history, asked), asked["skill"])[0, 1] > 0.8


def test_a_streak_counts_most_for_its_own_kind_and_fades():
    history = league()
    his_threes = (history["shooter_id"] == 0) & (history["points"] == 3)
    hot, cold = (history.assign(made=history["made"].mask(his_threes, it)) for it in (True, False))
    spots = {"distance_ft": [25, 19, 1, 25], "points": [3, 2, 2, 3]}
    days = [day(100)] * 3 + [day(2000)]
    asked = pd.DataFrame(spots).assign(shooter_id=0, team_id=0, game_date=days)
    three, long_two, _, years_on = making_skill(hot, asked) - making_skill(cold, asked)
    assert three > 3 * years_on > 0
    assert three > long_two > 0
