import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.player_measures import STATISTICS
from nba_shots_dag.answers.players import similar_players
from nba_shots_dag.answers.samples import Sample
from nba_shots_dag.answers.stability import neighbour_stability
from nba_shots_dag.errors import InputError
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import WITHOUT_MODEL, changed_home


@pytest.fixture
def star(warehouse):
    return warehouse.rows("FROM shooter_embeddings ORDER BY shots DESC, player_id LIMIT 1")[0]


def vectors_by_player(warehouse, table, column):
    keys, vectors = warehouse.vectors(f"FROM {table}", column)
    return pd.DataFrame(vectors, keys["player_id"])


def test_each_measure_agrees_with_its_definition(warehouse, star):
    own = star["player_id"]
    found = similar_players(warehouse, own, count=999, min_shots=0).neighbours
    found = found.set_index("player_id")
    embeddings = vectors_by_player(warehouse, "shooter_embeddings", "embedding")
    weights = vectors_by_player(warehouse, "shooter_locations", "weights")
    season = warehouse.table("FROM player_seasons").set_index("player_id").dropna(subset=STATISTICS)
    everyone = warehouse.table("FROM player_seasons WHERE games >= 20")[STATISTICS]
    scores = (season[STATISTICS] - everyone.mean()) / everyone.std()
    expected = {
        "distance": ((embeddings - embeddings.loc[own]) ** 2).sum(axis=1) ** 0.5,
        "nmf_correlation": weights.T.corr()[own],
        "stats_distance": ((scores - scores.loc[own]) ** 2).sum(axis=1) ** 0.5,
    }
    assert len(STATISTICS) == 19
    assert set(found.index) == set(embeddings.index) - {own}
    for column, values in expected.items():
        both = found.index.intersection(values.index)
        assert len(both) > 20
        np.testing.assert_allclose(found.loc[both, column], values[both], atol=1e-4)


@pytest.mark.parametrize(
    ("by", "column", "sign"),
    [
        ("style", "style_overlap", -1),
        ("embedding", "distance", 1),
        ("nmf", "nmf_correlation", -1),
        ("stats", "stats_distance", 1),
    ],
)
def test_the_chosen_measure_orders_players_with_enough_shots(warehouse, star, by, column, sign):
    answer = similar_players(warehouse, star["player_name"], count=4, min_shots=12, by=by)
    assert answer.neighbours[f"{by}_rank"].tolist() == [1, 2, 3, 4]
    assert (sign * answer.neighbours[column]).is_monotonic_increasing
    assert answer.neighbours["shots"].min() >= 12
    assert answer.sample == (star["shots"], star["games"])


def test_style_is_the_part_of_their_moves_that_two_players_share(built_home, tmp_path, star):
    sql = f"""{WITHOUT_MODEL}; DELETE FROM actions;
        UPDATE shots SET points = 3, dribbles = 0;
        UPDATE shots SET dribbles = 5 WHERE shooter_id != $own AND event_id % 3 = 0"""
    with Warehouse(changed_home(built_home, tmp_path, sql, own=star["player_id"])) as warehouse:
        found = similar_players(warehouse, star["player_id"], count=999, min_shots=5).neighbours
        with pytest.raises(InputError, match="no shot model"):
            similar_players(warehouse, star["player_id"], by="embedding")
        shared = warehouse.table(
            """SELECT shooter_id, avg((dribbles = 0)::INTEGER) AS share FROM shots
            WHERE status = 'ok' AND doubts = [] GROUP BY ALL"""
        ).set_index("shooter_id")["share"]
    np.testing.assert_allclose(found["style_overlap"], shared[found["player_id"]])
    assert found["differs"].iloc[-1] in {
        "more threes off 3 dribbles or more",
        "fewer threes without a dribble",
    }


def test_without_dribbles_or_actions_the_embedding_picks(built_home, tmp_path, star):
    sql = "DELETE FROM actions; UPDATE shots SET dribbles = NULL"
    with Warehouse(changed_home(built_home, tmp_path, sql)) as warehouse:
        assert similar_players(warehouse, star["player_id"], min_shots=5).by == "embedding"
        with pytest.raises(NotFoundError, match="no dribbles or actions were tracked"):
            similar_players(warehouse, star["player_id"], min_shots=5, by="style")


def test_statistics_need_no_tracked_shot_of_either_player(warehouse):
    regulars = warehouse.table("FROM player_seasons WHERE games >= 20")["player_id"]
    unseen = regulars[~regulars.isin(warehouse.table("FROM shots")["shooter_id"])]
    answer = similar_players(warehouse, unseen.iloc[0], count=9999, by="stats")
    assert answer.candidates == len(regulars) - 1
    assert set(unseen.iloc[1:]) & set(answer.neighbours["player_id"])
    assert (answer.sample, answer.warnings) == ((0, 0), [])


def test_a_players_games_average_to_his_embedding(warehouse, star):
    games, vectors = warehouse.vectors(
        "FROM shooter_game_embeddings WHERE player_id = $id", "embedding", id=star["player_id"]
    )
    mean = np.average(vectors, axis=0, weights=games["shots"])
    np.testing.assert_allclose(mean, star["embedding"], atol=1e-5)


def test_few_shots_or_few_games_bring_a_warning(warehouse):
    assert Sample(60, 5).warnings("it", 60) == []
    assert "59 tracked shots in 9 games" in Sample(59, 9).warnings("it", 60)[0]
    assert "200 tracked shots in 1 game" in Sample(200, 1).warnings("it", 60)[0]
    (rare,) = warehouse.rows("FROM shooter_embeddings ORDER BY shots LIMIT 1")
    warnings = similar_players(warehouse, rare["player_id"], min_shots=1).warnings
    assert f"{rare['player_name']}'s profile rests on {rare['shots']} tracked" in warnings[0]


def test_a_minimum_that_nobody_reaches_says_what_is_reached(warehouse, star):
    with pytest.raises(NotFoundError, match=r"the most is \d+. Lower --min-shots"):
        similar_players(warehouse, star["player_id"], min_shots=10_000)


def test_without_season_tables_the_other_measures_still_answer(built_home, tmp_path, star):
    with Warehouse(changed_home(built_home, tmp_path, "DELETE FROM player_seasons")) as warehouse:
        answer = similar_players(warehouse, star["player_id"], min_shots=5)
        with pytest.raises(NotFoundError, match="no season tables of the NBA 2015-16"):
            similar_players(warehouse, star["player_id"], min_shots=5, by="stats")
    assert answer.neighbours["stats_distance"].isna().all()
    assert answer.neighbours["nmf_correlation"].notna().all()
    assert "Statistics are left out" in answer.warnings[-1]


def test_stability_tells_a_steady_neighbour_from_a_lucky_one():
    games = {
        "asked": [0.0] * 6,
        "steady": [1.0] * 6,
        "lucky": [-20.0, 20, -20, 20, -20, 20],
        "next": [2.0] * 6,
        "far": [30.0] * 6,
        "barely seen": [40.0] * 2,
    }
    rows = [(who, str(n), 5, x) for who, xs in games.items() for n, x in enumerate(xs)]
    appearances = pd.DataFrame(rows, columns=["player_id", "game_id", "shots", "x"])
    stability = neighbour_stability(appearances, appearances[["x"]].to_numpy(), "asked", count=2)
    assert (stability["steady"], stability["far"]) == (1, 0)
    assert 0 < stability["lucky"] < 0.4
    assert stability["lucky"] + stability["next"] == pytest.approx(1)
    assert np.isnan(stability["barely seen"])
