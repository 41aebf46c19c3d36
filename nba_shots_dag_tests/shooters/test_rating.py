import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.errors import NbaShotsError, SettingsError
from nba_shots_dag.shooters.metrics import METRICS
from nba_shots_dag.shooters.rating import RATING, predictors, qualifying_players, rate_players
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.simulation.teams import FIRST_PLAYER_ID as PLAYER
from nba_shots_dag.sources.nba.season_columns import DEFENDER_RANGES
from nba_shots_dag.sources.nba.seasons import list_seasons
from nba_shots_dag_tests.seasons import edit_table, qualifiers, statistics


def give(data, name, **figures):
    def change(table):
        table = table.set_index("PLAYER_ID")
        table.loc[PLAYER, list(figures)] = list(figures.values())
        return table.reset_index()

    edit_table(data, name, change)


def without_player(table):
    return table[table.iloc[:, 0] != PLAYER]


def rated_player(data, **settings):
    rated = rate_players(statistics(data), ShooterSettings(**settings))
    return rated.set_index("player_id").loc[PLAYER]


def test_metrics_use_each_tables_own_games(data):
    give(data, "defense", GP=50, STL=75)
    give(data, "possessions", GP=50, POINTS=1000, TOUCHES=2500)
    give(data, "paint_touch", GP=40, PAINT_TOUCHES=200, PAINT_TOUCH_PTS=160)
    give(data, "post_touch", GP=50, POST_TOUCHES=150, POST_TOUCH_PTS=100)
    give(data, "elbow_touch", GP=50, ELBOW_TOUCHES=100, ELBOW_TOUCH_PTS=50)
    give(data, "passing", AST=100, POTENTIAL_AST=250, AST_PTS_CREATED=240)
    player = rated_player(data)
    assert player.steals == 1.5
    assert player.points_per_outside_touch == pytest.approx((20 - 4 - 2 - 1) / (50 - 5 - 3 - 2))
    assert (player.assist_efficiency, player.assist_points_per_assist) == (0.4, 2.4)


def test_pie_difference_leaves_the_player_out_of_his_teams_mean(data):
    edit_table(
        data,
        "advanced",
        lambda table: table.assign(PIE=table.PIE.mask(table.TEAM_ID[0] == table.TEAM_ID, 0.1)),
    )
    give(data, "advanced", PIE=0.25)
    assert rated_player(data).pie_difference == pytest.approx(0.15)


def test_rating_weighs_made_threes_and_absence_means_none(data):
    for span, made in zip(DEFENDER_RANGES, (1, 10, 20, 30), strict=True):
        give(data, f"shots_defender_{span}", FG3M=made, FG3A=99)
    assert rated_player(data)[RATING] == 10.4
    assert rated_player(data, rating_weights=(1, 1, 1, 1))[RATING] == 61
    edit_table(data, "shots_defender_0-2", without_player)
    assert rated_player(data)[RATING] == 10


@pytest.mark.parametrize(
    ("season", "games", "threes", "reason"),
    [
        ("2015-16", 41, 1, None),
        ("2015-16", 40, 1, "fewer than 41 games"),
        ("2019-20", 36, 1, None),
        ("2020-21", 35, 1, "fewer than 36 games"),
        ("2015-16", 82, 0, "no made three"),
    ],
)
def test_who_qualifies(data, season, games, threes, reason):
    players = statistics(data).head(1).assign(season=season, games=games, made_threes=threes)
    [rated] = rate_players(players, ShooterSettings()).to_dict("records")
    assert (rated["qualifies"], None if rated["qualifies"] else rated["reason"]) == (
        not reason,
        reason,
    )


def test_a_player_whom_the_base_table_lacks_is_listed_with_the_reason(data):
    edit_table(data, "base", without_player)
    assert rated_player(data).reason == "not in the base table"


def test_gaps_are_filled_from_similar_players_and_listed(data):
    before = qualifiers(data).set_index("player_id")
    edit_table(data, "rebounding", without_player)
    edit_table(data, "player_index", without_player)
    after = qualifiers(data).set_index("player_id")
    assert after.imputed.dropna().to_dict() == {PLAYER: "rebound_distance, position"}
    assert after.position[PLAYER] == "G"
    assert after.rebound_distance[PLAYER] > before.rebound_distance.median()
    pd.testing.assert_frame_equal(after.drop(PLAYER), before.drop(PLAYER))


def test_there_are_54_predictors_and_a_pair_sets_two_positions(data):
    players = qualifiers(data)
    frame = predictors(players)
    assert frame.shape == (300, 54)
    flags = frame.loc[players.position == "G-F", ["guard", "forward", "center"]]
    assert flags.drop_duplicates().to_numpy().tolist() == [[1, 1, 0]]


def test_too_few_qualifying_players_is_an_error_with_a_fix(data):
    with pytest.raises(NbaShotsError, match="Lower min_games"):
        qualifying_players(rate_players(statistics(data), ShooterSettings(min_games=82)))


@pytest.mark.parametrize(
    "wrong",
    [
        {"rating_weights": (1, 2, 3)},
        {"rating_weights": (0, 0, 0, 0)},
        {"rating_weights": (np.nan, 1, 1, 1)},
        {"quantiles": ()},
        {"quantiles": (5, 95)},
        {"quantiles": (0.5, 0.5)},
        {"sampler": "hmc"},
        {"folds": 2},
        {"interval": 90},
    ],
)
def test_a_wrong_setting_is_refused_by_name(wrong):
    with pytest.raises(SettingsError, match=next(iter(wrong))):
        ShooterSettings(**wrong)


@pytest.mark.real
def test_2015_16_gives_the_papers_players(real_data):
    league = real_data / "league"
    players = qualifiers(league)
    assert (len(statistics(league)), len(players)) == (476, 296)
    best = players.head(2).set_index("player_name")[RATING].to_dict()
    assert best == {"Stephen Curry": 74.7, "James Harden": 51.9}
    correlations = predictors(players).corrwith(players[RATING]).abs()
    assert correlations.idxmax() == "points_per_outside_touch"


@pytest.mark.real
def test_the_other_ten_seasons_are_complete(real_data):
    folder = real_data / "more-seasons"
    seasons = {season: qualifiers(folder, season) for season in list_seasons(folder)}
    assert len(seasons) == 10
    gaps = {(s, name) for s, rows in seasons.items() for name in METRICS if rows[name].isna().any()}
    # That season's rebounds are a quarter of the usual, and so are left out.
    assert gaps == {("2023-24", "defensive_rebounds"), ("2023-24", "rebound_distance")}
    assert seasons["2023-24"].imputed.str.contains("position").sum() == 28
