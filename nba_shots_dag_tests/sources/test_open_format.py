import shutil

import numpy as np
import pandas as pd
import pytest

from benchmarks.round_trip import restate_in_metres
from nba_shots_dag.basketball.frames import to_frames
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.shots.tracking_checks import check_tracking
from nba_shots_dag_tests.sources.open_games import GAME, LEAGUE


def assert_same(game, expected):
    (tracking, log), (wanted, wanted_log) = game.read(), expected
    pd.testing.assert_frame_equal(to_frames(tracking), to_frames(wanted), check_exact=True)
    pd.testing.assert_frame_equal(tracking.roster, wanted.roster)
    pd.testing.assert_frame_equal(log.attempts, wanted_log.attempts, check_exact=True)
    pd.testing.assert_frame_equal(log.events, wanted_log.events)


@pytest.fixture(scope="module")
def clean(written_game):
    return written_game.read()


def test_a_game_is_read_as_it_was_played(written_game, clean):
    (tracking, log), truth = clean, written_game.truth
    assert (tracking.competition, tracking.game_id, log.doubts) == (LEAGUE, GAME, [])
    facts = ["event_id", "shooter_id", "made", "points"]
    assert sorted(log.attempts[facts].values.tolist()) == sorted(truth[facts].values.tolist())
    assert check_tracking(tracking) == []


def test_metres_from_centre_court_and_any_order_of_rows_give_the_same(open_game, clean):
    restate_in_metres(open_game.folder)
    open_game.change("frames", lambda f: pd.concat([f, f[:30]]).sample(frac=1, random_state=0))
    assert open_game.table("frames")["x"].between(-17, 17).all()
    assert_same(open_game, clean)


def test_csv_from_a_spanish_spreadsheet_in_a_zip_gives_the_same(open_game, clean):
    for path in open_game.folder.glob("*.parquet"):
        rows = pd.read_parquet(path).rename(columns=lambda name: name.replace("_", " ").title())
        rows.to_csv(path.with_suffix(".CSV"), sep=";", decimal=",", encoding="utf-8-sig")
        path.unlink()
    shutil.make_archive(open_game.data / "games", "zip", open_game.data, GAME)
    shutil.rmtree(open_game.folder)
    assert_same(open_game, clean)


def test_positions_may_be_in_words_or_left_out(open_game, clean):
    words = {"G": "point guard", "G-F": "sg/sf", "C": "Centre"}
    open_game.change("roster", lambda r: r.assign(position=r["position"].replace(words)))
    assert_same(open_game, clean)
    open_game.change("roster", lambda r: r.drop(columns="position"))
    assert set(open_game.read()[0].roster["position"]) == {""}


def test_a_player_without_a_name_goes_by_his_id(open_game):
    open_game.change("roster", lambda r: r.assign(player_name=""))
    roster = open_game.read()[0].roster
    assert roster["player_name"].tolist() == roster["player_id"].astype(str).tolist()


def test_what_events_leave_out_comes_from_the_shots_and_the_roster(open_game, clean):
    def thinned(events):
        events.loc[events["kind"] == "shot", ["made", "points", "player_id", "team_id"]] = None
        return events.drop(columns=["other_team_id", "tipped_to_team_id"])

    open_game.change("events", thinned)
    open_game.change("shots", lambda s: s.drop(columns=["assisted", "blocked", "shooter_name"]))
    assert_same(open_game, clean)


def test_frames_and_shots_are_enough_and_ids_may_be_text(open_game, clean):
    for name in ("events", "roster"):
        (open_game.folder / f"{name}.parquet").unlink()
    open_game.change("frames", lambda f: f.assign(player_id="p" + f.player_id.astype("string")))
    needed = ["event_id", "period", "logged_clock", "team_id", "made", "points"]
    open_game.change("shots", lambda s: s[needed].assign(shooter_id="p" + s.shooter_id.astype(str)))
    tracking, log = open_game.read()
    names = log.attempts["shooter_id"].map(tracking.roster.set_index("player_id")["player_name"])
    assert names.tolist() == [f"p{id_}" for id_ in clean[1].attempts["shooter_id"]]
    assert (log.events, log.attempts["assisted"].isna().all()) == (None, True)
    open_game.state(competition='"Copa"')
    assert not set(open_game.read()[0].roster["player_id"]) & set(tracking.roster["player_id"])


def full_periods(frames):
    opening_s = frames.groupby("period")["game_clock"].transform("max")
    return frames.assign(game_clock=frames["game_clock"] + 600 - opening_s)


def sixth_player(frames):
    return pd.concat([frames, frames[:1].assign(player_id=7)])


def first_of(kind, /, **cells):
    def change(events):
        events.loc[(events["kind"] == kind).idxmax(), list(cells)] = list(cells.values())
        return events

    return change


