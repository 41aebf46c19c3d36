"""Files that overlap, disagree or leave things out give the true attempts, or a refusal by name."""

import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.folder import data_files, examine
from nba_shots_dag.sources.game_log import NO_PLAY_BY_PLAY
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.nba.labels import labels_by_game
from nba_shots_dag_tests.sources.tiny_labels import (
    ATTEMPTS,
    GAME,
    TEAMS,
    changed,
    chart,
    facts,
    play_by_play,
    save,
)

LOG, CHART, TRUE = play_by_play(), chart(), facts(ATTEMPTS)
MAKE, MISS = 9, 10  # Rows of both, from 7:10 and 6:40 of the first period.
MAKES = CHART[CHART.SHOT_MADE_FLAG == 1]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(*tables):
        data = tmp_path_factory.mktemp("labels")
        for number, table in enumerate(tables):
            save(data / f"{number}.csv", table)
        files = [found for path in data_files(data) for found in examine(data, path)]
        return labels_by_game(data, files)[GAME].read_log()

    return read


def by_player(table):
    return [rows for _, rows in table.groupby("PLAYER_ID")]


def with_row(table, row, **cells):
    return pd.concat([table, changed(table, row, **cells).loc[[row]]])


def test_sound_files_raise_no_doubt(read):
    log = read(LOG, CHART)
    assert (facts(log.attempts), log.doubts, len(log.events)) == (TRUE, [], 84)
    assert log.attempts.chart_x_ft.tolist() == ATTEMPTS.event_id.tolist()


def test_a_chart_may_come_as_one_file_a_player(read):
    log = read(*by_player(CHART))
    assert (facts(log.attempts), log.doubts, log.events) == (TRUE, [NO_PLAY_BY_PLAY], None)


@pytest.mark.parametrize(
    ("charts", "outcome"),
    [
        (by_player(MAKES), "made"),
        ([MAKES[:3]], "made"),
        ([CHART[CHART.SHOT_MADE_FLAG == 0]], "missed"),
        ([CHART[CHART.PLAYER_ID == 11], *by_player(MAKES[MAKES.PLAYER_ID != 11])], "made"),
    ],
)
def test_charts_of_one_outcome_are_refused_however_they_are_split(read, charts, outcome):
    with pytest.raises(InputError, match=f"csv: this shot chart lists {outcome} shots only"):
        read(*charts)


def test_makes_alone_do_no_harm_beside_the_whole_chart(read):
    assert facts(read(MAKES, CHART).attempts) == TRUE


def test_makes_alone_never_complete_a_play_by_play(read):
    log = read(LOG[LOG.PERIOD < 3], MAKES)
    assert facts(log.attempts) == TRUE[:40]
    assert "left out 18 attempts (from event 43 on) that only the shot chart lists" in log.doubts


def test_a_play_by_play_of_makes_alone_is_refused(read):
    with pytest.raises(InputError, match="all 36 attempts of the game in it have the same outcome"):
        read(LOG[LOG.EVENTMSGTYPE != 2])


def test_a_chart_of_some_players_or_periods_says_so(read):
    assert read(CHART[(CHART.PLAYER_ID != 11) & (CHART.PERIOD < 4)]).doubts[1:] == [
        "the shot chart lists only some players' attempts",
        "the shot chart lists no attempt in period 4",
    ]


def test_a_shot_that_a_copy_renumbered_counts_once_under_the_charts_number(read):
    log = read(changed(LOG, MISS, EVENTNUM=500), LOG, CHART)
    assert facts(log.attempts) == TRUE
    assert log.doubts == ["0.csv is another copy of the play-by-play, and 1.csv was used"]
    assert len(read(CHART, changed(CHART, MISS, GAME_EVENT_ID=500)).attempts) == 80


@pytest.mark.parametrize(
    "files",
    [
        [LOG[:30], LOG],
        [LOG[LOG.PERIOD > 2], LOG[LOG.PERIOD <= 2]],
        [pd.concat([LOG, LOG])],
        [LOG[:30], CHART],
        [LOG.drop(MISS), CHART],
        [LOG.drop(MAKE), CHART],
    ],
)
def test_parts_and_repeats_add_up_to_the_game(read, files):
    assert facts(read(*files).attempts) == TRUE


@pytest.mark.parametrize(
    "files",
    [
        [LOG, LOG.drop(MISS)],
        [LOG, changed(LOG, MISS, EVENTMSGTYPE=1)],
        [LOG, changed(LOG, MISS, EVENTNUM=500, PCTIMESTRING="6:41")],
        [CHART, changed(CHART, MISS, GAME_EVENT_ID=500, SECONDS_REMAINING=41)],
        [CHART, changed(CHART, MISS, GAME_EVENT_ID=500, PLAYER_ID=12)],
    ],
)
def test_copies_that_disagree_are_refused_by_both_names(read, files):
    with pytest.raises(
        InputError, match=r"[01]\.csv: it disagrees with [01]\.csv .* 6:4. of period 1"
    ):
        read(*files)


