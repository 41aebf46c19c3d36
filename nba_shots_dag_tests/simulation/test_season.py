import numpy as np
import pytest

from nba_shots_dag.errors import InputError
from nba_shots_dag.shooters.metrics import METRICS
from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag.simulation.league import league_roster
from nba_shots_dag.simulation.marker import is_simulated
from nba_shots_dag.simulation.season import planted_effects, simulate_season
from nba_shots_dag_tests.seasons import qualifiers


def test_least_squares_finds_the_planted_effects_in_the_written_tables(tmp_path):
    simulate_season(tmp_path, seed=3)
    players = qualifiers(tmp_path)
    metrics, rating = players[list(METRICS)], players[RATING]
    found, *_ = np.linalg.lstsq((metrics - metrics.mean()) / metrics.std(), rating - rating.mean())
    np.testing.assert_allclose(found, planted_effects(None), atol=1)


def test_the_games_players_qualify_under_their_own_names(tmp_path):
    roster = league_roster()
    simulate_season(tmp_path, roster=roster)
    names = qualifiers(tmp_path).set_index("player_id").player_name
    assert names[roster.player_id].tolist() == roster.player_name.tolist()
    assert names.is_unique
    assert is_simulated(tmp_path)


def test_a_folder_of_real_data_is_left_alone(tmp_path):
    (tmp_path / "game.7z").touch()
    with pytest.raises(InputError, match="not simulated"):
        simulate_season(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["game.7z"]
