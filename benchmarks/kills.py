"""SIGKILL a run at random moments, and compare its tables with those of one left in peace.

The run has a champion and a warehouse to lose: it adds games and a season, and retrains.
"""

import argparse
import random
import re
import signal
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.timing import print_table
from nba_shots_dag.defs.instance import open_instance
from nba_shots_dag.pipeline.registry import champion
from nba_shots_dag.simulation.league import league_roster, simulate_league
from nba_shots_dag.simulation.season import simulate_season
from nba_shots_dag.storage.tracker_queue import tracker_is_behind
from nba_shots_dag_tests.homes import Site
from nba_shots_dag_tests.servers import COMMAND, wait_until

GAMES_AT_FIRST, GAMES = 5, 12


def start(site: Site, *options: str) -> subprocess.Popen:
    quiet = subprocess.DEVNULL
    return subprocess.Popen([COMMAND, *site.arguments(*options)], stdout=quiet, stderr=quiet)


def finish(site: Site, *options: str) -> dict[str, float]:
    """Run to the end, and return the seconds that each stage took, in their order."""
    printed = subprocess.run(
        [COMMAND, *site.arguments(*options)], capture_output=True, text=True, check=True
    ).stderr
    return {stage: float(took) for stage, took in re.findall(r"(\w+) +([\d.]+) s\n", printed)}


def kill_during(site: Site, stages: list[str], after_s: float) -> str | None:
    """Kill a run `after_s` into any of `stages`, and say where it was. None if it ended first."""
    with open_instance(site.home) as instance:
        started, run = time.time(), start(site, "--retrain")

        def stage_at_work() -> str | None:
            steps = instance.get_run_step_stats(instance.get_runs(limit=1)[0].run_id)
            begun = [step for step in steps if (step.start_time or 0) > started]
            return max(begun, key=lambda step: step.start_time or 0).step_key if begun else None

        wait_until(
            lambda: run.poll() is not None or stage_at_work() in stages, stages, every_s=0.05
        )
        time.sleep(after_s)
        run.kill()
        status = run.wait()
        assert status in (0, -signal.SIGKILL), "A run failed after an earlier one was killed."
        return (stage_at_work() or "between stages") if status else None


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

        # Every stage is aimed at, and the long ones more often.
        stages = list(stages_s)
        extra = chance.choices(stages, list(stages_s.values()), k=arguments.kills)
        aims = sorted((stages + extra)[: arguments.kills], key=stages.index)
        while aims:
            rounds += 1
            site = first.copy(Path(scratch) / str(rounds))
            while aims:
                from_there = stages[stages.index(aims[0]) :]
                hit = kill_during(site, from_there, chance.uniform(0, stages_s[aims[0]]))
                if hit is None:
                    break
                moments[hit] += 1
                aims.pop(0)
                assert site.tables() in (before, after), f"The warehouse was damaged in {hit}."
                reigning = champion(site.home)
                assert reigning, f"The champion was lost in {hit}."
                reigning.load()
            finish(site, "--retrain")
            assert site.tables() == after, "The tables differ from those of a run left in peace."
            assert not tracker_is_behind(site.home)
    print_table(["stage", "kills"], moments.items())
    print(f"In {rounds} round(s), the tables ended the same as those of the run left in peace.")


if __name__ == "__main__":
    main()
