import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nba_shots_dag.model.explaining.facts import shot_facts
from nba_shots_dag.model.explaining.reasons import REASONS, split_ratings
from nba_shots_dag.warehouse.tables.model import SHOT_REASONS
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots

GRAPHS = graphs_of(known_shots(games=12))
FACTS = shot_facts(GRAPHS, {}).assign(
    seconds_to_shoot=np.random.default_rng(5).uniform(0, 24, 1800)
)


def test_the_facts_of_a_scene_worked_out_by_hand():
    nodes = np.zeros_like(GRAPHS.nodes[:1])
    nodes[..., 0, :5] = 0, 10, 0, 3, -4
    nodes[..., 5:10, :2] = (0, 12), (0, 6), (20, 0), (20, 5), (20, 10)
    nodes[:, :-1, 5, :2] = 0, 19
    nodes[..., 10, :3] = 0, 9, 7
    scene = GRAPHS[:1].with_nodes(nodes)
    facts = shot_facts(scene, {scene.player_ids[0, 0]: 80}).iloc[0]
    expected = {
        **{"shot_ft": 10, "off_centre_deg": 90, "forward_ft_s": 4, "sideways_ft_s": 3},
        **{"defender_ft": 2, "defender_in_front": -1, "earlier_room_ft": 4, "helper_ft": 4},
        **{"helper_in_front": 1, "help_from_his_way_ft": 1, "ball_ahead_ft": 1, "height_in": 80},
    }
    assert facts[list(expected)].to_dict() == pytest.approx(expected)
    assert np.isnan(facts["defender_height_in"])


def test_a_mirror_image_has_the_same_facts():
    pd.testing.assert_frame_equal(shot_facts(GRAPHS.mirrored(), {}), shot_facts(GRAPHS, {}))


def test_each_effect_goes_to_its_own_reason_and_the_spots_to_none():
    by_spot, by_room = 0.6 - FACTS["shot_ft"] / 100, FACTS["defender_ft"].clip(2, 10) / 50
    by_clock = FACTS["seconds_to_shoot"].clip(upper=6) / 40
    parts = split_ratings(FACTS, by_spot + by_room + by_clock)
    assert (parts["clock"] - by_clock).std() < 0.005 < by_clock.std() / 5
    assert (parts["contest"] - by_room).std() < by_room.std() / 3
    assert parts.drop(columns=["clock", "contest"]).filter(REASONS).std().max() < 0.004
    assert parts["rest"].std() < 0.005
    by_range = parts[list(REASONS)].groupby(FACTS["shot_ft"] // 9).mean()
    assert by_range.abs().max(axis=None) < 0.002


@settings(max_examples=8)
@given(st.integers(1, 60), st.integers(0, 99))
def test_any_ratings_add_up_and_fit_the_table(tmp_path_factory, count, seed):
    p_make = np.random.default_rng(seed).random(count)
    parts = split_ratings(FACTS[:count], p_make)
    assert parts[["usual_p_make", *REASONS, "rest"]].sum(axis=1).tolist() == pytest.approx(p_make)
    SHOT_REASONS.write(tmp_path_factory.mktemp("reasons"), GRAPHS.shots[:count].join(parts))


def test_copies_of_a_game_do_not_make_its_reasons_wilder():
    p_make = np.random.default_rng(0).integers(2, size=150).astype(float)
    rows = np.tile(np.arange(150), 100)
    once = split_ratings(FACTS[:150], p_make)[list(REASONS)]
    repeated = split_ratings(FACTS.iloc[rows].reset_index(drop=True), p_make[rows])[list(REASONS)]
    assert repeated.abs().max(axis=None) < 1.5 * once.abs().max(axis=None)
