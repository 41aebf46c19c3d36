"""No real frame of SkillCorner's could be had, so these games are ours, in its layout."""

import gzip
import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.errors import InputError
from nba_shots_dag.possessions.reconcile import reconcile
from nba_shots_dag.shots import doubts
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.simulation.broadcast import Noise, as_broadcast
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu.reader import read_game
from nba_shots_dag.storage.catalog import read_catalog
from nba_shots_dag.storage.games import game_store
from nba_shots_dag.warehouse.tables.actions import ACTIONS
from nba_shots_dag.warehouse.tables.possessions import POSSESSIONS
from nba_shots_dag.warehouse.tables.shots import FOULED_MISSES, SHOTS
from nba_shots_dag.warehouse.tables.touches import TOUCHES
from nba_shots_dag_tests.cli.stand_in_services import lfs_pointer
from nba_shots_dag_tests.homes import Site
from nba_shots_dag_tests.sources.skillcorner_games import ACB, GAME_ID, Original, Written, fiba_game


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return fiba_game(tmp_path_factory.mktemp("fiba"))


@pytest.fixture(scope="module")
def brief_game(original, tmp_path_factory):
    """Only the releases' frames, to be quick."""
    releases = np.isin(original.tracking.unix_ms, original.shots["release_unix_ms"].dropna())
    written = original.write(tmp_path_factory.mktemp("brief"))
    kept = {
        shot["startFrame"]
        for shot in json.loads(written.files.paths["events"].read_text())["shots"]
    }

    def thin(frames):
        frames[:] = [frame for frame in frames if frame["frameIdx"] in kept]
        assert len(frames) >= releases.sum()

    written.edit("tracking_data", thin)
    return written


@pytest.fixture
def game(brief_game, tmp_path):
    return Written(shutil.copytree(brief_game.folder, tmp_path / "data" / "matches" / GAME_ID))


def stored(site, stage, table, game_id=GAME_ID):
    return table.read(game_store(site.home, game_id, stage).current().folder)


def assert_same(ours, theirs, columns):
    pair = (rows[columns].reset_index(drop=True).astype(object) for rows in (ours, theirs))
    pd.testing.assert_frame_equal(
        *(rows.where(rows.notna(), np.nan) for rows in pair), atol=0.021, rtol=0, check_dtype=False
    )


def test_a_clone_gives_the_same_tables_on_a_fiba_court(original, tmp_path, without_pages):
    site = Site(tmp_path).configure()
    original.write(site.data)
    for name in ("README.md", "LICENSE", "docs/PRIMER.md", ".git/HEAD", "data/matches.json",
                 "data/aggregates/acb_shotsaggregates_20252026.csv"):  # fmt: skip
        (site.data / name).parent.mkdir(exist_ok=True)
        (site.data / name).write_text('[{"id": 114000}]')
    site.refresh("shots")

    assert read_catalog(site.home, site.data).unused == {}
    assert site.query("SELECT competition, doubts FROM games") == [(ACB.name, [])]
    scene = ["made", "points", "fouled", "x_ft", "y_ft", "closest_defender_ft", "defender_id"]
    shots = stored(site, "corrected_shots", SHOTS)
    assert_same(shots, original.shots, [*scene, "shooter_id", "release_clock", "rival_p_make"])
    assert (
        np.nanmax(
            np.hypot(shots["x_ft"] - shots["chart_x_ft"], shots["y_ft"] - shots["chart_y_ft"])
        )
        < 0.02
    )
    assert shots["entry_angle_deg"].isna().all()
    assert len(original.fouled_misses)
    misses = stored(site, "corrected_shots", FOULED_MISSES)
    assert_same(misses, original.fouled_misses, ["shooter_id", "x_ft", "free_throws_made"])
    facts = ["team_id", "end_clock", "points", "ended_by", "margin"]
    assert_same(stored(site, "possessions", POSSESSIONS), original.possessions, facts)
    facts = ["possession_id", "player_id", "start_clock", "dribbles", "x_ft", "y_ft"]
    touches = stored(site, "touches", TOUCHES)
    assert_same(touches, original.touches, facts)
    goes_on = touches["possession_id"].diff().isin([0])
    assert_same(touches[goes_on], original.touches[goes_on], ["from_player_id"])
    facts = ["kind", "player_id", "partner_id", "defender_id", "coverage", "touch_id", "points"]
    assert_same(stored(site, "actions", ACTIONS), original.actions, facts)


@pytest.mark.real
def test_a_real_game_keeps_its_shots_under_the_stated_noise(real_data, tmp_path, without_pages):
    tracking = read_game(min((real_data / "league").glob("*.7z")))
    was = Original.of(tracking, LabelSource(real_data / "league").read(tracking.game_id))
    site = Site(tmp_path).configure()
    was.write(site.data, as_broadcast(tracking, Noise()), with_plays=False)
    site.refresh("shots")
    shots = stored(site, "corrected_shots", SHOTS, str(int(tracking.game_id)))
    assert doubts.is_sound(shots).sum() >= 0.95 * doubts.is_sound(was.shots).sum()
    assert site.query("SELECT count(*) FROM actions")[0][0] > 0.8 * len(was.actions)


