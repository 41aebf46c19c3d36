"""Time the coach's answers on a whole season: python -m benchmarks.answers HOME.

A home of fewer games is first repeated up to a season's size, and is itself only read. Wall times
need a quiet machine. Pages need Chromium.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.season_home import GAMES, repeat_games
from benchmarks.timing import print_table
from nba_shots_dag.home import Home
from nba_shots_dag.warehouse.reader import Warehouse

COMMAND = [sys.executable, "-c", "from nba_shots_dag.cli.main import app; app()"]
DESCRIBED = "shooter={player}&style=pull_up&points=3&action=ball_screen&coverage=under&last=5"
QUESTIONS = [
    *("game {game}", "scout {team}", "scout {team} --last 5", "scout {player}", "clips"),
    "clips --" + DESCRIBED.replace("&", " --").replace("=", " "),
    *("explain {shot}", "similar-plays {shot}", "similar-players {player}"),
]
PAGES = [
    *("/", "/game/{game}", "/game/{game}/shots", "/team/{team}", "/player/{player}"),
    *("/scout/team/{team}", "/scout/player/{player}", "/clips", f"/clips?{DESCRIBED}"),
    *("/shot/{shot}", "/shot/{shot}/replay.json", "/shot/{shot}/explain"),
]
# `similar-plays` as an analyst would script it on the same warehouse.
BY_HAND = """
import sys, duckdb, numpy as np
from sklearn.neighbors import NearestNeighbors
database = duckdb.connect(sys.argv[1], read_only=True)
plays = database.sql("FROM situation_embeddings").df()
vectors = np.stack(plays.pop("embedding"))
_, nearest = NearestNeighbors(n_neighbors=11).fit(vectors).kneighbors(vectors[:1])
print(plays.iloc[nearest[0]].merge(database.sql("FROM shots").df()))
"""
# A team whose number of games is nearest to a season's, its busiest shooter, and a shot of his.
SUBJECTS = """
SELECT team_id AS team, shooter_id AS player, game_id AS game, game_id || ':' || event_id AS shot
FROM shots SEMI JOIN shot_quality USING (game_id, event_id)
WHERE team_id = (
    SELECT team_id FROM shots GROUP BY ALL ORDER BY abs(count(DISTINCT game_id) - 82), 1 LIMIT 1
) ORDER BY count(*) OVER (PARTITION BY shooter_id) DESC, game_id, event_id LIMIT 1"""


def run_times(command: list[Any], rounds: int) -> list[str]:
    """The median seconds by the wall clock, and of CPU."""

    def clocks() -> tuple[float, float]:
        return time.perf_counter(), os.times().children_user + os.times().children_system

    taken = []
    for _ in range(rounds):
        before = clocks()
        subprocess.run(command, check=True, capture_output=True)
        taken.append([now - then for now, then in zip(clocks(), before, strict=True)])
    return medians(taken)


def command_times(home: Home, subjects: dict[str, Any], rounds: int) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        for question in QUESTIONS:
            words = [word.format_map(subjects) for word in question.split()]
            if words[0] in ("game", "scout", "explain"):
                words += ["--output", f"{folder}/page.html"]
            yield [f"`{question}`", *run_times([*COMMAND, *words, "--home", home.root], rounds)]
    by_hand = run_times([sys.executable, "-c", BY_HAND, home.warehouse], rounds)
    yield ["baseline: similar plays with pandas and scikit-learn", *by_hand]


def page_times(home: Home, subjects: dict[str, Any], rounds: int) -> Iterator[list[str]]:
    """The median seconds until Chromium has the server's answer, and until it has loaded it."""
    command: list[Any] = [*COMMAND, "explore", "--port", "0", "--home", home.root]
    timing = """() => performance.getEntriesByType("navigation")
        .flatMap(each => [each.responseEnd / 1000, each.loadEventStart / 1000])"""
    with (
        sync_playwright() as driver,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            address = next(w for w in server.stdout.readline().split() if w.startswith("http"))
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            for path in PAGES:
                taken = []
                for _ in range(rounds):
                    if not page.goto(address + path.format_map(subjects)).ok:
                        sys.exit(f"The explorer could not answer {page.url}")
                    taken.append(page.evaluate(timing))
                yield [f"`{path}`", *medians(taken)]
        finally:
            server.terminate()


def medians(rounds: list[list[float]]) -> list[str]:
    return [f"{statistics.median(each):.2f} s" for each in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    home = Home(arguments.home.resolve())
    with tempfile.TemporaryDirectory() as folder:
        with Warehouse(home) as warehouse:
            is_small = len(warehouse.rows("FROM games WHERE status = 'ok'")) < GAMES
        if is_small:
            repeat_games(home, Home(Path(folder)))
            home = Home(Path(folder))
        with Warehouse(home) as warehouse:
            (subjects,) = warehouse.rows(SUBJECTS)
        print_table(["command", "wall", "CPU"], command_times(home, subjects, arguments.rounds))
        print_table(["page", "answered", "loaded"], page_times(home, subjects, arguments.rounds))


if __name__ == "__main__":
    main()
