"""A season of tiny games backfilled from Dagster's UI, beside the same work as plain functions."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import print_table
from nba_shots_dag.defs.instance import open_instance
from nba_shots_dag.pipeline.workers import map_locally
from nba_shots_dag.settings import read_settings
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag_tests.homes import Site
from nba_shots_dag_tests.servers import COMMAND, free_port, running, wait_until

CORRUPT = 5


def plain_functions_s(site: Site) -> float:
    started = time.perf_counter()
    site.refresh("shots", "model", map_jobs=map_locally)
    return time.perf_counter() - started


def backfill_s(site: Site) -> float:
    """From the click on "Launch backfill" until the warehouse is there."""
    port, log = free_port(), site.folder / "ui.log"
    command = [COMMAND, "ui", "--manual", "--data", site.data, "--home", site.home.root]
    with running([*command, "--port", port, "--mlflow-port", free_port()], log) as ui:
        try:
            wait_until(lambda: "Ctrl-C" in log.read_text(), "the UI")
            with open_instance(site.home) as instance:
                wait_until(lambda: instance.get_dynamic_partitions("games"), "the partitions")
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page()
                page.goto(f"http://127.0.0.1:{port}/asset-groups")
                page.get_by_role("button", name="Materialize all").click()
                page.get_by_role("button", name="Launch backfill").click()
                started = time.perf_counter()
                page.get_by_role("dialog").wait_for(state="hidden")
            wait_until(site.home.warehouse.exists, "the warehouse", seconds=1800)
            return time.perf_counter() - started
        finally:
            ui.terminate()
            ui.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=631)
    games = parser.parse_args().games
    with tempfile.TemporaryDirectory() as scratch:
        plain = Site(Path(scratch) / "plain").configure()
        simulate_league(plain.data, games, plays_per_game=4, frame_rate_hz=5, corrupt=CORRUPT)
        plain.home.create()
        read_settings(plain.config).save(plain.home.settings_file)
        from_ui = plain.copy(Path(scratch) / "ui")
        ui_s, plain_s = backfill_s(from_ui), plain_functions_s(plain)
        [(rejected,)] = from_ui.query("SELECT count(*) FROM games WHERE status = 'rejected'")
        same = from_ui.tables() == plain.tables()
    print_table(
        ["games", "rejected", "from the UI, s", "plain functions, s", "overhead, s", "same tables"],
        [(games, rejected, f"{ui_s:.0f}", f"{plain_s:.0f}", f"{ui_s - plain_s:.0f}", same)],
    )


if __name__ == "__main__":
    main()
