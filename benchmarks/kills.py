"""SIGKILL a run at random moments, and compare its tables with those of one left in peace.

The run has a champion and a warehouse to lose: it adds games and a season, and retrains.
"""

import argparse
import random
import subprocess
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

from benchmarks.timing import print_table
from nba_shots_dag.pipeline.experiments import tracker_is_behind
from nba_shots_dag.pipeline.registry import champion
from nba_shots_dag.simulation.league import league_roster, simulate_league
from nba_shots_dag.simulation.season import simulate_season
from nba_shots_dag_tests.homes import Site
from nba_shots_dag_tests.servers import COMMAND

GAMES_AT_FIRST, GAMES = 5, 12


def start(site: Site, *options: str) -> subprocess.Popen:
    command = [COMMAND, *site.arguments(*options)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(site: Site, *options: str) -> list[float]:
    """Run to the end, and return how many seconds each stage took, from the one before."""
    run, ends = start(site, *options), [time.perf_counter()]
    ends += [time.perf_counter() for _ in run.stderr or ()]
    assert run.wait() == 0
    return [later - earlier for earlier, later in pairwise(ends)]


def kill_once(site: Site, chance: random.Random, stages_s: list[float]) -> str | None:
    """Let a few stages end, so that short ones are hit too. None if the run got to its end."""
    run = start(site, "--retrain")
    assert run.stderr
    lines = [run.stderr.readline() for _ in range(chance.randrange(4))]
    try:
        assert run.wait(chance.uniform(0, chance.choice(stages_s))) == 0, run.stderr.read()
        return None
    except subprocess.TimeoutExpired:
        run.kill()
    ended = [line.split()[0] for line in (*lines, *run.stderr) if line.endswith(" s\n")]
    run.wait()
    return f"after {ended[-1]}" if ended else "before a stage had ended"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance, moments, rounds = random.Random(arguments.seed), Counter[str](), 0
    with tempfile.TemporaryDirectory() as scratch:
        first = Site(Path(scratch) / "first").configure()
        simulate_league(first.data, GAMES_AT_FIRST, plays_per_game=80, formats=[".json"])
        finish(first)
        simulate_league(first.data, GAMES, plays_per_game=80, formats=[".json"])
        simulate_season(first.data, roster=league_roster())
        in_peace = first.copy(Path(scratch) / "in-peace")
        stages_s = finish(in_peace, "--retrain")
        before, after = first.tables(), in_peace.tables()

        while moments.total() < arguments.kills:
            rounds += 1
            site = first.copy(Path(scratch) / str(rounds))
            while moments.total() < arguments.kills and (hit := kill_once(site, chance, stages_s)):
                moments[hit] += 1
                assert site.tables() in (before, after), f"The warehouse is damaged {hit}."
                reigning = champion(site.home)
                assert reigning, f"The champion is lost {hit}."
                reigning.load()
            finish(site, "--retrain")
            assert site.tables() == after, "The tables differ from those of a run left in peace."
            assert not tracker_is_behind(site.home)
    print_table(["moment", "kills"], moments.most_common())
    print(f"All {rounds} interrupted runs ended with the same tables as the one left in peace.")


if __name__ == "__main__":
    main()
