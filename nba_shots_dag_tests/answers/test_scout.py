import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.answers.names import teams
from nba_shots_dag.answers.play_kinds import cluster_plays, describe, name_kinds
from nba_shots_dag.answers.scout import scout
from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import changed_home


def plays(kind, count=10, **changed):
    usual = {
        "kind": kind,
        "action_type": "Jump Shot",
        "points": 3,
        "made": True,
        "assisted": True,
        "x_ft": 2.0,
        "y_ft": 23.0,
        "shot_distance_ft": 23.0,
        "closest_defender_ft": 6.0,
        "shot_clock": 12.0,
    }
    return pd.DataFrame([usual | changed] * count)


def test_kinds_are_named_for_what_happens_in_them():
    drive = {"action_type": "Driving Layup Shot", "points": 2, "shot_distance_ft": 3.0}
    league = pd.concat(
        [
            plays(0),
            plays(1, **drive, shot_clock=20.0),
            plays(2, **drive, shot_clock=5.0),
            plays(3, 5, x_ft=24.0, assisted=False),
            plays(3, 4, x_ft=21.0, shot_distance_ft=21.0, points=2),
        ],
        ignore_index=True,
    )
    named = name_kinds(league, NBA.court)
    assert named["kind"].unique().tolist() == [
        "Catch-and-shoot threes from the corner",
        "Drives at the rim, earlier in the clock",
        "Drives at the rim, later in the clock",
        "Jumpers around the arc",
    ]
    assert named["fits_name"].tolist() == [True] * 35 + [False] * 4


def test_kinds_that_look_alike_still_get_names_of_their_own():
    league = pd.concat([plays(kind) for kind in range(6)], ignore_index=True)
    assert name_kinds(league, NBA.court)["kind"].nunique() == 6


def test_a_description_leaves_out_what_is_unknown():
    assert describe(plays(0, assisted=None, shot_clock=np.nan)) == (
        "Typically 23 ft out, defender 6 ft off."
    )
    assert describe(plays(0)).endswith("12 s on the shot clock. 100% of makes assisted.")


def test_clusters_follow_the_embeddings_even_where_one_axis_dwarfs_the_rest():
    rng, truth = np.random.default_rng(0), np.arange(600) % 12
    vectors = 10 * np.eye(16)[truth] + rng.normal(size=(600, 16))
    vectors[:, 15] *= 100
    found = pd.crosstab(cluster_plays(vectors)["kind"], truth)
    assert found.idxmax().nunique() == 12
    assert found.max().sum() > 0.95 * len(truth)


def test_each_side_adds_up_to_the_teams_shots_and_points(warehouse):
    team = teams(warehouse)[0]
    report = scout(warehouse, team.abbreviation)
    for side, column in (("attack", "team_id"), ("defence", "opponent_id")):
        shots = warehouse.table(
            f"FROM shots JOIN shot_quality USING (game_id, event_id) WHERE {column} = {team.id}"
        )
        kinds = report.kinds[report.kinds["side"] == side]
        assert kinds["shots"].is_monotonic_decreasing
        assert report.samples[side] == (kinds["shots"].sum(), shots["game_id"].nunique())
        assert kinds["shots"] @ kinds["actual_points"] == pytest.approx(
            shots["made"].astype(int) @ shots["points"]
        )
        assert kinds["share"] @ kinds["expected_points"] == pytest.approx(
            shots["expected_points"].mean()
        )
        own = set(shots["game_id"] + ":" + shots["event_id"].astype(str))
        assert set(kinds["clips"].explode()) <= own
        assert all(clip in report.page for clip in kinds["clips"].iloc[0])
    assert report.warnings[0] in report.page
    assert "Simulated data" in report.page


def test_a_handful_of_shots_without_the_scorers_words_still_make_a_page(built_home, tmp_path):
    sql = """DELETE FROM shot_quality WHERE event_id > 12;
        UPDATE shots SET action_type = NULL, assisted = NULL, shot_clock = NULL"""
    with Warehouse(changed_home(built_home, tmp_path, sql)) as warehouse:
        report = scout(warehouse, teams(warehouse)[0].id)
    assert report.kinds["kind"].str.startswith("Shots").all()
    assert " nan" not in report.page.lower()
