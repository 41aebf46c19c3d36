import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import nba_shots_dag as ns
from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.errors import InputError
from nba_shots_dag.possessions.reconcile import reconcile, tracked_share
from nba_shots_dag.possessions.tie import NO_POSSESSION, tie_frames
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.simulation.truth import read_truth
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game
from nba_shots_dag.warehouse.tables.possessions import EVENTS, POSSESSIONS

GAME = "0091500001"
LOGGED = ["period", "team_id", "start_clock", "end_clock", "points", "ended_by", "margin"]
pytestmark = pytest.mark.filterwarnings("ignore:.*in game")


@pytest.fixture(scope="module")
def events_file(small_league):
    return small_league.folder / "events" / f"{GAME}.csv"


@pytest.fixture(scope="module")
def events(small_league):
    return LabelSource(small_league.folder).read(GAME).events


@pytest.fixture(scope="module")
def tracking(small_league):
    return read_game(small_league.files[GAME])


def test_possessions_are_the_simulated_ones(small_league):
    truth, labels = read_truth(small_league.folder, "possessions"), LabelSource(small_league.folder)
    for game_id, path in small_league.files.items():
        game = reconcile(labels.read(game_id).events, NBA, read_game(path))
        expected = truth[truth["game_id"] == game_id]
        assert game.doubts == []
        for column in LOGGED:
            assert game.rows[column].tolist() == expected[column].tolist(), column
        for column in ("attackers", "defenders"):
            assert game.rows[column].tolist() == list(map(list, expected[column]))
        assert game.rows["line_ups_agree"].mean() > 0.95


def test_v3_gives_what_v2_gives(tmp_path):
    games = []
    for layout in ("v2", "v3"):
        folder = tmp_path / layout
        simulate_league(folder, 1, plays_per_game=60, formats=[".json"], play_by_play=layout)
        events = LabelSource(folder).read(GAME).events
        games.append(reconcile(events, NBA, read_game(next(folder.glob("*.json")))))
    pd.testing.assert_frame_equal(games[0].rows, games[1].rows)
    assert games[1].doubts == []


def test_the_tracking_names_a_substitute_whom_the_log_does_not(events, tracking):
    acts = events[["period", "player_id"]].itertuples(index=False, name=None)
    comes_on = pd.MultiIndex.from_frame(events[["period", "other_player_id"]])
    idle = (events["kind"] == "substitution") & ~comes_on.isin(list(acts))
    unnamed = events.copy()
    unnamed.loc[events.index[idle][0], "other_player_id"] = pd.NA
    assert any("not whole" in doubt for doubt in reconcile(unnamed, NBA).doubts)
    pd.testing.assert_frame_equal(
        reconcile(unnamed, NBA, tracking).rows, reconcile(events, NBA, tracking).rows
    )


def test_stored_events_give_the_same_possessions(events, tracking, tmp_path):
    game = reconcile(events, NBA, tracking)
    EVENTS.write(tmp_path, game.with_ids(events))
    POSSESSIONS.write(tmp_path, game.rows)
    pd.testing.assert_frame_equal(reconcile(EVENTS.read(tmp_path), NBA, tracking).rows, game.rows)


def test_shares_follow_the_frames_that_are_left(events, tracking):
    first_half = tracking.take(tracking.period <= 2)
    rows = reconcile(events, NBA, first_half).rows
    assert rows.query("period <= 2")["tracked_share"].mean() > 0.9
    assert rows.query("period > 2")["tracked_share"].max() == 0
    assert rows.query("period > 2")["line_ups_agree"].isna().all()
    assert tracked_share(first_half) == pytest.approx(tracked_share(tracking) / 2, rel=0.25)


def test_each_release_is_tied_to_its_possession_and_basket(small_league, events, tracking):
    shots = small_league.truth.query("game_id == @GAME")
    shots = shots[shots["release_unix_ms"].isin(tracking.unix_ms)]
    frames = np.searchsorted(tracking.unix_ms, shots["release_unix_ms"])
    tie = tie_frames(tracking, reconcile(events, NBA).rows)
    assert len(shots) > 40
    assert tie.possession_id[frames].tolist() == shots["possession_id"].tolist()
    assert tie.basket[frames].tolist() == shots["basket"].tolist()

    alone = tie_frames(tracking, None)
    assert (alone.possession_id == NO_POSSESSION).all()
    assert (alone.basket[frames] == shots["basket"]).mean() > 0.9


