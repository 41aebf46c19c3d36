"""`nba-shots run` on a data folder, and on renumbered copies that are several times as large."""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.copies import game_files, renumbered_copies
from benchmarks.timing import print_table
from nba_shots_dag_tests.servers import COMMAND


def measure(arguments: list[object]) -> tuple[float, float]:
    """The command's wall-clock seconds, and the peak GB of it and its workers together."""
    started, peak_bytes = time.perf_counter(), 0
    command = psutil.Popen([COMMAND, *map(str, arguments)], stdout=sys.stderr)
    while command.poll() is None:
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            # The proportional size counts memory that workers share once.
            family = [command, *command.children(recursive=True)]
            peak_bytes = max(peak_bytes, sum(each.memory_full_info().pss for each in family))
            command.wait(1)
    if command.wait():
        raise SystemExit("The run failed.")
    return time.perf_counter() - started, peak_bytes / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="the sizes to run")
    parser.add_argument("--preset", default="standard")
    parser.add_argument("--copies", type=Path, help="a folder that keeps the copies between runs")
    arguments = parser.parse_args()
    rows = []
    for times in arguments.times:
        games = times * len(game_files(arguments.data))
        with tempfile.TemporaryDirectory() as scratch:
            data = arguments.data
            if times > 1:
                data = (arguments.copies or Path(scratch)) / f"{games}-games"
                renumbered_copies(arguments.data, data, games)
            run = ["run", data, "--only", "shots,model", "--preset", arguments.preset]
            run += ["--home", Path(scratch) / "home"]
            (seconds, peak_gb), (again_s, _) = measure(run), measure(run)
        figures = (seconds / 60, seconds / games, peak_gb, again_s)
        rows.append((games, *(f"{figure:.1f}" for figure in figures)))
    print_table(["games", "minutes", "seconds a game", "peak GB", "seconds to run again"], rows)


if __name__ == "__main__":
    main()
