"""The mark that keeps a simulated data folder from passing for a real one."""

from pathlib import Path

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import InputError

MARKER = "SIMULATED.txt"


def is_simulated(data_folder: Path) -> bool:
    return (data_folder / MARKER).is_file()


def mark_as_simulated(data_folder: Path) -> None:
    """Mark a folder before writing to it. One that holds anything else is refused."""
    if is_simulated(data_folder):
        return
    if any(not path.name.startswith(".") for path in data_folder.glob("*")):
        raise InputError(
            data_folder,
            "it holds files that were not simulated",
            "Simulate into a new or empty folder",
        )
    with replacing(data_folder / MARKER) as scratch:
        scratch.write_text("Every game, team and player in this folder is simulated.\n")
