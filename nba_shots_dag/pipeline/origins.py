"""Which games and seasons a home holds, and which data folder each came from.

A home may gather from several folders. Something leaves it only when it is gone from its own
folder, so running another folder, or one whose drive is not mounted, removes nothing.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home, read_json, write_json
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.simulation.marker import is_simulated
from nba_shots_dag.sources.seasons import list_seasons
from nba_shots_dag.storage.catalog import game_files, game_paths
from nba_shots_dag.storage.store import Store


@dataclass(frozen=True)
class Holdings:
    """The games, or the seasons, of a project."""

    in_folder: list[str]
    removed: list[str]
    origins: dict[str, str]  # Of all that stay, also those from other folders.


def require_input(data: Path) -> None:
    if not (game_paths(data) or list_seasons(data)):
        raise InputError(
            data,
            "it holds no games (*.7z, *.json, *.json.gz) and no player tables (seasons/2015-16/)",
            "Name the folder that holds them, or fill this one with `nba-shots fetch`",
        )


def survey(project: Project) -> dict[str, Holdings]:
    """Under "games" and "seasons", what the home will hold once it has adopted the data folder."""
    home, data = project.home, project.data
    require_input(data)
    found = {"games": list(game_files(home, data)), "seasons": list_seasons(data)}
    recorded = read_json(_origins_file(home)) or {}
    return {kind: _holdings(data, keys, recorded.get(kind, {})) for kind, keys in found.items()}


def claim(project: Project) -> None:
    project.home.remember(project.data, is_simulated(project.data))


def adopt(project: Project) -> dict[str, Holdings]:
    """Make the data folder the home's own, and drop what has left it. Hold the home's lock."""
    home, holdings = project.home, survey(project)
    claim(project)
    for kind, folder in (("games", home.games), ("seasons", home.seasons)):
        for unit in folder.glob("*/"):
            if unit.name in holdings[kind].removed:
                for stage in unit.glob("*/"):
                    Store(stage).clear()
                shutil.rmtree(unit)
    origins = {kind: held.origins for kind, held in holdings.items()}
    if origins != read_json(_origins_file(home)):
        write_json(_origins_file(home), origins)
    return holdings


def _holdings(data: Path, keys: list[str], recorded: dict[str, str]) -> Holdings:
    elsewhere = {key: folder for key, folder in recorded.items() if folder != str(data)}
    origins = dict(sorted((elsewhere | dict.fromkeys(keys, str(data))).items()))
    return Holdings(keys, sorted(recorded.keys() - origins.keys()), origins)


def _origins_file(home: Home) -> Path:
    return home.league / "origins.json"
