import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag_tests.sources.open_games import LEAGUE, OpenGame

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds `league`, `full-rate`, `more-seasons` and `samples`."""
    folder = os.environ.get("NBA_SHOTS_TEST_DATA")
    if not folder:
        pytest.skip("NBA_SHOTS_TEST_DATA names no folder")
    return Path(folder).resolve()


@dataclass(frozen=True)
class SimulatedLeague:
    """A data folder that tests share and so must not change, and the truth about its attempts."""

    folder: Path
    truth: pd.DataFrame

    @property
    def files(self):
        """Each game's tracking file, by game id."""
        names = self.truth.groupby("game_id")["source_file"].first()
        return {game_id: self.folder / name for game_id, name in names.items()}


@pytest.fixture(scope="session")
def small_league(tmp_path_factory):
    """Six games of about 60 attempts, in all three formats; the second goes to overtime."""
    folder = tmp_path_factory.mktemp("small-league")
    return SimulatedLeague(folder, simulate_league(folder, 6, plays_per_game=60, teams=4))


@pytest.fixture(scope="session")
def learnable_league(tmp_path_factory):
    """Twenty games with about 4,000 attempts, enough for a model to learn from."""
    folder = tmp_path_factory.mktemp("learnable-league")
    truth = simulate_league(folder, 20, plays_per_game=200, formats=[".json"])
    return SimulatedLeague(folder, truth)


@pytest.fixture(scope="session")
def written_game(tmp_path_factory):
    """One FIBA game in the open table format. `open_game` is a copy that a test may change."""
    data = tmp_path_factory.mktemp("open") / "data"
    truth = simulate_league(data, 1, plays_per_game=40, competition=LEAGUE, frame_rate_hz=5)
    return OpenGame(data, truth)


@pytest.fixture
def open_game(written_game, tmp_path):
    return written_game.copy(tmp_path / "data")
