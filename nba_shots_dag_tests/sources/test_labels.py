import json
import shutil
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.game_log import ATTEMPT_COLUMNS
from nba_shots_dag.sources.labels import LabelSource

GAME, OVERTIME_GAME = "0091500001", "0091500002"
EVENTS, CHART = f"events/{GAME}.csv", "shots/shots.csv"
IN_BOTH = ["event_id", "period", "logged_clock", "shooter_id", "team_id", "made", "points"]


@pytest.fixture
def folder(small_league, tmp_path):
    for part in ("events", "shots"):
        shutil.copytree(small_league.folder / part, tmp_path / part)
    return tmp_path


@pytest.fixture(scope="module")
def clean(small_league):
    return LabelSource(small_league.folder).attempts(GAME)


def load(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def rewrite(path, change, to=None):
    change(load(path)).to_csv(to or path, index=False)


def as_response(table):
    rows = table.to_numpy().tolist()
    return json.dumps({"resultSets": [{"headers": list(table), "rowSet": rows}]})


def as_v3(events):
    """v3 gives a block a row of its own, and does not name the player who was fouled."""
    kinds = {"1": "Made Shot", "2": "Missed Shot", "3": "Free Throw", "4": "Rebound", "6": "Foul"}
    actions = []
    for event in events.query("EVENTMSGTYPE in @kinds and PLAYER1_TEAM_ID != ''").itertuples():
        texts = [text for text in (event.HOMEDESCRIPTION, event.VISITORDESCRIPTION) if text]
        for text in texts:
            actions.append(
                {
                    "actionNumber": int(event.EVENTNUM),
                    "clock": "PT{:0>2}M{}.00S".format(*event.PCTIMESTRING.split(":")),
                    "period": int(event.PERIOD),
                    "teamId": int(float(event.PLAYER1_TEAM_ID)),
                    "personId": int(event.PLAYER1_ID),
                    "playerName": event.PLAYER1_NAME,
                    "description": text,
                    "actionType": "" if "BLK" in text else kinds[event.EVENTMSGTYPE],
                    "subType": "Shooting" if "S.FOUL" in text else "",
                }
            )
    return json.dumps({"game": {"gameId": GAME, "actions": actions}})


def test_attempts_are_the_simulated_ones_in_order_of_play(small_league):
    labels, truth = LabelSource(small_league.folder), small_league.truth
    attempts = pd.concat(map(labels.attempts, small_league.files), ignore_index=True)
    assert list(attempts) == list(ATTEMPT_COLUMNS)
    for column in ["game_id", *IN_BOTH, "action_type", "assisted", "blocked"]:
        assert attempts[column].tolist() == truth[column].tolist()
    assert not attempts.groupby("game_id")["event_id"].is_monotonic_increasing.all()
    assert labels.attempts(OVERTIME_GAME)["period"].max() == 5
    assert np.abs(attempts["chart_x_ft"] - truth["x_ft"]).mean() < 2
    assert np.abs(attempts["chart_y_ft"] - truth["y_ft"]).mean() < 2


def test_shooting_fouls_name_both_players_of_an_and_one(small_league):
    labels = LabelSource(small_league.folder)
    fouls = pd.concat(map(labels.shooting_fouls, small_league.files))
    and_ones = small_league.truth.query("fouled")
    paired = and_ones.merge(fouls, on=["game_id", "period", "logged_clock"])
    assert 0 < len(and_ones) == len(paired) < len(fouls)
    drawn = paired[["drawn_by_id", "drawn_by_team_id", "fouler_id", "fouler_team_id"]]
    shot = paired[["shooter_id", "team_id", "defender_id", "opponent_id"]]
    assert drawn.to_numpy().tolist() == shot.to_numpy().tolist()


def test_the_play_by_play_is_enough(folder, clean):
    shutil.rmtree(folder / "shots")
    expected = clean.assign(chart_x_ft=np.nan, chart_y_ft=np.nan)
    pd.testing.assert_frame_equal(LabelSource(folder).attempts(GAME), expected)


@pytest.mark.parametrize("suffix", [".csv", ".json"])
def test_the_shot_chart_is_enough(folder, clean, suffix):
    shutil.rmtree(folder / "events")
    if suffix == ".json":
        (folder / "shots/chart.json").write_text(as_response(load(folder / CHART)))
        (folder / CHART).unlink()
    labels, unknown = LabelSource(folder), ["description", "assisted", "blocked"]
    attempts = labels.attempts(GAME)
    pd.testing.assert_frame_equal(attempts.drop(columns=unknown), clean.drop(columns=unknown))
    assert attempts[unknown].isna().all(axis=None)
    assert labels.shooting_fouls(GAME) is None


@pytest.mark.parametrize("layout", [as_response, as_v3])
def test_v2_and_v3_responses_give_what_the_csv_gives(folder, clean, layout):
    fouls = LabelSource(folder).shooting_fouls(GAME)
    (folder / f"events/{GAME}.json").write_text(layout(load(folder / EVENTS)))
    (folder / EVENTS).unlink()
    labels = LabelSource(folder)
    attempts = labels.attempts(GAME).assign(description=clean["description"])
    assert clean["blocked"].any()
    assert not fouls.empty
    pd.testing.assert_frame_equal(attempts, clean)
    pd.testing.assert_frame_equal(labels.shooting_fouls(GAME), fouls)


def test_each_source_fills_the_gaps_of_the_other(folder, clean):
    first, last = clean["event_id"].iloc[[0, -1]].astype(str)
    rewrite(folder / EVENTS, lambda events: events[events["EVENTNUM"] != first])
    rewrite(folder / CHART, lambda chart: chart[chart["GAME_EVENT_ID"] != last])
    attempts = LabelSource(folder).attempts(GAME)
    pd.testing.assert_frame_equal(attempts[IN_BOTH], clean[IN_BOTH])
    assert np.flatnonzero(attempts["assisted"].isna()).tolist() == [0]
    assert np.flatnonzero(attempts["chart_x_ft"].isna()).tolist() == [len(clean) - 1]


def test_the_play_by_play_decides_and_a_renumbered_attempt_counts_once(folder, clean):
    def contradict(chart):
        chart.loc[0, "GAME_EVENT_ID"] = "9999"
        return chart.assign(SHOT_TYPE="3PT Field Goal", SHOT_MADE_FLAG="0")

    rewrite(folder / CHART, contradict)
    pd.testing.assert_frame_equal(LabelSource(folder).attempts(GAME)[IN_BOTH], clean[IN_BOTH])


def test_lost_zeros_reversed_rows_and_copies_change_nothing(folder, clean):
    def mangle(events):
        return events.assign(GAME_ID=f"{int(GAME)}.0", PLAYER1_ID=events["PLAYER1_ID"] + ".0")[::-1]

    rewrite(folder / EVENTS, mangle, to=folder / f"events/pbp {int(GAME)} (1).CSV")
    rewrite(folder / CHART, lambda chart: chart[::-1], to=folder / "shots/copy.csv")
    pd.testing.assert_frame_equal(LabelSource(folder).attempts(GAME), clean)
    (folder / EVENTS).unlink()
    pd.testing.assert_frame_equal(LabelSource(folder).attempts(GAME), clean)


def test_the_mirrors_retimed_chart_never_supplies_a_spot(folder, clean):
    before = LabelSource(folder).fingerprint(GAME)

    def retime(chart):
        return chart.assign(SHOT_TIME="700.2", QUARTER="1.0", LOC_X="88.1", LOC_Y="24.3")

    rewrite(folder / CHART, retime, to=folder / "shots/a_shots_fixed.csv")
    pd.testing.assert_frame_equal(LabelSource(folder).attempts(GAME), clean)
    assert LabelSource(folder).fingerprint(GAME) == before
    (folder / CHART).unlink()
    shutil.rmtree(folder / "events")
    alone = LabelSource(folder).attempts(GAME)
    pd.testing.assert_frame_equal(alone[IN_BOTH], clean[IN_BOTH])
    assert alone["chart_x_ft"].isna().all()


def test_an_empty_play_by_play_leaves_the_labels_to_the_chart(folder, clean):
    rewrite(folder / EVENTS, lambda events: events[:0])
    labels = LabelSource(folder)
    pd.testing.assert_frame_equal(labels.attempts(GAME)[IN_BOTH], clean[IN_BOTH])
    assert labels.shooting_fouls(GAME) is None


def test_a_chart_of_makes_only_cannot_stand_alone(folder, clean):
    rewrite(folder / CHART, lambda chart: chart[chart["SHOT_MADE_FLAG"] == "1"])
    assert len(LabelSource(folder).attempts(GAME)) == len(clean)
    (folder / EVENTS).unlink()
    with pytest.raises(InputError, match=r"made shots only.*ContextMeasure=FGA"):
        LabelSource(folder).attempts(GAME)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (EVENTS, lambda t: t.assign(PLAYER1_TEAM_ID="9.0E+06"), "PLAYER1_TEAM_ID on line"),
        (EVENTS, lambda t: t.assign(HOMEDESCRIPTION="", VISITORDESCRIPTION=""), "description"),
        (CHART, lambda t: t.assign(PERIOD=["Q1", *t["PERIOD"][1:]]), "PERIOD on line 2 holds 'Q1'"),
        (CHART, lambda t: pd.concat([t[:1].assign(PLAYER_ID="5"), t]), "line 3 contradicts"),
    ],
)
def test_a_fault_is_named_and_costs_that_game_alone(folder, name, change, cause):
    rewrite(folder / name, change)
    labels = LabelSource(folder)
    with pytest.raises(InputError, match=cause) as refusal:
        labels.attempts(GAME)
    assert refusal.value.path == folder / name
    assert len(labels.attempts(OVERTIME_GAME)) > 40