@pytest.mark.parametrize(
    ("stated", "table", "change", "message"),
    [
        (
            {"units": '"meters"'},
            None,
            None,
            'frames.parquet: .* fit units = "feet" and origin = "c',
        ),
        ({"origin": '"center"'}, None, None, 'fit units = "feet" and origin = "corner"'),
        ({"units": '"yards"'}, None, None, "game.toml: units is 'yards'. Give one of feet"),
        ({"y_axis": None}, None, None, "missing required field `y_axis`"),
        ({"unit": '"feet"'}, None, None, "unknown field `unit`"),
        ({"rules": "FIBA"}, None, None, "game.toml: it is not valid TOML"),
        ({"game_id": '"../x"'}, None, None, "game_id is '../x'"),
        ({"rules": '"NBA"'}, "frames", full_periods, "periods begin at 600 s, but .* NBA rules"),
        ({"rules": '"NCAA women"'}, None, None, "shot clock never shows more than 24"),
        ({}, "frames", lambda f: f.assign(x=f.x * 0.3048, y=f.y * 0.3048), 'units = "metres"'),
        ({}, "frames", lambda f: f.assign(x=f.y, y=f.x), "Swap x and y"),
        ({}, "frames", lambda f: f.assign(z=f.z * 0.3048), "height above the floor in the unit"),
        ({}, "frames", lambda f: f.assign(game_clock=600 - f.game_clock), "clock counts up"),
        ({}, "frames", lambda f: f.assign(game_clock=f.game_clock + 500), "outside the period"),
        ({}, "frames", lambda f: f.assign(unix_ms=f.unix_ms / 1000), "in milliseconds"),
        ({}, "frames", lambda f: f.assign(period=5 - f.period), "period goes back"),
        ({}, "frames", lambda f: f.assign(team_id=f.team_id + 50), "team_id on row 1 holds"),
        ({}, "frames", lambda f: f.assign(player_id=f.index % 11 % 5), "plays for both teams"),
        ({}, "frames", sixth_player, "more than five players"),
        ({}, "frames", lambda f: pd.concat([f, f[:1].assign(x=1.0)]), "in two places"),
        ({}, "frames", lambda f: f.drop(columns="is_ball"), "no column is_ball"),
        ({}, "shots", lambda s: s.assign(logged_clock=700), "shots.parquet: logged_clock on row 1"),
        ({}, "shots", lambda s: s.assign(points=s.points * s.made), "made or missed: 2 or 3"),
        ({}, "shots", lambda s: s.assign(shooter_id="1.61E+09"), "an id with all its digits"),
        ({}, "shots", lambda s: s.assign(rival_p_make=45), "a chance from 0 to 1"),
        ({}, "shots", lambda s: s.assign(made=True), "all its .* shots have the same outcome"),
        ({}, "shots", lambda s: s[1:], "events.parquet: event_id on row"),
        ({}, "events", lambda e: e[::-1], "in order of play"),
        ({}, "events", first_of("shot", player_id=1), "what the shots table has"),
        ({}, "events", first_of("rebound", kind="board"), "'board'. Put one of shot,"),
        ({}, "events", first_of("free_throw", detail="shooting"), "a free_throw's own detail"),
        ({}, "shots", lambda s: s.assign(release_unix_ms="1.44599E+12"), "all its digits"),
        ({}, "roster", lambda r: r.assign(position="Wing"), "'Wing'. Put G, F, C"),
    ],
)
def test_what_cannot_be_true_is_refused_with_its_fix(open_game, stated, table, change, message):
    open_game.state(**stated)
    if table:
        open_game.change(table, change)
    [[files]] = open_game.catalog().games.values()
    with pytest.raises(NbaShotsError, match=message):
        files.read_log() if table in ("shots", "events") else check_tracking(files.read_tracking())


def test_tables_wait_for_their_game_toml_and_keep_its_id_while_it_is_broken(open_game):
    toml = open_game.folder / "game.toml"
    text = toml.read_text()
    toml.unlink()
    with pytest.raises(NbaShotsError, match=r"no game\.toml file beside it"):
        open_game.read()
    toml.write_text(text)
    assert (open_game.read()[1].events is not None, open_game.catalog().unused) == (True, {})
    toml.write_text("?")
    assert list(open_game.catalog().games) == [GAME]


def test_a_table_saved_twice_is_refused(open_game):
    open_game.table("shots").to_csv(open_game.folder / "shots.csv")
    with pytest.raises(NbaShotsError, match="are the game's shots file"):
        open_game.read()


def test_damaged_parquet_never_crashes_the_reader(open_game):
    path, rng = open_game.folder / "shots.parquet", np.random.default_rng(0)
    sound, [[files]] = path.read_bytes(), open_game.catalog().games.values()
    for cut in rng.integers(len(sound), size=5):
        path.write_bytes(sound[:cut])
        with pytest.raises(NbaShotsError, match=r"shots\.parquet"):
            files.read_log()