def test_a_touch_lies_in_its_possession_though_the_log_trails(small_league, events, tracking):
    touches = read_truth(small_league.folder, "touches").query("game_id == @GAME and tracked")
    frames = np.searchsorted(tracking.unix_ms, touches["start_unix_ms"]) + 1
    tie = tie_frames(tracking, reconcile(events, NBA).rows)
    assert (tie.possession_id[frames] == touches["possession_id"]).mean() > 0.97


def test_a_turned_court_swaps_the_baskets_and_a_wild_clock_moves_little(events, tracking):
    rows = reconcile(events, NBA).rows
    tie, corner = tie_frames(tracking, rows), [NBA.court.length_ft, NBA.court.width_ft]
    ball = np.column_stack([corner - tracking.ball[:, :2], tracking.ball[:, 2]])
    turned = tie_frames(replace(tracking, ball=ball, positions=corner - tracking.positions), rows)
    assert (turned.basket == 1 - tie.basket).all()
    assert (turned.possession_id == tie.possession_id).all()

    clock = tracking.game_clock.copy()
    clock[50:60] = 1.0
    wild = tie_frames(replace(tracking, game_clock=clock), rows)
    assert (wild.possession_id != tie.possession_id).sum() <= 20


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: rows[::-1],
        lambda rows: pd.concat([rows, rows]),
        lambda rows: rows.assign(SCORE=["4-Feb", *rows["SCORE"][1:]]),
    ],
    ids=["reversed", "pasted twice", "a score that became a date"],
)
def test_a_file_as_people_save_it_gives_the_same_possessions(events_file, tmp_path, save):
    save(pd.read_csv(events_file, dtype=str)).to_csv(tmp_path / "log.csv", index=False)
    found = ns.read_possessions(str(tmp_path / "log.csv"))
    pd.testing.assert_frame_equal(found, ns.read_possessions(events_file))


def test_a_file_of_several_games_warns_of_the_one_cut_short(small_league, tmp_path):
    files = sorted((small_league.folder / "events").iterdir())[:2]
    whole, cut = (pd.read_csv(path, dtype=str) for path in files)
    pd.concat([whole, cut[:100]]).to_csv(tmp_path / "log.csv", index=False)
    with pytest.warns(UserWarning, match="in game 0091500002, .*lacks the end of period"):
        rows = ns.read_possessions(tmp_path / "log.csv")
    assert list(rows) == POSSESSIONS.column_names
    assert rows["game_id"].unique().tolist() == [GAME, "0091500002"]


def test_a_shot_chart_is_refused_by_name(small_league):
    with pytest.raises(InputError, match=r"shots\.csv: it is a shot chart"):
        ns.read_possessions(small_league.folder / "shots" / "shots.csv")


@pytest.mark.real
def test_real_possessions_agree_with_pbpstats(real_data, tmp_path):
    from benchmarks.pbpstats_oracle import paired, save_as_response, their_possessions

    with zipfile.ZipFile(real_data / "play-by-play.zip") as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".csv"))[::16]
        files = [tmp_path / archive.extract(name, tmp_path) for name in names]
    ours = [ns.read_possessions(path) for path in files]
    theirs = [
        r for path in files for r in their_possessions(save_as_response(path, tmp_path)) or []
    ]
    pairs = paired(pd.concat(ours), pd.DataFrame(theirs))
    assert len(pairs) > 5000
    assert (pairs["points"] == pairs["points_theirs"]).mean() > 0.998
    doubts = [doubt for game in ours for each in game.attrs["doubts"].values() for doubt in each]
    assert not [doubt for doubt in doubts if "score" in doubt]


@pytest.mark.real
@pytest.mark.parametrize(
    ("sample", "doubts"),
    [
        ("playbyplayv2", ["a starter of period 5 is assumed to have stayed on the floor"]),
        ("playbyplayv3", []),
    ],
)
def test_real_responses_add_up_and_have_whole_line_ups(real_data, sample, doubts):
    rows = ns.read_possessions(real_data / "samples" / "stats-responses" / f"{sample}.json")
    assert list(rows.attrs["doubts"].values()) == [doubts]
    assert 180 < len(rows) < 250
