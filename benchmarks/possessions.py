"""Possessions from v2 play-by-play beside pbpstats', and their tie to a home's tracking."""

import argparse
import re
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from benchmarks.pbpstats_oracle import BOUNDARY, paired, save_as_response, their_possessions
from benchmarks.timing import interleaved, print_table
from nba_shots_dag import read_possessions
from nba_shots_dag.home import Home
from nba_shots_dag.possessions.tie import tie_frames
from nba_shots_dag.storage.games import load_tracking

TIMED_GAMES = 30


def agreement(files: list[Path], responses: list[Path], disagreements: Path | None) -> None:
    games = [read_possessions(path) for path in files]
    doubts = [doubts for game in games for doubts in game.attrs["doubts"].values()]
    kinds = Counter(re.sub("[0-9]+", "N", doubt) for game in doubts for doubt in game)
    answered = [rows for response in responses if (rows := their_possessions(response))]
    theirs = pd.DataFrame([row for rows in answered for row in rows])
    pairs = paired(pd.concat(games), theirs)
    both = pairs[pairs["_merge"] == "both"]
    if disagreements:
        pairs.loc[pairs["_merge"] != "both", [*BOUNDARY, "_merge"]].to_csv(disagreements)
    print_table(
        ["", "count"],
        [
            ["games", len(games)],
            ["games with no doubt", doubts.count([])],
            *kinds.most_common(),
            ["games that pbpstats reads offline", len(answered)],
            ["possessions with the same team, start and end", len(both)],
            ["of those, with the same points", (both["points"] == both["points_theirs"]).sum()],
            ["possessions that are ours alone", (pairs["_merge"] == "left_only").sum()],
            ["possessions that are pbpstats' alone", (pairs["_merge"] == "right_only").sum()],
        ],
    )


def speed(responses: list[Path]) -> None:
    """Both start from the same JSON files, of games that both can read."""
    timed = [path for path in responses[:TIMED_GAMES] if their_possessions(path)]
    seconds = interleaved(
        {
            "pbpstats": lambda: list(map(their_possessions, timed)),
            "nba-shots": lambda: list(map(read_possessions, timed)),
        }
    )
    print_table(
        ["", "CPU ms a game", "times as fast"],
        [
            [name, f"{1000 * taken / len(timed):.1f}", f"{seconds['pbpstats'] / taken:.1f}"]
            for name, taken in seconds.items()
        ],
    )


def ties(home: Home) -> None:
    """The release finder chooses its frames and baskets without the tie."""
    with duckdb.connect(home.warehouse, read_only=True) as warehouse:
        shots = warehouse.sql("FROM shots WHERE status = 'ok'").df()
        possessions = warehouse.sql("FROM possessions").df()
    counts: Counter[str] = Counter()
    for game_id, rows in shots.groupby("game_id"):
        tracking = load_tracking(home, str(game_id))
        tie = tie_frames(tracking, possessions[possessions["game_id"] == game_id])
        alone = tie_frames(tracking, None)
        frames = np.searchsorted(tracking.unix_ms, rows["release_unix_ms"].to_numpy(np.int64))
        side = (rows["team_id"] == tracking.away.team_id).to_numpy()
        counts["in their possession"] += (tie.possession_id[frames] == rows["possession_id"]).sum()
        counts["at their team's basket"] += (tie.home_basket[frames] ^ side == rows["basket"]).sum()
        counts["by the attacking side, with no log"] += (alone.attacking[frames] == side).sum()
    print_table(
        [f"of {len(shots):,} releases", "share"],
        [[what, f"{count / len(shots):.2%}"] for what, count in counts.items()],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=Path, help="a folder with one CSV file a game")
    parser.add_argument("--games", type=int, help="use only so many")
    parser.add_argument("--disagreements", type=Path, help="a CSV file to list them in")
    parser.add_argument("--home", type=Path, help="also judge the tie on this home's games")
    arguments = parser.parse_args()
    if arguments.home:
        ties(Home(arguments.home))
    files = sorted(arguments.events.glob("*.csv"))[: arguments.games]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        responses = [save_as_response(path, Path(folder)) for path in files]
        agreement(files, responses, arguments.disagreements)
        speed(responses)


if __name__ == "__main__":
    main()