@pytest.mark.parametrize("cells", [{"SECONDS_REMAINING": 42}, {"PLAYER_ID": 12}])
def test_a_correction_that_only_one_source_has_counts_once(read, cells):
    assert facts(read(LOG, changed(CHART, MISS, GAME_EVENT_ID=500, **cells)).attempts) == TRUE


@pytest.mark.parametrize("logs", [[], [LOG]])
@pytest.mark.parametrize(
    "cells",
    [
        {"TEAM_ID": 7, "PLAYER_ID": 77},
        {"TEAM_ID": TEAMS[1]},
        {"PERIOD": 9, "MINUTES_REMAINING": 1},
        {"PERIOD": 5},
    ],
)
def test_an_attempt_that_cannot_belong_is_left_out_and_named(read, logs, cells):
    stray = with_row(CHART, MISS, GAME_EVENT_ID=500, SECONDS_REMAINING=55, **cells)
    log = read(*logs, stray)
    assert facts(log.attempts) == TRUE
    assert "left out an attempt (event 500)" in log.doubts[-1]


@pytest.mark.parametrize(
    "cells", [{"SHOT_MADE_FLAG": 1}, {"PLAYER_ID": 19}, {"PERIOD": 5, "MINUTES_REMAINING": 1}]
)
def test_a_whole_play_by_play_takes_no_make_stranger_or_overtime_from_the_chart(read, cells):
    stray = with_row(CHART, MISS, GAME_EVENT_ID=500, SECONDS_REMAINING=55, **cells)
    assert facts(read(LOG, stray).attempts) == TRUE


def test_a_third_teams_shot_leaves_the_events_too(read):
    log = read(with_row(LOG, MISS, EVENTNUM=500, PLAYER1_ID=77, PLAYER1_TEAM_ID=7))
    assert facts(log.attempts) == TRUE
    assert 500 not in set(log.events.event_id)


def test_two_games_under_one_id_are_refused(read):
    other = CHART[:60].assign(TEAM_ID=CHART.TEAM_ID + 100, PLAYER_ID=CHART.PLAYER_ID + 100)
    with pytest.raises(InputError, match="60 of the game's 140 attempts in it are by a third team"):
        read(CHART, other.assign(GAME_EVENT_ID=other.GAME_EVENT_ID + 500))


def test_another_games_chart_is_left_out(read):
    log = read(LOG, CHART.assign(GAME_EVENT_ID=CHART.GAME_EVENT_ID + 500, SECONDS_REMAINING=25))
    assert facts(log.attempts) == TRUE
    assert log.doubts == ["1.csv lists other attempts than the play-by-play, and was left out"]


def test_points_are_checked_against_the_final_score(read):
    home, away = (ATTEMPTS.points * ATTEMPTS.made).groupby(ATTEMPTS.team_id).sum()
    assert read(LOG.drop(MAKE)).doubts == [
        f"the points add up to {home}-{away - 3}, but the final score is {home}-{away}"
    ]


@settings(max_examples=6)
@given(random=st.randoms(use_true_random=True), files=st.integers(1, 3))
def test_any_overlapping_split_of_a_chart_by_player_gives_the_game(read, random, files):
    shuffled = CHART.sample(frac=1, random_state=random.randrange(100))
    players = [set(random.sample(sorted(set(CHART.PLAYER_ID)), 4)) for _ in range(files)]
    players.append(set(CHART.PLAYER_ID) - players[0])
    assert facts(read(*(shuffled[shuffled.PLAYER_ID.isin(p)] for p in players)).attempts) == TRUE


@pytest.mark.real
def test_real_games_are_read_from_a_zip_and_a_seasons_gzipped_chart(real_data, tmp_path):
    with zipfile.ZipFile(real_data / "play-by-play.zip") as season:
        names = season.namelist()[:20]
        with zipfile.ZipFile(tmp_path / "some.zip", "w") as some:
            for name in names:
                some.writestr(name, season.read(name))
    (tmp_path / "chart.csv.gz").symlink_to(real_data / "season-charts" / "2015-16.csv.gz")
    labels = LabelSource(tmp_path)
    logs = [labels.read(name[7:17]) for name in names]
    assert [log.doubts for log in logs] == [[]] * 20
    assert pd.concat(log.attempts for log in logs).chart_x_ft.notna().mean() > 0.99
