from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.sources.nba.history import pool_charts
from nba_shots_dag.value.checks import value_faults
from nba_shots_dag.value.points import expected_points, typical_chances
from nba_shots_dag.value.shot_values import Games, value_shots
from nba_shots_dag.warehouse.connection import connect

NO_CHARTS, _ = pool_charts([])
PREDICTIONS = [
    "p_make", "expected_points", "whistle_points", "shooter_p_make", "shooter_expected_points",
    "waiting_points", "flight_p_make",
]  # fmt: skip
GAME = "0091500005"


@pytest.fixture(scope="module")
def games(built_home):
    """The built home's tables, with a third of the shots made untracked."""
    with connect(built_home) as warehouse:
        tables = {table.name: warehouse.sql(f"FROM {table.name}").df() for table in fields(Games)}
    tables["games"] = tables["games"][["game_id", "game_date", "competition"]]
    tables["shot_chances"] = tables["shot_chances"].query("event_id % 3 > 0")
    return Games(**tables)


@pytest.fixture(scope="module")
def values(games):
    return value_shots(games, NO_CHARTS)


def test_the_table_holds_every_attempt_and_the_points_of_the_log(built_site):
    [(rows, points)] = built_site.query("SELECT count(*), sum(points_scored) FROM shot_values")
    [(baskets, attempts)] = built_site.query("SELECT sum(points * made::INT), count(*) FROM shots")
    [(misses,)] = built_site.query("SELECT count(*) FROM fouled_misses")
    [(throws,)] = built_site.query(
        "SELECT count(*) FROM events e SEMI JOIN shooting_fouls USING (game_id, period, "
        "logged_clock) WHERE e.kind = 'free_throw' AND e.made AND e.detail IS NULL"
    )
    assert min(misses, throws) > 0
    assert (rows, points) == (attempts + misses, baskets + throws)


def test_expected_points_are_the_mean_over_every_way_that_it_can_go():
    chances = {"p_fouled_miss": 0.1, "p_make": 0.5, "p_and_one": 0.2, "p_free_throw": 0.8}
    ways = 0.1 * 3 * 0.8 + 0.9 * 0.5 * (0.8 * 3 + 0.2 * 3.8)
    assert expected_points(pd.Series([3]), pd.DataFrame([chances]))[0] == pytest.approx(ways)


def test_untracked_shots_are_marked_and_valued(values):
    untracked = values[~values["tracked"]]
    assert len(untracked) > len(values) / 4
    assert untracked[["p_foul", "p_offensive_rebound", "defender_id"]].isna().all(axis=None)
    assert values[PREDICTIONS[:-1]].notna().all(axis=None)


def test_sums_hold_when_tracking_loses_misses_and_fouls_most():
    rng, count = np.random.default_rng(0), 40_000
    fouled_miss = rng.random(count) < 0.1
    made = ~fouled_miss & (rng.random(count) < 0.5)
    tracked = rng.random(count) < np.select([fouled_miss, made], [0.4, 0.8], 0.6)
    shots = pd.DataFrame(
        {"fouled_miss": fouled_miss, "fouled": fouled_miss, "made": made, "tracked": tracked}
    ).assign(
        points=2,
        chart_zone=np.where(fouled_miss, None, "paint"),
        fold=rng.integers(5, size=count),
        free_throws_made=fouled_miss * rng.binomial(2, 0.7, count),
        **dict.fromkeys(["p_make", "p_foul", "p_fouled_miss"], np.nan),
    )
    expected = expected_points(shots["points"], typical_chances(shots))
    scored = 2 * shots["made"] + shots["free_throws_made"]
    assert expected[~tracked].sum() == pytest.approx(scored[~tracked].sum(), rel=0.01)
    assert expected[~tracked & made].mean() == pytest.approx(2 / 3, abs=0.03)


