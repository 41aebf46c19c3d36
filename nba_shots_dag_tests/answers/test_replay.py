from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.answers.film import GameFilm, load_film
from nba_shots_dag.answers.relations import SOUND
from nba_shots_dag.answers.replay import (
    GAP_S,
    KeyMoment,
    replay,
    replay_action,
    replay_of,
    replay_possession,
)
from nba_shots_dag.basketball.competition import FIBA, NBA
from nba_shots_dag.basketball.tracking import Team, Tracking
from nba_shots_dag.possessions.tie import Tie
from nba_shots_dag.reports.court_svg import court_drawing
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag.warehouse.tables.actions import ACTIONS
from nba_shots_dag.warehouse.tables.touches import TOUCHES

SECONDS = np.arange(300) / 10
RELEASE = KeyMoment(unix_ms=20_000, team_id=1, player_id=3)


def film_of(kept=slice(None), logged=True, **changed):
    """Thirty seconds, of which the home team has 5 to 25. Its ball is over mid-court from 10."""
    frames = len(SECONDS)
    tracking = Tracking(
        "game",
        "2016-01-01",
        Team(1, "Home", "HOM"),
        Team(2, "Away", "AWY"),
        pd.DataFrame({"player_id": range(1, 11), "player_name": [f"A {c}" for c in "BCDEFGHIJK"]}),
        period=np.ones(frames, int),
        unix_ms=np.arange(frames) * 100,
        game_clock=600 - SECONDS,
        shot_clock=np.full(frames, np.nan),
        ball=np.tile([[70.0, 25, np.nan], [20, 25, np.nan], [20, 25, 3]], 100).reshape(-1, 3),
        player_ids=np.tile(np.arange(1, 11), (frames, 1)),
        positions=np.tile([[10.0 + place, 30] for place in range(10)], (frames, 1, 1)),
        competition=NBA,
        season="2015-16",
        playoffs=False,
    )
    possession = np.digitize(SECONDS, [5, 25])[kept]
    logged_row = {"possession_id": [2], "start_clock": 595, "end_clock": 575}
    return GameFilm(
        replace(tracking, **changed).take(kept),
        Tie((possession + 1) * logged, (possession != 1).astype(int), 0 * possession),
        pd.DataFrame(logged_row)[: int(logged)],
        touches=pd.DataFrame(columns=TOUCHES.column_names),
        actions=pd.DataFrame(columns=ACTIONS.column_names),
        releases=pd.DataFrame(columns=["release_unix_ms"]),
        guards=None,
    )


def outside(from_s, to_s):
    return (from_s >= SECONDS) | (to_s <= SECONDS)


@pytest.mark.parametrize("logged", [True, False])
def test_a_replay_is_the_whole_possession_with_or_without_play_by_play(logged):
    play = replay_of(film_of(logged=logged), RELEASE)
    assert (play["times_s"][0], play["times_s"][-1], play["gaps"]) == (-15, 4.9, [])
    assert [p["role"] for p in play["players"]] == ["shooter", *["attack"] * 4, *["defence"] * 5]
    assert play["players"][0]["path"][0] == [6.75, 5]


def test_a_replay_is_on_the_court_of_its_game():
    play = replay_of(film_of(competition=FIBA), RELEASE)
    assert play["court"] == court_drawing(FIBA.court, 0) != court_drawing(NBA.court, 0)
    spot = [12 - FIBA.court.basket_from_baseline_ft, 30 - FIBA.court.width_ft / 2]
    assert play["players"][0]["path"][0] == pytest.approx(spot, abs=0.01)


def test_only_a_ball_that_was_just_in_the_back_court_needs_the_whole_court():
    assert replay_of(film_of(), replace(RELEASE, unix_ms=12_000))["whole_court"]
    assert not replay_of(film_of(), RELEASE)["whole_court"]


@pytest.mark.parametrize(
    ("missing", "words"),
    [
        ((8, 14), "No tracking for 6 s"),
        ((-1, 12), "No tracking of the first 7 s"),
        ((17, 31), "No tracking of the last 8 s"),
    ],
)
def test_a_gap_is_named(missing, words):
    [gap] = replay_of(film_of(outside(*missing)), replace(RELEASE, unix_ms=16_000))["gaps"]
    assert (gap["words"], gap["to_s"] - gap["from_s"]) == (words, pytest.approx(GAP_S))


def test_seconds_that_the_scorer_gives_to_another_possession_are_no_gap():
    film = film_of()
    longer = film.possessions.assign(start_clock=599, end_clock=571)
    assert replay_of(replace(film, possessions=longer), RELEASE)["gaps"] == []


def test_a_stoppage_is_cut_down_to_the_whistle_and_the_throw_in():
    clock = 595 - np.interp(SECONDS, [5, 7, 17, 30], [0, 2, 2, 15])
    play = replay_of(film_of(game_clock=clock), RELEASE)
    assert play["gaps"][0]["words"] == "Play stopped"
    assert play["game_clock"].count(593) == pytest.approx(40, abs=2)


