"""A large data folder made of renumbered copies of a small one's games and labels."""

import gzip
import re
from pathlib import Path

import pandas as pd

from nba_shots_dag.sources.files.archive import GAME_SUFFIXES, unpack

_FIRST_ID = 81_500_001


def game_files(data: Path) -> list[Path]:
    return sorted(path for path in data.iterdir() if path.name.lower().endswith(GAME_SUFFIXES))


def renumbered_copies(data: Path, folder: Path, games: int) -> list[Path]:
    """Fill `folder` with `games` games, taking those of `data` in turn. Labels must be CSV.

    A gzip file may have several members, so a game's copies differ only in a short first one.
    """
    (folder / "events").mkdir(parents=True, exist_ok=True)
    (folder / "shots").mkdir(exist_ok=True)
    originals, old_ids = game_files(data)[:games], {}
    for place, source in enumerate(originals):
        before, old_id, after = re.split(rb'"gameid"\s*:\s*"(\d+)"', unpack(source), maxsplit=1)
        packed = gzip.compress(after)
        for number in range(place, games, len(originals)):
            new_id = f"{_FIRST_ID + number:010}"
            head = gzip.compress(before + f'"gameid": "{new_id}"'.encode())
            (folder / f"{new_id}.json.gz").write_bytes(head + packed)
            old_ids[new_id] = old_id.decode()
    _copy_labels(data, folder, old_ids)
    return game_files(folder)


def _copy_labels(data: Path, folder: Path, old_ids: dict[str, str]) -> None:
    for new_id, old_id in old_ids.items():
        if (events := data / "events" / f"{old_id}.csv").exists():
            renumbered = pd.read_csv(events, dtype=str).assign(GAME_ID=new_id)
            renumbered.to_csv(folder / "events" / f"{new_id}.csv", index=False)
    for path in data.glob("shots/*.csv"):
        chart = pd.read_csv(path, dtype=str)
        charted = chart["GAME_ID"].astype(int)
        games = [chart[charted == int(old)].assign(GAME_ID=new) for new, old in old_ids.items()]
        pd.concat(games).to_csv(folder / "shots" / path.name, index=False)
