"""A large data folder made of renumbered copies of a small one's games and labels."""

import re
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path

import pandas as pd
import py7zr

from nba_shots_dag.sources.files.archive import GAME_SUFFIXES, unpack
from nba_shots_dag.sources.sportvu.reader import peek_game_id

_FIRST_ID = 81_500_001


def game_files(data: Path) -> list[Path]:
    return sorted(path for path in data.iterdir() if path.name.lower().endswith(GAME_SUFFIXES))


def renumbered_copies(data: Path, folder: Path, games: int) -> list[Path]:
    """Fill `folder` with `games` games, taking those of `data` in turn. Labels must be CSV.

    The id lies inside the archive, so each copy is packed anew. Copies already there are kept.
    """
    originals = [(path, peek_game_id(path)) for path in game_files(data)]
    new_ids = [f"{_FIRST_ID + number:010}" for number in range(games)]
    sources, old_ids = zip(*(o for o, _ in zip(cycle(originals), new_ids)), strict=True)
    copies = [folder / f"{new_id}.7z" for new_id in new_ids]
    _copy_labels(data, folder, dict(zip(new_ids, old_ids, strict=True)))
    with ProcessPoolExecutor() as pool:
        list(pool.map(_copy_tracking, sources, copies))
    return copies


def _copy_tracking(source: Path, copy: Path) -> None:
    if copy.exists():
        return
    renumbered = f'"gameid": "{copy.stem}"'.encode()
    content = re.sub(rb'"gameid"\s*:\s*"\d+"', renumbered, unpack(source), count=1)
    # The default takes far too long to pack. The large dictionary still finds repeated events.
    packing = [{"id": py7zr.FILTER_LZMA2, "preset": 1, "dict_size": 2**24}]
    unfinished = copy.with_suffix(".partial")
    with py7zr.SevenZipFile(unfinished, "w", filters=packing) as archive:
        archive.writestr(content, f"{copy.stem}.json")
    unfinished.replace(copy)


def _copy_labels(data: Path, folder: Path, old_ids: dict[str, str]) -> None:
    for name in ("events", "shots"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for new_id, old_id in old_ids.items():
        if (events := data / "events" / f"{old_id}.csv").exists():
            renumbered = pd.read_csv(events, dtype=str).assign(GAME_ID=new_id)
            renumbered.to_csv(folder / "events" / f"{new_id}.csv", index=False)
    for path in data.glob("shots/*.csv"):
        chart = pd.read_csv(path, dtype=str)
        charted = chart["GAME_ID"].astype(int)
        games = [chart[charted == int(old)].assign(GAME_ID=new) for new, old in old_ids.items()]
        pd.concat(games).to_csv(folder / "shots" / path.name, index=False)
