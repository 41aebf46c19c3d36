import dataclasses

import numpy as np
import pytest

from nba_shots_dag.answers.replay import replay, replay_of
from nba_shots_dag.answers.shots import SOUND, ShotId
from nba_shots_dag.storage.games import load_shots, load_tracking


def test_at_time_zero_each_replay_shows_the_release_of_the_warehouse(warehouse):
    shots = warehouse.rows(f"FROM shots WHERE {SOUND} ORDER BY game_id, event_id LIMIT 25")
    assert {shot["basket"] for shot in shots} == {0, 1}
    for shot in shots:
        play = replay(warehouse, "{game_id}:{event_id}".format_map(shot))
        release = play["times_s"].index(0)
        shooter, *others = play["players"]
        spot = np.array(shooter["path"][release])
        defenders = np.array([p["path"][release] for p in others if p["role"] == "defence"])
        assert shooter["id"] == shot["shooter_id"]
        assert spot == pytest.approx([shot["x_ft"], shot["y_ft"]], abs=0.02)
        closest_ft = np.linalg.norm(defenders - spot, axis=1).min()
        assert closest_ft == pytest.approx(shot["closest_defender_ft"], abs=0.03)
        assert abs(shot["y_ft"]) < 15 or play["side"] == np.sign(shot["y_ft"])
        assert play["times_s"][0] < 0 < play["times_s"][-1]


@pytest.mark.parametrize("change", ["cut", "substitution", "lost player"])
def test_a_replay_ends_at_a_cut_or_a_substitution_but_not_at_a_lost_player(
    built_home, shot, change
):
    game_id, event_id = ShotId.parse(shot)
    tracking = load_tracking(built_home, game_id)
    release = load_shots(built_home, [game_id]).query(f"event_id == {event_id}")
    whole = replay_of(tracking, release)
    later = tracking.unix_ms > release["release_unix_ms"].iloc[0] + 300
    other = next(player["id"] for player in whole["players"] if player["role"] == "defence")
    is_other = later[:, None] & (tracking.player_ids == other)
    changes = {
        "cut": {"unix_ms": tracking.unix_ms + 1100 * later},
        "substitution": {"player_ids": np.where(is_other, 7, tracking.player_ids)},
        "lost player": {"player_ids": np.where(is_other, 0, tracking.player_ids)},
    }
    play = replay_of(dataclasses.replace(tracking, **changes[change]), release)
    kept = [time for time in whole["times_s"] if time <= 0.3 or change == "lost player"]
    assert play["times_s"] == kept
    assert {p["id"] for p in play["players"]} == {p["id"] for p in whole["players"]}
