import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.basketball.season import seasons_in
from nba_shots_dag.model.scoring import player_scoring, team_scoring
from nba_shots_dag.ratings.shrinkage import shrunk_means
from nba_shots_dag.warehouse.tables.scoring import PLAYER_SCORING, TEAM_SCORING
from nba_shots_dag_tests.model.known_shots import known_shots, predictions_of

NO_FOULS = pd.DataFrame()


@pytest.mark.parametrize(("spread", "night_spread"), [(0.1, 0), (0.5, 0), (0.2, 0.4)])
def test_shrunk_means_beat_raw_ones_and_their_intervals_cover(spread, night_spread):
    rng = np.random.default_rng(0)
    truth = rng.normal(0, spread, 600)
    group = np.repeat(np.arange(600), 20 * rng.integers(1, 9, 600))
    game = np.arange(len(group)) // 20
    night = rng.normal(0, night_spread, game.max() + 1)[game]
    values = pd.Series(truth[group] + night + rng.normal(size=len(group)))
    shrunk = shrunk_means(values, pd.Series(group), pd.Series(game))
    truth -= truth[group].mean()
    raw = values.groupby(group).mean() - values.mean()
    assert ((shrunk["mean"] - truth) ** 2).mean() < ((raw - truth) ** 2).mean()
    covered = (shrunk["lower"] < truth) & (truth < shrunk["upper"])
    assert covered.mean() == pytest.approx(0.95, abs=0.035)


@given(st.lists(st.tuples(st.floats(0, 3), st.integers(0, 3), st.integers(0, 2)), min_size=1))
def test_shrinking_never_exaggerates(rows):
    values, groups, games = (pd.Series(column) for column in zip(*rows, strict=True))
    shrunk = shrunk_means(values, groups, games)
    raw = values.groupby(groups).mean() - values.mean()
    assert (shrunk["mean"].abs() <= raw.abs() + 1e-9).all()
    assert (shrunk["lower"] <= shrunk["upper"]).all()


def test_good_looks_and_good_shooting_are_told_apart():
    shots = known_shots(games=80, teams=4)
    shots.loc[shots["shooter_id"] == 11, "truth"] += 0.2
    chance = shots["truth"] + 0.2 * (shots["shooter_id"] == 22)
    shots["made"] = np.random.default_rng(1).random(len(shots)) < chance
    players = player_scoring(shots, predictions_of(shots), NO_FOULS).set_index("player_id")
    assert players.index[players["selection_lower"] > 5].tolist() == [11]
    assert players.index[players["making_lower"] > 0].tolist() == [22]


def test_a_defence_answers_for_its_opponents_shots():
    shots = known_shots()
    shots.loc[shots["opponent_id"] == 3, "truth"] -= 0.1
    teams = team_scoring(shots, predictions_of(shots), NO_FOULS)
    stingiest = teams.loc[teams["selection"].idxmin()]
    assert (stingiest["team_id"], stingiest["side"]) == (3, "defence")
    assert stingiest["shots"] == (shots["opponent_id"] == 3).sum()


def test_a_defence_is_not_blamed_for_meeting_the_best_attack():
    shots = known_shots(games=120)
    shots.loc[shots["team_id"] <= 3, "truth"] += 0.15
    shots = shots[(shots["opponent_id"] != 9) | (shots["team_id"] <= 3)]
    teams = team_scoring(shots, predictions_of(shots), NO_FOULS).set_index(["side", "team_id"])
    defences = teams.loc["defence"]
    assert defences["expected_points_per_shot"].idxmax() == 9
    assert abs(defences.loc[9, "selection"]) < 2


@pytest.mark.parametrize("split", [player_scoring, team_scoring])
@pytest.mark.parametrize("other", [{"playoffs": True}, {"season": "2014-15"}, {"competition": "X"}])
def test_another_season_changes_no_figure_of_this_one(split, other):
    own = known_shots(games=4, teams=3)
    more = known_shots(games=2, teams=3, seed=1).assign(**other)
    both = pd.concat([own, more.assign(game_id="other:" + more["game_id"])], ignore_index=True)
    alone, beside = (split(shots, predictions_of(shots), NO_FOULS) for shots in (own, both))
    pd.testing.assert_frame_equal(seasons_in(own)[0].rows_of(beside).reset_index(drop=True), alone)
    assert len(seasons_in(beside)) == 2


def test_fouls_are_rated_over_all_attempts_of_the_games_with_play_by_play():
    shots = known_shots(games=2, teams=2)
    game = shots["game_id"].iloc[0]
    foul = {"fouler_id": 20, "fouler_team_id": 2, "drawn_by_id": 10, "drawn_by_team_id": 1}
    fouls = pd.DataFrame({"game_id": [game, game, "0029999999"], **foul})
    predictions = predictions_of(shots.iloc[::2])
    attempts = shots[shots["game_id"] == game]

    players = player_scoring(shots, predictions, fouls).set_index("player_id")
    assert players.loc[10, "fouls_drawn_per_100"] == 200 / (attempts["shooter_id"] == 10).sum()
    assert players.loc[[10, 20], "shooting_fouls_conceded"].tolist() == [0, 2]
    assert (players["attempts"].sum(), players["shots"].sum()) == (300, 150)
    teams = team_scoring(shots, predictions, fouls).set_index(["team_id", "side"]).sort_index()
    assert teams["shooting_fouls"].tolist() == [2, 0, 0, 2]


@pytest.mark.parametrize(
    ("table", "split"), [(PLAYER_SCORING, player_scoring), (TEAM_SCORING, team_scoring)]
)
def test_tables_match_their_declarations_and_unknown_fouls_are_null(tmp_path, table, split):
    shots = known_shots(games=2)
    rows = split(shots, predictions_of(shots), NO_FOULS)
    assert set(rows) == set(table.column_names)
    table.write(tmp_path, rows)
    stored = table.read(tmp_path)
    assert stored.filter(like="fouls").isna().all(axis=None)
    assert stored.filter(like="making").notna().all(axis=None)
