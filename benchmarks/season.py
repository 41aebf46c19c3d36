"""A whole default run on renumbered copies of a folder's games, scaled to a season."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.commands import timed
from benchmarks.copies import game_files, renumbered_copies
from benchmarks.timing import interleaved, print_table
from nba_shots_dag.sources.files.archive import unpack
from nba_shots_dag.threads import worker_count

SEASON_GAMES = 631


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data folder with a full-rate game")
    parser.add_argument("--games", type=int, nargs="+", default=[60], help="the sizes to run")
    arguments = parser.parse_args()
    original, runs = game_files(arguments.data)[0], {}
    for games in arguments.games:
        with tempfile.TemporaryDirectory() as scratch:
            data = Path(scratch, "data")
            copy, *_ = renumbered_copies(arguments.data, data, games)
            runs[games] = timed("run", data, "--home", Path(scratch, "home"))
            unpack_s = interleaved({path: lambda p=path: unpack(p) for path in (original, copy)})
    # Copies are packed another way, so what they save in unpacking is charged back.
    saved_s = max(unpack_s[original] - unpack_s[copy], 0) / worker_count()
    rows = [
        (name, *(f"{run.stages[name]:.1f}" for run in runs.values())) for name in runs[games].stages
    ]
    rows.append(("the whole run", *(f"{run.seconds:.0f}" for run in runs.values())))
    rows.append(("peak GB", *(f"{run.peak_gb:.1f}" for run in runs.values())))
    minutes = ((run.seconds / size + saved_s) * SEASON_GAMES / 60 for size, run in runs.items())
    rows.append((f"minutes for {SEASON_GAMES}, in proportion", *(f"{m:.1f}" for m in minutes)))
    print_table(["seconds", *(f"{size} games" for size in runs)], rows)


if __name__ == "__main__":
    main()
