from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.model.explaining.what_if import defender_what_if
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots

SEEN = graphs_of(known_shots(games=4))


def closest_ft(graphs):
    return np.linalg.norm(graphs.nodes[:, -1, 5, :2] - graphs.nodes[:, -1, 0, :2], axis=1)


class LikesRoom:
    """A model that, like the baselines, takes the first defender to be the closest."""

    def predict(self, graphs):
        return graphs.shots.assign(model="shot_quality", p_make=closest_ft(graphs) / 100)


@given(st.integers(0, len(SEEN) - 1))
def test_curves_start_at_the_real_scene_and_follow_whoever_is_closest(row):
    before = SEEN.nodes[row].copy()
    curves = defender_what_if(LikesRoom(), SEEN[[row]], SEEN, NBA.court)
    starts = curves[curves["moved_ft"] == 0]
    assert starts["player_id"].tolist() == SEEN.player_ids[row, 5:].tolist()
    assert starts["p_make"].to_numpy() == pytest.approx(closest_ft(SEEN)[row] / 100)
    first = curves[curves["defender"] == 1]
    assert np.diff(first["distance_ft"]) == pytest.approx(0.5, abs=1e-4)
    nearer = np.minimum(first["distance_ft"], starts["distance_ft"].iloc[1])
    assert first["p_make"].to_numpy() == pytest.approx(nearer.to_numpy() / 100)
    assert (SEEN.nodes[row] == before).all()


def test_no_defender_is_moved_off_the_games_own_court():
    shot, narrow = SEEN[[closest_ft(SEEN).argmin()]], replace(NBA.court, width_ft=0.0)
    wide, off = (defender_what_if(LikesRoom(), shot, SEEN, court) for court in (NBA.court, narrow))
    assert wide["moved_ft"].max() > off["moved_ft"].max() == 0


def test_no_scene_is_more_open_than_those_seen():
    row = closest_ft(SEEN).argmin()
    tight, everything = SEEN[closest_ft(SEEN) < 4], SEEN
    furthest_ft = [
        100 * defender_what_if(LikesRoom(), SEEN[[row]], seen, NBA.court)["p_make"].max()
        for seen in (tight, everything)
    ]
    assert 2 < furthest_ft[0] < 4 < furthest_ft[1]