def test_without_play_by_play_a_replay_does_not_reach_across_a_gap():
    assert replay_of(film_of(outside(8, 14), logged=False), RELEASE)["times_s"][0] == -6


def test_a_substitute_is_seen_only_while_he_plays_and_an_estimate_is_marked():
    ids = np.where((SECONDS[:, None] >= 10) & (np.arange(10) == 9), 77, np.arange(1, 11))
    guessed = (SECONDS[:, None] == 6) & (np.arange(11) == 9)
    *_, off, on = replay_of(film_of(player_ids=ids, extrapolated=guessed), RELEASE)["players"]
    assert (off["id"], off["path"].index(None), off["estimated"]) == (10, 50, [10])
    assert (on["name"], on["path"].count(None), on["estimated"]) == ("Player 77", 50, [])


@given(st.sets(st.integers(0, 29)), st.integers(0, 299), st.booleans())
def test_whatever_is_missing_time_runs_forward_and_no_jump_goes_unsaid(lost_s, key, logged):
    kept = ~np.isin(SECONDS.astype(int), list(lost_s)) | (np.arange(300) == key)
    play = replay_of(film_of(kept, logged), replace(RELEASE, unix_ms=100 * key))
    times, clock = np.array(play["times_s"]), np.array(play["game_clock"])
    assert (np.diff(times) > 0).all()
    assert clock[times == 0] == pytest.approx([600 - key / 10])
    assert set(times[:-1][np.diff(clock) < -1.01]) <= {gap["from_s"] for gap in play["gaps"]}


def test_at_time_zero_each_replay_shows_the_release_of_the_warehouse(warehouse):
    shots = warehouse.rows(f"FROM shots WHERE {SOUND} ORDER BY game_id, event_id LIMIT 8")
    assert {shot["basket"] for shot in shots} == {0, 1}
    for shot in shots:
        play = replay(warehouse, "{game_id}:{event_id}".format_map(shot))
        release = play["times_s"].index(0)
        shooter, *others = play["players"]
        spot = np.array(shooter["path"][release])
        defenders = [p["path"][release] for p in others if p["role"] == "defence"]
        assert shooter["id"] == shot["shooter_id"]
        assert spot == pytest.approx([shot["x_ft"], shot["y_ft"]], abs=0.02)
        closest_ft = min(np.linalg.norm(each - spot) for each in defenders if each)
        assert closest_ft == pytest.approx(shot["closest_defender_ft"], abs=0.03)
        assert abs(shot["y_ft"]) < 15 or play["side"] == np.sign(shot["y_ft"])
        [told] = [step for step in play["story"] if step["kind"] == "shot" and not step["from_s"]]
        assert ("(made" in told["words"]) == shot["made"]


def test_a_screen_and_its_possession_replay_as_the_tables_have_them(warehouse):
    [screen] = warehouse.rows(
        "FROM actions WHERE kind = 'ball_screen' ORDER BY game_id, action_id LIMIT 1"
    )
    ids = {name: screen[name] for name in ("game_id", "possession_id")}
    its = "WHERE game_id = $game_id AND possession_id = $possession_id"
    play = replay_action(warehouse, screen["game_id"], screen["action_id"])
    now, players = play["times_s"].index(0), [player["id"] for player in play["players"]]
    [step] = [s for s in play["story"] if s["kind"] == "ball_screen" and not s["from_s"]]
    assert players[play["handler"][now]] == players[step["player"]] == screen["player_id"]
    assert players[step["partner"]] == screen["partner_id"]
    assert play["players"][0]["path"][now] == pytest.approx(
        [screen["x_ft"], screen["y_ft"]], abs=1.5
    )

    whole = replay_possession(warehouse, **ids)
    players = [player["id"] for player in whole["players"]]
    passes = warehouse.rows(f"FROM touches {its} AND from_player_id NOT NULL", **ids)
    told = {(players[s["partner"] or 0], players[s["player"]]) for s in whole["story"]}
    assert {(each["from_player_id"], each["player_id"]) for each in passes} <= told
    guarded = Counter(
        (player["id"], players[man])
        for player in whole["players"]
        for man in player["man"]
        if man is not None
    )
    [longest] = warehouse.rows(f"FROM matchups {its} ORDER BY seconds DESC LIMIT 1", **ids)
    frame_s = np.median(np.diff(whole["times_s"]))
    guarded_s = guarded[longest["defender_id"], longest["attacker_id"]] * frame_s
    assert guarded_s == pytest.approx(longest["seconds"], abs=1)


def test_matchups_of_another_run_than_the_warehouse_are_left_out(built_home):
    with Warehouse(built_home) as warehouse:
        [shot] = warehouse.rows(f"FROM shots WHERE {SOUND} LIMIT 1")
        film = load_film(warehouse, shot["game_id"])
    key = KeyMoment(shot["release_unix_ms"], shot["team_id"])
    play = replay_of(replace(film, guards=film.guards[1:]), key)
    assert {man for player in play["players"] for man in player["man"]} == {None}
