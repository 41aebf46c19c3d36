"""Reading a whole game in SkillCorner's layout, beside the pandas call that its README gives.

    python -m benchmarks.skillcorner_speed DATA

DATA holds one SportVU game at 25 Hz and its shot chart. It is rewritten with noise and dead time.
"""

import argparse
import gzip
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.timing import interleaved, print_table
from nba_shots_dag.basketball.events import Event, to_frame
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.simulation.broadcast import Noise, as_broadcast
from nba_shots_dag.simulation.skillcorner_files import write_game
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.provider import GameFiles
from nba_shots_dag.sources.skillcorner import PROVIDER
from nba_shots_dag.sources.skillcorner.game import TRACKING
from nba_shots_dag.sources.sportvu.reader import read_game


def rewrite(data: Path, folder: Path) -> GameFiles:
    tracking = read_game(next(data.glob("*.7z")))
    shots = correct_shots(tracking, LabelSource(data).read(tracking.game_id).attempts)
    columns = ["event_id", "period", "logged_clock", "team_id", "made", "points"]
    log = [Event(kind="shot", **shot) for shot in shots[columns].to_dict("records")]  # type: ignore[misc]
    events = to_frame(tracking.game_id, log)
    written = write_game(folder, as_broadcast(tracking, Noise()), events, shots)
    paths = {part.role: path for path in written.iterdir() if (part := PROVIDER.recognise(path))}
    return GameFiles(PROVIDER, paths, "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        files = rewrite(parser.parse_args().data, Path(folder))
        path = files.paths[TRACKING]
        lines = gzip.decompress(path.read_bytes()).splitlines()
        empty = sum(b'"homePlayers":[]' in line for line in lines) / len(lines)
        print(
            f"{path.stat().st_size / 1e6:.0f} MB, {len(lines):,} lines, {empty:.0%} of them empty"
        )
        del lines
        seconds = interleaved(
            {
                "pandas.read_json": lambda: pd.read_json(path, lines=True, compression="gzip"),
                "ours, checks included": files.read_tracking,
            }
        )
    slowest = seconds["pandas.read_json"]
    rows = [(name, f"{taken:.1f}", f"{slowest / taken:.1f}x") for name, taken in seconds.items()]
    print_table(["reader", "CPU seconds", "speed"], rows)


if __name__ == "__main__":
    main()
