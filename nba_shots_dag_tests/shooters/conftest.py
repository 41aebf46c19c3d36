import pytest

from nba_shots_dag.simulation.season import simulate_season
from nba_shots_dag_tests.seasons import model_frame


@pytest.fixture
def data(tmp_path):
    simulate_season(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """A simulated season's 54 predictors and its rating."""
    folder = tmp_path_factory.mktemp("season")
    simulate_season(folder)
    return model_frame(folder)
