import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds `league`, `full-rate`, `more-seasons` and `samples`."""
    folder = os.environ.get("NBA_SHOTS_TEST_DATA")
    if not folder:
        pytest.skip("NBA_SHOTS_TEST_DATA names no folder")
    return Path(folder).resolve()
