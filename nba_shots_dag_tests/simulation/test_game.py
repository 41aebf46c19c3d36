"""The truth about whole games agrees with itself, the play-by-play and the frames."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.errors import InputError, SettingsError
from nba_shots_dag.simulation.game import Game
from nba_shots_dag.simulation.league import MAX_PLAYS, OPENING_DAY, simulate_league
from nba_shots_dag.simulation.periods import play_periods
from nba_shots_dag.simulation.recording import record
from nba_shots_dag.simulation.teams import invent_teams
from nba_shots_dag.simulation.truth import read_truth
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game

SMALL_COURT = replace(
    NBA.court, length_ft=91.86, width_ft=49.21, three_point_radius_ft=22.15, corner_three_ft=21.65
)
HALVES = replace(NBA, court=SMALL_COURT, periods=2, period_s=1200.0, shot_clock_s=30.0)


@pytest.fixture(scope="module")
def events(small_league):
    return pd.concat(map(pd.read_csv, sorted(small_league.folder.glob("events/*"))))


@pytest.fixture(scope="module")
def games(small_league):
    return {game_id: read_game(path) for game_id, path in small_league.files.items()}


def point_of(tracking, unix_ms, player_id):
    """Where a player was, as a complex number from the nearer basket; NaN if he was lost."""
    frame = np.searchsorted(tracking.unix_ms, unix_ms)
    points = tracking.positions[frame][tracking.player_ids[frame] == player_id]
    if not len(points):
        return np.nan
    court = tracking.competition.court
    return complex(*court.to_half_court(points[0], int(points[0, 0] > court.length_ft / 2)))


@pytest.mark.parametrize("competition", [NBA, HALVES])
@pytest.mark.parametrize("overtime", [False, True])
@pytest.mark.parametrize("plays", [1, 25, MAX_PLAYS])
def test_any_game_keeps_the_rules(plays, overtime, competition):
    game = Game(tuple(invent_teams(2, plays)), competition, 0.36, Random(plays))
    play_periods(game, plays, overtime)
    recording = record(game, "1", OPENING_DAY, 3)
    ends = [event for event in game.scorer.events if event.kind.subtype == "end"]
    ties = [event.score[0] == event.score[1] for event in ends[competition.periods - 1 :]]
    assert ties == [True] * overtime + [False]
    for end in ends:
        clock = recording.game_clock[recording.period == end.period]
        spare_s = competition.length_of(end.period) - clock[0]
        assert spare_s == 0 if plays == MAX_PLAYS else spare_s >= 0
        assert (np.diff(clock) <= 0).all()
        assert clock[-1] == end.clock == 0

    shot_clock = [step.shot_clock for step in game.floor.steps]
    assert 0 < min(shot_clock) < max(shot_clock) == competition.shot_clock_s
    points, court = np.array([step.points for step in game.floor.steps]), competition.court
    middle = court.length_ft / 2 - court.basket_from_baseline_ft
    assert abs(points.real - middle).max() < court.length_ft / 2 + 3
    assert abs(points.imag).max() < court.width_ft / 2 + 3


def test_the_running_score_and_the_possessions_add_up(small_league, events):
    possessions = read_truth(small_league.folder, "possessions")
    text = events["HOMEDESCRIPTION"].fillna("") + events["VISITORDESCRIPTION"].fillna("")
    points = (events["EVENTMSGTYPE"] == 1) * (2 + text.str.contains("3PT"))
    points += (events["EVENTMSGTYPE"] == 3) & ~text.str.contains("MISS")
    for game_id, game in events.assign(points=points).groupby("GAME_ID"):
        sides = [(game["points"] * (game["PERSON1TYPE"] == side)).cumsum() for side in (5, 4)]
        running = sides[0].astype(str) + " - " + sides[1].astype(str)
        shown = game["SCORE"].notna()
        assert shown[game["points"] > 0].all()
        assert game["SCORE"][shown].tolist() == running[shown].tolist()

        own = possessions[possessions["game_id"].astype(int) == game_id]
        scored = own.groupby("team_id")["points"].sum()
        scored += own.groupby("opponent_id")["opponent_points"].sum()
        assert scored.to_dict() == game.groupby("PLAYER1_TEAM_ID")["points"].sum().to_dict()
        before = own.groupby("period").shift().dropna()
        assert (own["team_id"][before.index] != before["team_id"]).all()
        assert (own["start_clock"][before.index] == before["end_clock"]).all()


def test_every_miss_has_its_rebound_and_every_assist_its_pass(small_league, events):
    kinds = events["EVENTMSGTYPE"]
    is_miss = (kinds == 2) | ((kinds == 3) & events["SCORE"].isna())
    assert is_miss.tolist() == (kinds.shift(-1) == 4).tolist()

    touches = read_truth(small_league.folder, "touches")
    passes = touches.assign(
        to=touches["player_id"].shift(-1), by=touches["from_player_id"].shift(-1)
    )
    passes = passes[passes["ended_by"] == "pass"]
    assert (passes["by"] == passes["player_id"]).all()
    assert (passes["to"] != passes["player_id"]).all()
    makes = small_league.truth.query("made").merge(
        touches, left_on=["game_id", "release_unix_ms"], right_on=["game_id", "end_unix_ms"]
    )
    assister = makes["from_player_id"].where(makes["assisted"], 0)
    assert assister.tolist() == events.loc[kinds == 1, "PLAYER2_ID"].tolist()


def test_substitutions_give_the_tracked_line_ups(games, events):
    for game_id, tracking in games.items():
        for period, rows in events[events["GAME_ID"] == int(game_id)].groupby("PERIOD"):
            tracked = tracking.player_ids[tracking.period == period]
            tracked = tracked[tracked.all(axis=1)]
            on_floor = set(tracked[0])
            for event in rows.itertuples():
                assert event.PERSON1TYPE < 4 or event.PLAYER1_ID in on_floor
                if event.EVENTMSGTYPE == 8:
                    on_floor ^= {event.PLAYER1_ID, event.PLAYER2_ID}
            assert on_floor == set(tracked[-1])
    assert "3 8 3" in " ".join(events["EVENTMSGTYPE"].astype(str))  # Between free throws.


def test_the_frames_show_each_touch_with_its_dribbles(small_league, games):
    touches = read_truth(small_league.folder, "touches").query("tracked")
    for touch in touches[::5].itertuples():
        tracking = games[touch.game_id]
        first, last = np.searchsorted(tracking.unix_ms, [touch.start_unix_ms, touch.end_unix_ms])
        held = tracking.take(slice(first, last + 1))
        holder = held.positions[held.player_ids == touch.player_id]
        if len(holder) == len(held) and not np.isnan(held.ball).any():
            assert np.linalg.norm(holder - held.ball[:, :2], axis=1).max() < 1.4
            assert (held.ball[:, 2] < 1).sum() == touch.dribbles


def test_players_move_like_people(games):
    for tracking in games.values():
        same = (np.diff(tracking.player_ids, axis=0) == 0) & (np.diff(tracking.unix_ms) < 200)[
            :, None
        ]
        speed_ft_s = np.linalg.norm(np.diff(tracking.positions, axis=0), axis=2)[same] / 0.12
        assert 4 < np.nanmean(speed_ft_s) < 8
        assert np.nanmax(speed_ft_s) < 30


def test_the_frames_show_each_coverage(small_league, games):
    actions = read_truth(small_league.folder, "actions").query("tracked")
    assert set(actions["kind"]) == {"ball_screen", "hand_off", "drive", "post_up", "isolation"}
    rows = []
    for screen in actions.query("kind == 'ball_screen'").itertuples():
        handler, screener, defender, handler_later, defender_later = (
            point_of(games[screen.game_id], screen.unix_ms + later_ms, player_id)
            for player_id, later_ms in (
                *((id_, 0) for id_ in (screen.player_id, screen.partner_id, screen.defender_id)),
                *((id_, 1080) for id_ in (screen.player_id, screen.defender_id)),
            )
        )
        deeper_ft = abs(screener) - abs(defender)
        gaps_ft = abs(handler - screener), abs(handler_later - defender_later)
        rows.append((screen.coverage, deeper_ft, *gaps_ft))
    table = pd.DataFrame(rows, columns=["coverage", "deeper_ft", "screen_ft", "later_ft"])
    usual = table.groupby("coverage").median()
    assert (usual["screen_ft"] < 6).all()
    assert usual["deeper_ft"]["over"] < -1 < 1 < usual["deeper_ft"]["under"]
    assert usual["later_ft"]["trap"] < 5 < 8 < usual["later_ft"]["switch"]


def test_v3_tells_the_same_game(tmp_path):
    told = {}
    for layout in ("v2", "v3"):
        folder = tmp_path / layout
        truth = simulate_league(
            folder, 1, plays_per_game=40, formats=[".json"], play_by_play=layout
        )
        told[layout] = LabelSource(folder).attempts(truth["game_id"][0])
    columns = ["event_id", "logged_clock", "shooter_id", "made", "points", "assisted", "blocked"]
    pd.testing.assert_frame_equal(told["v2"][columns], told["v3"][columns])
    last = json.loads(next(tmp_path.glob("v3/events/*")).read_text())["game"]["actions"][-1]
    final = pd.read_csv(next(tmp_path.glob("v2/events/*")))["SCORE"].iloc[-1]
    assert f"{last['scoreAway']} - {last['scoreHome']}" == final


def test_only_a_simulated_folder_has_truth(tmp_path):
    with pytest.raises(InputError, match="simulate_league"):
        read_truth(tmp_path, "touches")
    with pytest.raises(SettingsError, match="touches"):
        read_truth(tmp_path, "../touches")
