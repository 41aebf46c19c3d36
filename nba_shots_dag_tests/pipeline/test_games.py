import numpy as np
import pytest

from nba_shots_dag.shots.arcs import ARC_COLUMNS
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.simulation.truth import read_truth
from nba_shots_dag.warehouse.connection import connect
from nba_shots_dag_tests.homes import Site

AS_THEY_WERE = ["shooter_id", "team_id", "points", "basket", "possession_id", "dribbles"]


@pytest.mark.usefixtures("without_pages")
@pytest.mark.parametrize(("play_by_play", "rate_hz"), [("v2", 25 / 3), ("v3", 25)])
def test_the_simulators_fouls_and_flights_reach_the_warehouse(tmp_path, play_by_play, rate_hz):
    site = Site(tmp_path).configure()
    options = {"frame_rate_hz": rate_hz, "play_by_play": play_by_play, "formats": [".json"]}
    simulate_league(site.data, 1, plays_per_game=70, teams=2, **options)
    site.refresh("shots")
    with connect(site.home) as warehouse:
        shots, misses = (
            warehouse.execute(f"FROM {table}").df().set_index("event_id")
            for table in ("shots", "fouled_misses")
        )
    true_shots, true_misses = (
        read_truth(site.data, table).set_index("event_id").sort_index()
        for table in ("attempts", "fouled_misses")
    )

    assert misses.index.tolist() == true_misses.index.tolist() != []
    assert (misses["release_unix_ms"] - true_misses["release_unix_ms"]).between(-120, 0).all()
    assert misses[AS_THEY_WERE].to_numpy().tolist() == true_misses[AS_THEY_WERE].to_numpy().tolist()
    assert shots["fouled"].any()
    assert shots["fouled"].tolist() == true_shots["fouled"].tolist()

    flown = true_shots["depth_ft"].notna()
    error = (shots[ARC_COLUMNS] - true_shots[ARC_COLUMNS])[flown].abs()
    assert error.notna().all(axis=1).mean() >= 0.95
    np.testing.assert_array_less(error.max(), [1, 0.15, 0.15])
    assert shots.loc[~flown, "depth_ft"].isna().all()
