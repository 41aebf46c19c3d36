import csv
import io
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.answers.clips import clip_list
from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.answers.shots import ShotId, find_shot
from nba_shots_dag.model.explaining.embeddings import embed
from nba_shots_dag.storage.games import load_graphs
from nba_shots_dag.storage.models import champion
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import MARKUP, changed_home, losing_tracking


def by_brute_force(warehouse, shot):
    plays, vectors = warehouse.vectors(
        "FROM situation_embeddings JOIN shots USING (game_id, event_id)", "embedding"
    )
    plays["shot"] = plays["game_id"] + ":" + plays["event_id"].astype(str)
    plays["distance"] = np.linalg.norm(vectors - vectors[plays["shot"] == shot], axis=1)
    return plays[plays["shot"] != shot].sort_values("distance")


def test_the_nearest_plays_are_those_of_a_brute_force_search(warehouse, shot):
    expected = by_brute_force(warehouse, shot)[:10]
    plays = similar_plays(warehouse, shot).plays
    assert plays["shot"].tolist() == expected["shot"].tolist()
    assert plays["rank"].tolist() == list(range(1, 11))
    np.testing.assert_allclose(plays["distance"], expected["distance"], rtol=1e-4)


@pytest.mark.parametrize(
    "filters",
    [
        {"opponent": "opponent_id"},
        {"team": "team_id"},
        {"shooter": "shooter_id"},
        {"made": "made", "points": "points", "opponent": "opponent_id"},
    ],
)
def test_filters_apply_before_the_list_is_cut(warehouse, shot, filters):
    expected = by_brute_force(warehouse, shot)
    like = expected[~expected["made"]][-1:].to_dict("records")[0]
    for column in filters.values():
        expected = expected[expected[column] == like[column]]
    wanted = {name: like[column] for name, column in filters.items()}
    plays = similar_plays(warehouse, shot, count=5, **wanted).plays
    assert plays["shot"].tolist() == expected["shot"][:5].tolist()


def test_the_shared_filters_reach_the_shots_possession(warehouse, shot):
    quick = warehouse.table("FROM possessions WHERE transition")[["game_id", "possession_id"]]
    expected = by_brute_force(warehouse, shot).merge(quick).sort_values("distance")
    plays = similar_plays(warehouse, shot, count=5, filters=Filters(transition=True)).plays
    assert plays["shot"].tolist() == expected["shot"][:5].tolist() != []


def test_a_plays_mirror_image_is_the_same_play(built_home, tmp_path, shot):
    stored, (game_id, event_id) = champion(built_home), ShotId.parse(shot)
    graphs = load_graphs(built_home, game_id, stored.graph_settings)
    mirrored = graphs[(graphs.shots["event_id"] == event_id).to_numpy()].mirrored()
    other = int(graphs.shots["event_id"].iloc[-1])
    home = changed_home(
        built_home,
        tmp_path,
        "UPDATE situation_embeddings SET embedding = $vector WHERE game_id = $g AND event_id = $e",
        vector=embed(stored.load().network, mirrored).situation[0].tolist(),
        g=game_id,
        e=other,
    )
    with Warehouse(home) as warehouse:
        first, second = similar_plays(warehouse, shot, count=2).plays.itertuples()
    assert first.shot == f"{game_id}:{other}"
    assert first.distance < second.distance / 1000


def test_real_games_link_to_their_video_and_export_as_harmless_text(built_home, tmp_path, shot):
    home = changed_home(
        built_home,
        tmp_path,
        """UPDATE provenance SET simulated = false; UPDATE players SET player_name = ' @SUM(1)';
        UPDATE shots SET description = $markup, logged_clock = 65.9""",
        markup=MARKUP,
    )
    with Warehouse(home) as warehouse:
        plays = similar_plays(warehouse, shot, count=3).plays
    clips = list(csv.DictReader(io.StringIO(clip_list(plays).decode("utf-8-sig"))))
    assert [clip["shot"] for clip in clips] == plays["shot"].tolist()
    clip = clips[0]
    assert (clip["shooter"], clip["description"]) == ("' @SUM(1)", "'" + MARKUP)
    assert clip["clock"] == "1:05"
    assert clip["video_url"].startswith("https://www.nba.com/stats/events?")
    assert parse_qs(urlsplit(clip["video_url"]).query) == {
        "GameID": [clip["game_id"]],
        "GameEventID": [clip["event_id"]],
        "Season": ["2015-16"],
        "flag": ["1"],
        "title": [MARKUP],
    }


def test_simulated_games_link_to_no_video(warehouse, shot):
    assert similar_plays(warehouse, shot).plays["video_url"].isna().all()


def test_a_game_id_may_have_lost_its_zeros(warehouse, shot):
    game_id, event_id = ShotId.parse(shot)
    assert find_shot(warehouse, f" {game_id.lstrip('0')} : 0{event_id}")["shot"] == shot


@given(st.text(min_size=1).map(str.strip).filter(bool), st.integers(0, 10**8))
def test_any_text_can_be_a_game_id(game_id, event_id):
    assert ShotId.parse(str(ShotId(game_id, event_id))) == (game_id, event_id)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("Curry", "Write GAME:EVENT"),
        ("1:" + "9" * 30, "Write GAME:EVENT"),
        ("0000000001:2", "game 0000000001 is not in this home. Shots with tracking include"),
        ("{game}:9999", "event 9999 of that game is not a field-goal attempt"),
    ],
)
def test_an_unknown_shot_is_told_why(warehouse, shot, asked, message):
    with pytest.raises(NotFoundError, match=message):
        similar_plays(warehouse, asked.format(game=shot[:10]))


def test_a_shot_without_tracking_gives_the_reason_and_others_to_try(built_home, tmp_path, shot):
    message = f"no tracking of its release: ball not tracked. .* include {shot[:10]}:"
    with (
        Warehouse(changed_home(built_home, tmp_path, losing_tracking(shot))) as warehouse,
        pytest.raises(NotFoundError, match=message),
    ):
        similar_plays(warehouse, shot)
