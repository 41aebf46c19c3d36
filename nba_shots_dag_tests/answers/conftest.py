import pytest

from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import a_shot


@pytest.fixture
def warehouse(built_home):
    with Warehouse(built_home) as opened:
        yield opened


@pytest.fixture
def shot(built_home):
    return a_shot(built_home)
