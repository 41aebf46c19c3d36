"""A season of full-rate games to graphs through `nba-shots run`, scaled from renumbered copies."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.copies import game_files, renumbered_copies
from benchmarks.timing import interleaved, print_table
from nba_shots_dag.home import Home
from nba_shots_dag.sources.files.archive import unpack
from nba_shots_dag.warehouse.connection import connect

SEASON_GAMES = 631


def run_to_graphs(data: Path, home: Path) -> tuple[float, float]:
    """The command's wall-clock and CPU seconds, from an empty home to the warehouse."""
    command = Path(sys.executable).with_name("nba-shots")
    before, started = os.times(), time.perf_counter()
    subprocess.run(
        [command, "run", data, "--only", "shots", "--home", home], check=True, stdout=sys.stderr
    )
    after = os.times()
    cpu_s = after.children_user + after.children_system
    return time.perf_counter() - started, cpu_s - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data folder with a full-rate game")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--copies", type=Path, help="a folder that keeps the copies between runs")
    arguments = parser.parse_args()
    games, original = arguments.games, game_files(arguments.data)[0]
    with tempfile.TemporaryDirectory() as scratch:
        data = (arguments.copies or Path(scratch)) / f"{games}-games"
        home = Home(Path(scratch) / "home")
        copy, *_ = renumbered_copies(arguments.data, data, games)
        wall_s, cpu_s = run_to_graphs(data, home.root)
        with connect(home) as warehouse:
            found = warehouse.sql("SELECT count(*) FROM shots WHERE status = 'ok'").fetchall()[0][0]
        unpack_s = interleaved({"original": lambda: unpack(original), "copy": lambda: unpack(copy)})
    # Copies are packed another way, so what they save in unpacking is charged back.
    saved_s = games * max(unpack_s["original"] - unpack_s["copy"], 0) / (os.cpu_count() or 1)
    season_minutes = (wall_s + saved_s) * SEASON_GAMES / games / 60
    print_table(
        ["games", "shots", "seconds", "CPU seconds", f"minutes for {SEASON_GAMES} games"],
        [(games, found, f"{wall_s:.1f}", f"{cpu_s:.1f}", f"{season_minutes:.1f}")],
    )


if __name__ == "__main__":
    main()
