import pandas as pd
import pytest

from nba_shots_dag.sources.nba.history import pool_charts, read_history
from nba_shots_dag_tests.sources.tiny_labels import (
    ATTEMPTS,
    GAME,
    OTHER_GAME,
    changed,
    chart,
    facts,
    save,
)

TWO_GAMES = pd.concat([chart(), chart(OTHER_GAME)], ignore_index=True).assign(GAME_DATE=20151027)


@pytest.fixture
def read(tmp_path):
    return lambda table: read_history(save(tmp_path / "chart.csv", table))


@pytest.mark.parametrize("date", [20151027, 20151027.0, "2015-10-27", "2015-10-27T00:00:00Z"])
def test_a_date_is_read_as_people_save_it(read, date):
    attempts, warnings = read(TWO_GAMES.assign(GAME_DATE=date))
    assert (set(attempts["game_date"]), warnings) == ({pd.Timestamp("2015-10-27")}, [])
    assert facts(attempts) == 2 * facts(ATTEMPTS)


@pytest.mark.parametrize("table", [chart(), chart().assign(GAME_DATE="3/4/16")])
def test_a_game_without_a_sure_date_counts_only_after_its_season(read, table):
    attempts, [warning] = read(table)
    assert set(attempts["game_date"]) == {pd.Timestamp("2016-10-14")}
    assert "no GAME_DATE" in warning


def test_a_bad_value_costs_its_game(read):
    attempts, [warning] = read(changed(TWO_GAMES, 100, SHOT_MADE_FLAG=7))
    assert set(attempts["game_id"]) == {GAME}
    assert "chart.csv: SHOT_MADE_FLAG on line 102 holds '7'" in warning


def test_a_chart_of_makes_is_left_out(read):
    attempts, [warning] = read(TWO_GAMES.query("SHOT_MADE_FLAG == 1"))
    assert attempts.empty
    assert "ContextMeasure=FGA" in warning


def test_an_attempt_counts_once_however_the_files_overlap(read):
    renumbered = TWO_GAMES.assign(GAME_EVENT_ID=TWO_GAMES["GAME_EVENT_ID"] + 500)
    parts = [TWO_GAMES[:120], TWO_GAMES[100:], renumbered, chart(), pd.concat([TWO_GAMES] * 2)]
    pooled, lone = pool_charts(read(part)[0] for part in parts)
    assert (len(pooled), lone) == (len(TWO_GAMES), 0)
    assert set(pooled["game_date"]) == {pd.Timestamp("2015-10-27")}


def test_a_teams_chart_counts_and_one_players_does_not(read):
    for column, kept, left_out in (("TEAM_ID", 80, 0), ("PLAYER_ID", 0, 16)):
        pooled, lone = pool_charts([read(TWO_GAMES[TWO_GAMES[column] == TWO_GAMES[column][0]])[0]])
        assert (len(pooled), lone) == (kept, left_out)
