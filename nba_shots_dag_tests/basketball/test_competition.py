import pytest

from nba_shots_dag.basketball.competition import FIBA, NCAA_MEN, RULE_BOOKS, competition_named


@pytest.mark.parametrize("league", ["Liga ACB", "B.League (Japan)", "NBA", "fiba"])
@pytest.mark.parametrize("rules", RULE_BOOKS.values(), ids=list(RULE_BOOKS))
def test_a_leagues_name_tells_its_rules(rules, league):
    assert competition_named(rules.for_league(league).name) == rules.for_league(league)


def test_the_courts_agree_with_figures_that_the_rule_books_derive():
    # Where the corner's straight line meets the arc, from the baseline: 2.99 m, and 9 ft 10 3/8 in.
    # The books round their figures, which moves that point by up to a quarter of an inch.
    fiba, ncaa = (c.court.corner_depth_ft - c.court.baseline_x_ft for c in (FIBA, NCAA_MEN))
    assert (fiba * 0.3048, ncaa) == pytest.approx((2.99, 9 + 10.375 / 12), abs=0.02)
    assert [NCAA_MEN.name_of(period) for period in (2, 3)] == ["H2", "OT1"]
