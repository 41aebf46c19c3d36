import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.game_checks import check_shots
from nba_shots_dag.shots.release_checks import release_checks
from nba_shots_dag.shots.tracking_checks import check_tracking
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game


def threes(count):
    alike = {"game_id": "0021500001", "status": "ok", "covered": True, "blocked": False}
    alike |= {"points": 3, "action_type": "Jump Shot", "doubts": ""}
    alike |= {"x_ft": 24.0, "y_ft": 0.0, "chart_x_ft": 25.0, "chart_y_ft": 0.0}
    number = np.arange(count)
    return pd.DataFrame({"release_unix_ms": number, "made": number % 2 == 0, **alike})


def failed(shots):
    return release_checks(shots).query("not passed").index.tolist()


def test_sound_shots_and_no_shots_pass():
    assert failed(threes(100)) == failed(threes(0)) == []


@pytest.mark.parametrize(
    ("fault", "checks"),
    [
        ({"status": "no flight from the shooter"}, ["found", "makes_found"]),
        ({"chart_x_ft": 2.0}, ["near_the_chart"]),
        ({"doubts": "frozen"}, ["sound"]),
        ({"release_unix_ms": 0}, ["own_frame"]),
    ],
)
def test_a_fault_in_the_makes_fails_its_check(fault, checks):
    shots = threes(100)
    shots.loc[shots["made"], list(fault)] = list(fault.values())
    assert failed(shots) == checks


def test_a_shortfall_that_chance_explains_passes():
    few, many = threes(20), threes(2000)
    for shots in (few, many):
        shots.loc[shots.index % 10 == 0, "chart_x_ft"] = 2.0
    assert (failed(few), failed(many)) == ([], ["near_the_chart"])


@pytest.mark.real
def test_the_leagues_releases_are_found_and_are_the_right_frames(real_data):
    league = real_data / "league"
    labels = LabelSource(league)
    by_game = []
    for game in map(read_game, sorted(league.glob("*.7z"))):
        by_game.append(correct_shots(game, labels.attempts(game.game_id)))
        assert check_tracking(game) + check_shots(game, by_game[-1]) == []
    shots = pd.concat(by_game, ignore_index=True)
    share = release_checks(shots)["share"]
    assert len(shots) == 13_920
    assert shots["covered"].sum() == pytest.approx(9_900, abs=5)
    assert (shots["status"] == "ok").sum() >= 10_150
    goals = {"found": 0.98, "dunks_found": 0.93, "tips_found": 0.8, "blocks_found": 0.9}
    goals |= {"near_the_chart": 0.965, "sound": 0.97, "own_frame": 1}
    assert {name: share[name] for name, goal in goals.items() if not share[name] >= goal} == {}
    assert share["makes_found"] == pytest.approx(share["misses_found"], abs=0.01)


@pytest.mark.real
def test_releases_at_full_rate_hold_with_every_third_frame(real_data):
    (archive,) = (real_data / "full-rate").glob("*.7z")
    tracking = read_game(archive)
    attempts = LabelSource(archive.parent).attempts(tracking.game_id)
    release_ms = correct_shots(tracking, attempts)["release_unix_ms"].dropna()
    assert len(attempts) == 159
    assert release_ms.nunique() == len(release_ms) >= 156
    for first in range(3):
        thinned = correct_shots(tracking.take(slice(first, None, 3)), attempts)
        moved_ms = (thinned["release_unix_ms"][release_ms.index] - release_ms).astype(float)
        assert (moved_ms.abs() <= 120).mean() >= 0.95
