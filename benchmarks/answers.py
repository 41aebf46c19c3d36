"""Time the coach's answers on a whole season: python -m benchmarks.answers HOME [--width 256].

The home's games are repeated under new ids until there are 100,000 found shots. The home itself
is only read. Times are by the wall clock, so run this on a quiet machine.
"""

import argparse
import itertools
import math
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.timing import interleaved, print_table
from nba_shots_dag.answers.charts import list_seasons, list_shooters, list_teams
from nba_shots_dag.answers.players import similar_players
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.home import Home
from nba_shots_dag.warehouse.connection import open_offline, sql_text
from nba_shots_dag.warehouse.reader import Warehouse

SHOTS = 100_000
COMMAND = Path(sys.executable).with_name("nba-shots")
# The same search as an analyst would script it on the same warehouse.
BY_HAND = """
import sys, duckdb, numpy as np
from sklearn.neighbors import NearestNeighbors
database = duckdb.connect(sys.argv[1], read_only=True)
plays = database.sql("FROM situation_embeddings").df()
vectors = np.stack(plays.pop("embedding"))
_, nearest = NearestNeighbors(n_neighbors=11).fit(vectors).kneighbors(vectors[:1])
print(plays.iloc[nearest[0]].merge(database.sql("FROM shots").df()))
"""


def repeat_games(source: Home, season: Home, width: int | None) -> None:
    """Fill `season` with copies of the games, whose vectors are jittered and `width` wide."""
    with Warehouse(source) as warehouse:
        game_ids = warehouse.table("SELECT game_id FROM games WHERE status = 'ok'")["game_id"]
        vectors = warehouse.table("SELECT len(embedding) AS width FROM situation_embeddings")
    copies = math.ceil(SHOTS / len(vectors))
    season.games.mkdir()
    season.models.symlink_to(source.models)
    for game_id, copy in itertools.product(game_ids, range(copies)):
        season.folder_of("games", f"{game_id}-{copy}").symlink_to(
            source.folder_of("games", game_id)
        )
    with open_offline() as database:
        database.execute(f"ATTACH {sql_text(source.warehouse)} AS source (READ_ONLY)")
        database.execute(f"ATTACH {sql_text(season.warehouse)} AS season; USE source")
        for (table,) in database.execute("SHOW TABLES").fetchall():
            columns, changed = database.table(table).columns, []
            if "game_id" in columns:
                changed.append("game_id || '-' || copy AS game_id")
            if "embedding" in columns:
                (own,) = database.execute(f"SELECT max(len(embedding)) FROM {table}").fetchall()[0]
                changed.append(
                    f"[embedding[1 + i % {own}] + random() / 100 FOR i IN range({width or own})]"
                    f"::FLOAT[{width or own}] AS embedding"
                )
            if table == "shooter_embeddings":
                changed.append(f"shots * {copies} AS shots, games * {copies} AS games")
            repeats = f", range({copies}) AS copies(copy)" if "game_id" in columns else ""
            replaced = f"REPLACE ({', '.join(changed)})" if changed else ""
            order = ", ".join(name for name in columns[:2] if name.endswith("_id")) or "1"
            database.execute(
                f"CREATE TABLE season.{table} AS "
                f"FROM (SELECT {table}.* {replaced} FROM {table}{repeats}) ORDER BY {order}"
            )


def python_times(home: Home, shots: Iterator[str], player: str, team: str) -> dict[str, float]:
    def opening_first() -> None:
        with Warehouse(home) as fresh:
            similar_plays(fresh, next(shots))

    with Warehouse(home) as warehouse:
        _, vectors = warehouse.vectors("FROM situation_embeddings", "embedding")
        rivals = {
            "`similar_plays`": lambda: similar_plays(warehouse, next(shots)),
            "`similar_plays`, three filters": lambda: similar_plays(
                warehouse, next(shots), opponent=team, made=True, points=2
            ),
            "`similar_plays`, opening the warehouse too": opening_first,
            "`similar_players`": lambda: similar_players(warehouse, player),
            "baseline: NumPy distances alone, vectors in memory": lambda: np.argpartition(
                np.linalg.norm(vectors - vectors[0], axis=1), 10
            ),
        }
        return interleaved(rivals, 15, time.perf_counter)


def command_times(home: Home, shot: str, player: str, team: str) -> dict[str, float]:
    def run(*arguments: object) -> None:
        subprocess.run([str(each) for each in arguments], check=True, capture_output=True)

    def asking(*arguments: str) -> object:
        return lambda: run(COMMAND, *arguments, "--home", home.root)

    rivals = {
        "`nba-shots similar-plays`": asking("similar-plays", shot),
        "baseline: a script with pandas and scikit-learn": lambda: run(
            sys.executable, "-c", BY_HAND, home.warehouse
        ),
        "`nba-shots similar-players`": asking("similar-players", player),
        "`nba-shots scout`": asking("scout", team),
        "`nba-shots explain`": asking("explain", shot),
    }
    return interleaved(rivals, 3, time.perf_counter)


def explorer_times(home: Home, shots: Iterator[str], team_id: int) -> dict[str, float]:
    """From asking for the address until Chromium has drawn both replays, then their attention."""
    command = [COMMAND, "explore", "--port", "0", "--home", home.root]
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def opened(path: str, *drawn: str) -> list[float]:
            started, seconds = time.perf_counter(), []
            page.goto(address + path)
            for selector in drawn:
                page.wait_for_function("s => document.querySelectorAll(s).length > 1", arg=selector)
                seconds.append(time.perf_counter() - started)
            return seconds

        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = next(w for w in server.stdout.readline().split() if w.startswith("http"))
                drawn = ".scene .release", ".scene .shooter.halo:not([r='0'])"
                first, *later = (opened(f"/shot/{next(shots)}", *drawn) for _ in range(10))
                team = [opened(f"/team/{team_id}", ".chart circle")[0] for _ in range(3)]
            finally:
                server.terminate()
    return {
        "explorer: a shot and its nearest play": statistics.median(each[0] for each in later),
        "explorer: the same with attention": statistics.median(each[1] for each in later),
        "explorer: first shot, as the server starts": first[0],
        "explorer: the same with attention, as it starts": first[1],
        "explorer: a team's chart of about 3,300 shots": statistics.median(team),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--width", type=int, help="of the vectors; by default the model's own")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        repeat_games(Home(arguments.home), home, arguments.width)
        with Warehouse(home) as warehouse:
            keys, vectors = warehouse.vectors("FROM situation_embeddings", "embedding")
            latest = list_seasons(warehouse)[0]
            player = list_shooters(warehouse, latest)[0]["player_name"]
            team = min(
                list_teams(warehouse, latest), key=lambda each: abs(each["shots"] - SHOTS / 30)
            )
        drawn = keys.sample(100, random_state=0).itertuples(index=False)
        shots = itertools.cycle(f"{game_id}:{event_id}" for game_id, event_id in drawn)
        print(f"{len(keys):,} shots, vectors of {vectors.shape[1]}\n")
        times = python_times(home, shots, player, team["abbreviation"])
        times |= command_times(home, next(shots), player, team["abbreviation"])
        times |= explorer_times(home, shots, team["team_id"])
    print_table(
        ["question", "median"], [(name, f"{1000 * s:,.0f} ms") for name, s in times.items()]
    )


if __name__ == "__main__":
    main()