def test_a_game_without_labels_says_what_to_add(folder):
    with pytest.raises(InputError, match=r"Add events/0021500001\.csv"):
        LabelSource(folder).attempts("0021500001")


@pytest.mark.parametrize("name", [EVENTS, CHART])
def test_a_changed_label_changes_the_fingerprint_of_its_game_alone(folder, name):
    def fingerprints():
        return list(map(LabelSource(folder).fingerprint, [GAME, OVERTIME_GAME]))

    before = fingerprints()
    rewrite(folder / name, lambda table: table.assign(PERIOD=["2", *table["PERIOD"][1:]]))
    after = fingerprints()
    assert (after[0] != before[0], after[1] != before[1]) == (True, False)


def test_a_broken_play_by_play_is_listed_and_its_game_says_what_it_lacks(folder, clean, caplog):
    (folder / EVENTS).write_text("<html>Not found</html>")
    labels = LabelSource(folder)
    assert list(labels.unused) == [EVENTS]
    pd.testing.assert_frame_equal(labels.attempts(GAME)[IN_BOTH], clean[IN_BOTH])
    assert f"Game {GAME}: there is no play-by-play" in caplog.text


@pytest.fixture(scope="module")
def sound_files(small_league):
    events, chart = (load(small_league.folder / name)[:12] for name in (EVENTS, CHART))
    return [
        (EVENTS, events.to_csv(index=False)),
        (f"events/{GAME}.json", as_response(events)),
        (f"events/{GAME}.json", as_v3(events)),
        (CHART, chart.to_csv(index=False)),
        ("shots/shots.json", as_response(chart)),
    ]


