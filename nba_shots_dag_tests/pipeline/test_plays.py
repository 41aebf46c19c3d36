import pandas as pd

from benchmarks.action_scores import analyse
from nba_shots_dag.pipeline.plays import actions, matchups
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game
from nba_shots_dag.warehouse.tables.actions import ACTIONS, MATCHUPS
from nba_shots_dag_tests.homes import Site


def test_the_two_stages_store_what_the_library_finds_in_one_go(tmp_path, without_pages):
    site = Site(tmp_path).configure()
    simulate_league(site.data, 1, plays_per_game=12, teams=4, formats=[".json"])
    site.refresh("shots")
    tracking = read_game(*site.game_files)
    play = analyse(tracking, LabelSource(site.data)).play
    assert play.actions["points"].notna().sum() > 5
    for stage, table, rows in (
        (matchups, MATCHUPS, play.matchups),
        (actions, ACTIONS, play.actions),
    ):
        table.write(tmp_path, rows)
        stored = stage.store(site.home, tracking.game_id).current().folder
        pd.testing.assert_frame_equal(table.read(stored), table.read(tmp_path))
