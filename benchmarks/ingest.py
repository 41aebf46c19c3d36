"""One archive to stored frames and to graphs, beside the usual way and decompressing alone."""

import argparse
import json
import multiprocessing
import resource
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
import py7zr
from py7zr.io import BytesIOFactory

from benchmarks.copies import game_files
from benchmarks.timing import interleaved, print_table
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.sources.files.archive import MAX_UNPACKED_BYTES, unpack
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game

_COLUMNS = ["period", "unix_ms", "game_clock", "shot_clock", "team_id", "player_id", "x", "y", "z"]


def decompress(archive: Path, scratch: Path) -> bytes:
    files = BytesIOFactory(MAX_UNPACKED_BYTES)
    with py7zr.SevenZipFile(archive) as opened:
        opened.extractall(factory=files)
    (game,) = files.products.values()
    return game.read()


def decompress_in_small_steps(archive: Path, scratch: Path) -> None:
    unpack(archive)


def usual_way(archive: Path, scratch: Path) -> None:
    game = json.loads(decompress(archive, scratch))
    rows = [
        (*moment[:4], *row)
        for event in game["events"]
        for moment in event["moments"]
        for row in moment[5]
    ]
    frames = pd.DataFrame(rows, columns=_COLUMNS).drop_duplicates(["unix_ms", "player_id"])
    frames.sort_values("unix_ms").to_parquet(scratch / "frames.parquet")


def to_frames(archive: Path, scratch: Path) -> None:
    read_game(archive).save(scratch / "frames.npz")


def to_graphs(archive: Path, scratch: Path) -> None:
    """With every result stored and the frames read back for each stage, as in the pipeline."""
    to_frames(archive, scratch)
    tracking = Tracking.load(scratch / "frames.npz")
    shots = correct_shots(tracking, LabelSource(archive.parent).attempts(tracking.game_id))
    shots.to_parquet(scratch / "shots.parquet")
    graphs = build_graphs(Tracking.load(scratch / "frames.npz"), shots, GraphSettings())
    graphs.save(scratch / "graphs.npz")


def peak_memory_mb(work: Callable[[], object]) -> float:
    """Of a new process that does nothing else, its imports included."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_peak_mb_after, work).result()


def _peak_mb_after(work: Callable[[], object]) -> float:
    work()
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data folder whose first game is a .7z")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    ways = {
        "decompressing alone, by py7zr": decompress,
        "py7zr, json, pandas, drop_duplicates": usual_way,
        "decompressing alone, as the product does": decompress_in_small_steps,
        "archive to stored frames": to_frames,
        "archive to graphs": to_graphs,
    }
    with tempfile.TemporaryDirectory() as scratch:
        archive = game_files(arguments.data)[0]
        rivals = {name: partial(way, archive, Path(scratch)) for name, way in ways.items()}
        # First, because a child process starts out with its parent's peak.
        peak_mb = {name: peak_memory_mb(work) for name, work in rivals.items()}
        seconds = interleaved(rivals, arguments.rounds)
    floor_s, usual_s, *_ = seconds.values()
    print_table(
        ["work", "CPU seconds", "times as fast as usual", "times decompressing", "peak MB"],
        (
            (name, f"{s:.2f}", f"{usual_s / s:.1f}", f"{s / floor_s:.2f}", f"{peak_mb[name]:.0f}")
            for name, s in seconds.items()
        ),
    )


if __name__ == "__main__":
    main()