def test_no_prediction_knows_its_games_outcomes_or_the_scorers_words(games, values):
    def flipped(rows, column):
        ours = (rows["game_id"] == GAME) & rows[column].notna()
        return rows[column].mask(ours, (rows[column] == 0).astype(rows[column].dtype))

    shots, misses, events = games.shots, games.fouled_misses, games.events
    told = {"action_type": "Dunk Shot", "description": "", "assisted": True, "blocked": False}
    changed = replace(
        games,
        shots=shots.assign(made=flipped(shots, "made"), fouled=flipped(shots, "fouled"), **told),
        fouled_misses=misses.assign(free_throws_made=flipped(misses, "free_throws_made")),
        events=events.assign(made=flipped(events, "made")),
    )
    after, ours = value_shots(changed, NO_CHARTS), values["game_id"] == GAME
    pd.testing.assert_frame_equal(after.loc[ours, PREDICTIONS], values.loc[ours, PREDICTIONS])
    for name in PREDICTIONS:
        assert not after[name].equals(values[name])


def test_an_earlier_chart_moves_only_its_shooter(games, values):
    star = games.shots["shooter_id"].mode()[0]
    chart = games.shots.assign(game_id="old", game_date=pd.Timestamp("2015-04-01"))
    cold, hot = (
        value_shots(games, chart.assign(made=chart["made"].mask(chart["shooter_id"] == star, it)))
        for it in (False, True)
    )
    rise, his = hot["shooter_p_make"] - cold["shooter_p_make"], values["shooter_id"] == star
    assert rise[his].min() > 0 >= rise[~his].mean()
    assert hot["expected_points"].equals(values["expected_points"])


def test_no_competition_learns_from_another(games):
    is_nba = games.games.index % 2 == 0
    mixed = replace(games, games=games.games.assign(competition=np.where(is_nba, "NBA", "WNBA")))
    their_chart = games.shots.assign(
        game_id="old", game_date=pd.Timestamp("2015-04-01"), competition="WNBA"
    )
    alone = value_shots(games.only(games.games["game_id"][is_nba]), NO_CHARTS)
    together = value_shots(mixed, their_chart).merge(alone[["game_id", "event_id"]])
    pd.testing.assert_frame_equal(together[PREDICTIONS], alone[PREDICTIONS])


@pytest.mark.parametrize("without", [[GAME], None], ids=["one game", "every game"])
def test_a_game_with_only_a_chart_has_no_free_throws_on_either_side(games, without):
    lacks = games.games["game_id"].isin(without or games.games["game_id"])
    logged = games.only(games.games["game_id"][~lacks])
    shots = games.shots.astype({"fouled": "boolean"})
    shots.loc[~shots["game_id"].isin(logged.games["game_id"]), ["fouled", "free_throws_made"]] = (
        None
    )
    charted = replace(logged, games=games.games, shots=shots, shot_chances=games.shot_chances)
    own = value_shots(charted, NO_CHARTS).query("game_id == @GAME")
    assert own["fouled"].isna().all()
    assert own["points_scored"].equals(own["points"] * own["made"])
    for who in ("", "shooter_"):
        assert np.allclose(own[f"{who}expected_points"], own["points"] * own[f"{who}p_make"])


def test_a_model_without_heads_takes_the_fouls_as_they_were_called(games):
    chances = games.shot_chances.assign(p_foul=None, p_fouled_miss=None, p_offensive_rebound=None)
    values = value_shots(replace(games, shot_chances=chances), NO_CHARTS)
    assert values["expected_points"].notna().all()
    assert values["expected_points"].equals(values["whistle_points"])


def test_the_checks_allow_for_luck_and_no_more():
    def faults(shots, rim=1.0, threes=1.0, leagues="NBA"):
        rows = {"zone": ["paint"] * 2 + [None] * 2, "points": 2, "points_scored": [0, 2] * 2}
        four = pd.DataFrame(rows).assign(
            expected_points=[rim] * 2 + [threes] * 2, competition=leagues
        )
        found = value_faults(four.loc[four.index.repeat(shots // 4)].reset_index())
        return {name: len(sentences) for name, sentences in found.items() if sentences}

    assert faults(400, 1.1, 1.1) == faults(10_000, 1.009, 1.009) == {}
    assert faults(10_000, 1.011, 1.011) == {"points_add_up": 1}
    assert faults(10_000, 1.1, 0.9) == {"zones_add_up": 2}
    assert faults(20_000, 1.1, 0.9, [*"AABB"]) == {"points_add_up": 2, "zones_add_up": 2}
    assert faults(400, 1.4) == {"points_add_up": 1, "zones_add_up": 1}
