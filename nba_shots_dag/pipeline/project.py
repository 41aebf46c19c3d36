"""What every stage is given: a home, a data folder and settings."""

from dataclasses import dataclass
from pathlib import Path

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home
from nba_shots_dag.settings import Settings, read_settings

DATA_VARIABLE = "NBA_SHOTS_DATA"


@dataclass(frozen=True)
class Project:
    home: Home
    data: Path
    settings: Settings


def load_project(home: Home, data: Path | None = None, settings: Settings | None = None) -> Project:
    """A project that goes on with the home's last data folder and settings, unless given others."""
    home.check_format()
    data = data or home.data
    if data is None:
        raise InputError(
            home.root,
            "this home has no data folder yet",
            f"Name one with `nba-shots run DATA`, `nba-shots ui --data DATA` or {DATA_VARIABLE}",
        )
    data = data.expanduser().resolve()
    if not data.is_dir():
        raise InputError(data, "there is no such folder", "Name the folder that holds the games")
    if data == home.root:
        raise InputError(data, "the data folder is also the home", "Name another --home")
    return Project(home, data, settings or last_settings(home))


def last_settings(home: Home) -> Settings:
    home.check_format()
    return read_settings(home.settings_file) if home.settings_file.exists() else Settings()