@pytest.mark.real
def test_skillcorners_own_records_are_read(real_data, game):
    """The sample has a whole game_data and three shots, to which their possessions are added."""
    sample, folder = real_data / "samples" / "skillcorner", game.folder.with_name("114243")
    folder.mkdir()
    shutil.copy(sample / "114243_game_data.json", folder)
    ours = json.loads(game.files.paths["events"].read_text())
    events = {family: [] for family in ours}
    events |= json.loads((sample / "114243_dynamic_events.excerpt.json").read_text())
    for shot in events["shots"]:
        events["possessions"].append(ours["possessions"][0] | shot)
        events["possessions"][-1].update(id=shot["possessionId"], outcome="FGX")
    (folder / "114243_dynamic_events.json").write_text(json.dumps(events))

    attempts = Written(folder).files.read_log().attempts
    assert attempts["shooter_name"][1] == "Alfonso Plummer"
    assert attempts["blocked"].tolist() == [False, False, True]
    assert np.hypot(attempts["chart_x_ft"], attempts["chart_y_ft"]).tolist() == pytest.approx(
        [shot["distance"] for shot in events["shots"]], abs=0.02
    )


def test_the_noise_has_the_stated_sizes_and_the_flags_come_back(original, tmp_path):
    noisy = as_broadcast(original.tracking, Noise())
    error_ft = np.linalg.norm(noisy.positions - original.tracking.positions, axis=-1)
    unseen = noisy.extrapolated[:, :-1]
    found = unseen.mean(), np.nanmean(error_ft[~unseen]), np.nanmean(error_ft[unseen])
    assert found == pytest.approx((0.2, 0.9, 5), rel=0.1)

    files = original.write(tmp_path, noisy).files
    assert b'"ball":{}' in gzip.decompress(files.paths["tracking_data"].read_bytes())
    read = files.read_tracking()
    place = read.extrapolated[:, :-1].sum(axis=1).argmax()
    frame = np.nanargmin(np.linalg.norm(noisy.ball - read.ball[place], axis=1))
    assert set(read.extrapolated_ids(place)) == set(noisy.extrapolated_ids(frame)) != set()
    assert read.player_ids.any(axis=1).all()


@pytest.mark.parametrize(
    ("who", "doubt", "unknown"),
    [
        ("shooter_id", doubts.SHOOTER_EXTRAPOLATED, ["x_ft", "shot_distance_ft", "defender_id"]),
        ("defender_id", doubts.DEFENDER_EXTRAPOLATED, ["closest_defender_ft", "defender_id"]),
    ],
)
def test_an_extrapolated_player_gives_no_number(original, who, doubt, unknown):
    tracking, shot = original.tracking, original.shots[doubts.is_sound(original.shots)].iloc[3]
    flags = (tracking.player_ids == shot[who]) & (tracking.unix_ms == shot["release_unix_ms"])[
        :, None
    ]
    flagged = replace(tracking, extrapolated=np.c_[flags, np.zeros(len(tracking), bool)])
    attempts = original.shots[["period", "logged_clock", "shooter_id", "team_id", "points"]]
    shots = correct_shots(flagged, attempts)
    assert shots.at[shot.name, "doubts"] == [doubt]
    assert shots.loc[shot.name, unknown].isna().all()
    assert doubts.is_sound(shots).sum() == doubts.is_sound(original.shots).sum() - 1


def test_the_order_of_lists_and_players_does_not_count(game):
    log, tracking, shuffle = (
        game.files.read_log(),
        game.files.read_tracking(),
        random.Random(0).shuffle,
    )
    game.edit("events", lambda events: [shuffle(records) for records in events.values()])
    game.edit("tracking_data", lambda frames: [shuffle(frame["homePlayers"]) for frame in frames])
    pd.testing.assert_frame_equal(game.files.read_log().events, log.events)
    np.testing.assert_array_equal(game.files.read_tracking().positions, tracking.positions)


def test_possessions_are_skillcorners_even_where_events_are_missing(game, original):
    game.edit("events", lambda events: events.update(rebounds=[], turnovers=[]))
    log = game.files.read_log()
    rows = reconcile(log.events, ACB, original.tracking, log.given["possessions"]).rows
    stolen_or_not = original.possessions.replace({"ended_by": {"steal": "turnover"}})
    assert_same(rows, stolen_or_not, ["team_id", "end_clock", "points", "ended_by"])