DAMAGE = st.binary(max_size=3) | st.sampled_from(
    [b'"', b",", b"\n", b"-", b".", b"e999", b"9" * 20, b"null", b"[", b"\\ud800", b"\x00", b"NaN"]
)


@settings(max_examples=200)
@given(
    file=st.integers(0, 4),
    edits=st.lists(st.tuples(st.randoms(), st.integers(0, 6), DAMAGE), min_size=1, max_size=3),
)
def test_a_damaged_file_gives_sound_labels_or_a_refusal(tmp_path_factory, sound_files, file, edits):
    name, text = sound_files[file]
    content = bytearray(text.encode())
    for random, length, damage in edits:
        start = random.randrange(len(content))
        content[start : start + length] = damage
    path = tmp_path_factory.mktemp("damaged") / name
    path.parent.mkdir()
    path.write_bytes(content)

    labels = LabelSource(path.parents[1])
    assert len(labels.fingerprint(GAME)) == 64
    with suppress(InputError):
        attempts = labels.attempts(GAME)
        labels.shooting_fouls(GAME)
        assert attempts["event_id"].is_unique
        assert attempts["points"].isin([2, 3]).all()
        assert attempts["logged_clock"].between(0, 720).all()


@pytest.mark.real
def test_the_real_sources_agree_but_for_twenty_uncharted_threes(real_data):
    labels = LabelSource(real_data / "league")
    games = [path.stem for path in (real_data / "league" / "events").iterdir()]
    attempts = pd.concat(map(labels.attempts, games))
    assert len(attempts) == 13_920
    assert attempts.loc[attempts["chart_x_ft"].isna(), "points"].tolist() == [3] * 20
    threes = attempts[attempts["points"] == 3].dropna(subset="chart_x_ft")
    assert np.hypot(threes["chart_x_ft"], threes["chart_y_ft"]).min() >= 22


@pytest.mark.real
@pytest.mark.parametrize(
    ("sample", "game_id", "counts"),
    [
        ("playbyplayv2", "0021600270", [193, 90, 53, 7]),
        ("playbyplayv3", "0022200552", [187, 95, 49, 5]),
    ],
)
def test_real_responses_are_read(real_data, tmp_path, sample, game_id, counts):
    (tmp_path / "events").mkdir()
    source = real_data / "samples" / "stats-responses" / f"{sample}.json"
    shutil.copyfile(source, tmp_path / "events" / f"{game_id}.json")
    labels = LabelSource(tmp_path)
    attempts = labels.attempts(game_id)
    assert [len(attempts), *attempts[["made", "assisted", "blocked"]].sum()] == counts
    fouls = labels.shooting_fouls(game_id)
    assert (fouls["fouler_team_id"] != fouls["drawn_by_team_id"]).all(skipna=False)
