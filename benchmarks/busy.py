"""Each stage alone, and beside two busy loops for each core."""

import argparse
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.commands import timed
from benchmarks.timing import print_table
from nba_shots_dag.threads import worker_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="a data folder; without it, the demo")
    data = parser.parse_args().data
    build = ("run", data.resolve()) if data else ("demo",)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as loops:
        alone = timed(*build, "--home", Path(scratch, "alone"))
        for _ in range(2 * worker_count()):
            loops.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        busy = timed(*build, "--home", Path(scratch, "busy"))
    pairs = {name: (seconds, busy.stages[name]) for name, seconds in alone.stages.items()}
    pairs["the whole run"] = alone.seconds, busy.seconds
    print_table(
        ["seconds", "alone", "beside the loops", "times as long"],
        [
            (name, f"{a:.1f}", f"{b:.1f}", f"{b / a:.1f}" if a else "")
            for name, (a, b) in pairs.items()
        ],
    )


if __name__ == "__main__":
    main()