def test_a_tip_that_skillcorner_gives_no_touch_gets_one(game):
    def untouch(events):
        shot = events["shots"][0]
        touch = [t for t in events["touches"] if t["startFrame"] <= shot["startFrame"]][-1]
        events["touches"].remove(touch)
        shot["touchId"] = None

    before = game.files.read_log().given["touches"]
    game.edit("events", untouch)
    after = game.files.read_log().given["touches"]
    assert_same(after, before, ["player_id", "from_player_id", "ended_by"])
    assert after["dribbles"].isna().sum() == 1


def test_a_change_of_line_up_is_a_substitution(game):
    roster = game.files.read_tracking().roster

    def substitute(events):
        chance = events["chances"][1]
        team = roster[roster["team_id"] == events["possessions"][1]["offTeamId"]]
        bench = set(team["player_id"]) - set(chance["offPlayerIds"])
        change.extend([chance["offPlayerIds"][0], min(bench)])
        chance["offPlayerIds"][0] = min(bench)

    change = []
    game.edit("events", substitute)
    rows = game.files.read_log().events.query("kind == 'substitution'")
    assert rows[["player_id", "other_player_id"]][:2].to_numpy().tolist() == [change, change[::-1]]


def test_a_lost_basket_is_a_doubt_and_an_unseen_shot_has_no_release(game):
    def damage(events):
        events["shots"].remove(next(shot for shot in events["shots"] if shot["outcome"]))
        events["shots"][-1]["location"] = None

    before = game.files.read_log()
    game.edit("events", damage)
    log = game.files.read_log()
    assert (before.doubts, len(log.releases)) == ([], len(before.releases) - 2)
    assert "but the final score is" in log.doubts[0]


def test_a_player_goes_by_his_canonical_id(game, original):
    alias = original.shots["shooter_id"].iloc[0]
    header = "player_id,player_name,canonical_player_id,canonical_player_name\n"
    (game.folder.parents[1] / "player_id_aliases.csv").write_text(f"{header}{alias},B,7,Ana Ruiz\n")
    tracking, log = game.files.read_tracking(), game.files.read_log()
    assert log.attempts.loc[0, ["shooter_id", "shooter_name"]].tolist() == [7, "Ana Ruiz"]
    for ids in (tracking.player_ids, log.given["touches"]["player_id"].to_numpy()):
        assert (7 in ids, alias in ids) == (True, False)


def every(family, change):
    return "events", lambda events: [change(record) for record in events[family]]


def first_frame(change):
    return "tracking_data", lambda frames: change(frames[0])


def move_players(move):
    def change(frames):
        for player in (p for frame in frames for p in frame["homePlayers"] + frame["awayPlayers"]):
            player["xyz"][:2] = move(*player["xyz"][:2])

    return "tracking_data", change


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (move_players(lambda x, y: (x, y) if x < 0 else (-x, -y)), "every attack goes left"),
        (move_players(lambda x, y: (x, -y)), "as if the court were mirrored"),
        (move_players(lambda x, y: (x * 0.3048, y * 0.3048)), "show only 0 of"),
        (every("possessions", lambda p: p.update(leftHoop=not p["leftHoop"])), "the other end"),
        (every("shots", lambda shot: shot.update(location=None)), "direction of play is unknown"),
        (every("shots", lambda shot: shot.update(shotQuality=101)), r"shots\[0\].shotQuality"),
        (every("shots", lambda shot: shot.update(shooterId=5)), "player 5, who is on neither"),
        (every("rebounds", lambda rebound: rebound.update(teamId=5)), "team 5, which does not"),
        (every("fouls", lambda foul: foul.update(possessionId="x")), "'x', which it does not list"),
        (every("possessions", lambda p: p.update(gameId=5)), "it holds game 5"),
        (
            first_frame(lambda frame: frame["homePlayers"][0].pop("isDetected")),
            "line 1 .*isDetected",
        ),
        (first_frame(lambda frame: frame["homePlayers"][0].update(playerId=5)), "tracks player 5"),
        (first_frame(lambda f: f.update(awayPlayers=f["awayPlayers"][:1] * 5)), "twice in a frame"),
        (("tracking_data", list.reverse), "out of order"),
        (("tracking_data", lambda frames: frames[0].clear()), "line 1 is not"),
        (("game_data", lambda data: data.update(competitionName="LNB")), r"LNB \(FIBA\)"),
        (("game_data", lambda data: data.update(competitionName="NBA")), "on the court of NBA"),
    ],
)
def test_a_wrong_assumption_is_a_refusal(game, damage, cause):
    game.edit(*damage)
    with pytest.raises(InputError, match=cause):
        game.files.read_log(), game.files.read_tracking()


def test_a_pointer_or_a_missing_file_says_what_to_do(game):
    game.files.paths["tracking_data"].write_bytes(lfs_pointer(b"frames"))
    with pytest.raises(InputError, match=r"LFS pointer.*git lfs pull.*--source skillcorner"):
        game.files.read_tracking()
    game.files.paths["events"].unlink()
    with pytest.raises(InputError, match=r"no events file.*three files in one folder"):
        game.files.read_tracking()
