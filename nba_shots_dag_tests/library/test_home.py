import numpy as np
import pandas as pd
import pytest

import nba_shots_dag as ns


@pytest.fixture(scope="module")
def home(built_home):
    return ns.open_home(built_home.root)


@pytest.fixture(scope="module")
def shots(home):
    return home.sql("FROM shots JOIN shot_quality USING (game_id, event_id) ORDER BY ALL")


@pytest.fixture(scope="module")
def frames(home, shots):
    return home.frames(shots["game_id"][0])


def lead_up(frames, shot):
    rows = frames[frames["unix_ms"].between(shot.release_unix_ms - 24_000, shot.release_unix_ms)]
    return rows.assign(has_ball=rows["player_id"] == shot.shooter_id, scene=shot.event_id)


def test_a_folder_without_a_warehouse_is_named(tmp_path):
    with pytest.raises(ns.NbaShotsError, match="no warehouse"):
        ns.open_home(tmp_path)


def test_frames_agree_with_the_shots_table(home, shots, frames):
    assert not frames.duplicated(["unix_ms", "player_id"]).any()
    assert frames.groupby("unix_ms")["has_ball"].sum().max() == 1
    own = shots[shots["game_id"] == frames["game_id"][0]].merge(
        frames, left_on=["release_unix_ms", "shooter_id"], right_on=["unix_ms", "player_id"]
    )
    assert len(own) > 30
    assert (own["basket_x"] == own["basket_y"]).all()
    assert (own["possession_id_x"] == own["possession_id_y"]).mean() > 0.95
    assert own["has_ball"].mean() > 0.8
    with pytest.raises(ns.NbaShotsError, match="Game 17 is not among"):
        home.frames(17)


def test_a_real_scene_gets_its_held_out_chance_in_any_order_of_rows(home, shots, frames):
    scenes = pd.concat([lead_up(frames, shot) for shot in shots[:8].itertuples()])
    predicted = home.predict(scenes.sample(frac=1, random_state=0)).sort_values("scene")
    assert predicted["scene"].tolist() == shots["event_id"][:8].tolist()
    np.testing.assert_allclose(predicted["p_make"], shots["p_make"][:8], atol=1e-4)


def test_a_scene_can_be_built_from_nothing_and_a_broken_one_gets_no_chance(home):
    players = pd.DataFrame({"player_id": range(1, 11), "team_id": [1] * 5 + [2] * 5})
    players = players.assign(x=[30, 8, 12, 20, 25, 24, 7, 11, 17, 21], y=[25, 3, 40, 8, 44] * 2)
    scene = pd.concat([players, pd.DataFrame({"x": [30], "y": 25, "z": 7})], ignore_index=True)
    scene = scene.assign(period=1, unix_ms=0, game_clock=300, shot_clock=10, basket=0)
    scene = scene.assign(is_ball=scene["player_id"].isna(), has_ball=scene["player_id"] == 1)
    whole, short = home.predict(
        pd.concat([scene.assign(scene="whole"), scene.drop(index=9).assign(scene="short")])
    ).itertuples()
    assert (whole.shot_distance_ft, whole.closest_defender_ft, whole.points) == (24.75, 6, 3)
    assert 0.1 < whole.p_make < 0.7
    assert np.isnan(short.p_make)
    assert "missing" in short.doubts[0]
    assert home.predict(scene.drop(index=9))["p_make"].isna().all()
    for spoilt, message in (
        (scene.drop(columns="basket"), "no column basket"),
        (scene.assign(team_id="VAL"), "team_id holds 'VAL'"),
        (scene.assign(has_ball=False), "one shooter"),
        (scene.assign(basket=2), "basket of 0 or 1"),
        (pd.concat([scene, scene.assign(x=scene["x"] + 1)]), "in two places"),
    ):
        with pytest.raises(ns.NbaShotsError, match=message):
            home.predict(spoilt)


def test_a_comparison_is_paired_on_the_shots_given(home, shots):
    some = shots[::2]
    table = home.compare(some).set_index("rival")
    assert (table["shots"] == len(some)).all()
    assert table.loc["shot_quality", ["gain", "gain_lower", "gain_upper"]].tolist() == [0, 0, 0]
    assert table["brier"].tolist() == pytest.approx(
        [((some["p_make"] - some["made"]) ** 2).mean()] * len(table)
    )
    np.testing.assert_allclose(table["gain"], table["rival_brier"] - table["brier"], atol=1e-12)
    assert (home.compare(some.assign(p_make=some["made"] * 1.0))["gain_lower"] > 0).all()


def test_predictions_that_would_mislead_are_refused(home, shots):
    for spoilt, message in (
        (shots.assign(game_id=shots["game_id"].astype(int)), "leading zeros"),
        (pd.concat([shots, shots]), "twice"),
        (shots.assign(p_make=100 * shots["p_make"]), "from 0 to 1"),
        (shots.assign(p_make=np.nan), "from 0 to 1"),
        (shots.drop(columns="p_make"), "no column p_make"),
        (shots[:0], "None of"),
    ):
        with pytest.raises(ns.NbaShotsError, match=message):
            home.compare(spoilt)
