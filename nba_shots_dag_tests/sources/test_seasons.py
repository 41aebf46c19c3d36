import json
import shutil
from itertools import combinations

import pandas as pd
import pytest

from nba_shots_dag.errors import InputError
from nba_shots_dag.shooters.rating import left_out, predictors
from nba_shots_dag.simulation.season import simulate_season
from nba_shots_dag.sources.nba.season_columns import DEFENDER_RANGES
from nba_shots_dag.sources.nba.seasons import list_seasons, read_season, season_folder
from nba_shots_dag_tests.seasons import SEASON, edit_table, qualifiers, statistics, table_path


@pytest.fixture
def data(tmp_path):
    simulate_season(tmp_path)
    return tmp_path


def refusal(data):
    with pytest.raises(InputError) as caught:
        read_season(data, SEASON)
    return str(caught.value)


def first_cell(column, value):
    return lambda table: table.assign(
        **{column: table[column].astype(object).mask(table.index == 0, value)}
    )


def test_endpoint_json_gives_the_same_season(data):
    expected = statistics(data)
    for path in season_folder(data, SEASON).glob("*.csv"):
        table = json.loads(pd.read_csv(path).to_json(orient="split"))
        response = {"resultSets": [{"headers": table["columns"], "rowSet": table["data"]}]}
        path.with_suffix(".json").write_text(json.dumps(response))
        path.unlink()
    pd.testing.assert_frame_equal(statistics(data), expected)


def test_tables_as_people_save_them_give_the_same_season(data):
    expected = statistics(data)
    for seed, path in enumerate(sorted(season_folder(data, SEASON).glob("*.csv"))):
        table = pd.read_csv(path).sample(frac=1, random_state=seed).rename(columns=str.lower)
        path.unlink()
        text = "NBA player stats\n" + table.to_csv(sep=";", index=False) + ";;;\n"
        path.with_name(path.name.upper()).write_text(text, encoding="utf-8-sig")
    pd.testing.assert_frame_equal(statistics(data), expected)


def test_a_row_given_twice_counts_once(data):
    expected = statistics(data)
    edit_table(data, "shots_defender_6-plus", lambda table: pd.concat([table, table.head(3)]))
    pd.testing.assert_frame_equal(statistics(data), expected)


def test_a_player_with_two_different_rows_is_refused_by_name(data):
    name = pd.read_csv(table_path(data, "drives")).PLAYER_NAME[0]
    edit_table(data, "drives", lambda table: pd.concat([table, table.head(1).assign(DRIVES=1)]))
    assert all(part in refusal(data) for part in ("drives.csv", name, "lines 2 and 422"))


def test_every_missing_table_is_named(data):
    table_path(data, "passing").unlink()
    table_path(data, "drives").unlink()
    assert "no table drives, passing" in refusal(data)


def test_a_table_in_two_formats_is_refused(data):
    table_path(data, "base").with_suffix(".json").write_text("{}")
    assert "base.csv holds the same table" in refusal(data)


def per_game(*columns):
    return lambda table: table.assign(**{c: (table[c] / table.GP).round(1) for c in columns})


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("defense", lambda table: table.drop(columns="STL"), "no column STL"),
        ("defense", per_game("BLK"), "BLK holds per-game figures"),
        ("speed_distance", per_game("DIST_MILES"), "DIST_MILES holds per-game figures"),
        ("possessions", per_game("TOUCHES"), "TOUCHES holds per-game figures"),
        ("shots_defender_0-2", per_game("FG3M", "FG3A"), "holds per-game figures"),
        ("shots_defender_4-6", per_game("FG3M", "FG3A"), "FG3M holds per-game figures"),
        ("shots_defender_4-6", lambda table: table.head(250), "frequent 3-point shooters"),
        ("shots_defender_0-2", lambda table: table.head(0), "lists no player"),
        ("shots_defender_2-4", lambda table: table.assign(FG3M=0), "made 0% of their"),
        ("shots_defender_2-4", first_cell("FG3M", None), "FG3M on line 2 is empty"),
        ("shots_defender_2-4", first_cell("FG3M", 900), "no more than FG3A"),
        ("shots_defender_6-plus", first_cell("FG3M", 0.4), "0.4 made threes"),
        ("possessions", first_cell("TOUCHES", "2.401"), "thousands separator"),
        ("passing", lambda table: table.head(50), "regular players"),
        ("passing", lambda table: table.assign(AST=None), "gives no AST"),
        ("passing", lambda table: table.assign(GP=table.GP // 4), "another season"),
        ("drives", first_cell("DRIVES", -3), "DRIVES on line 2 holds '-3'"),
        ("drives", lambda table: pd.concat([table] * 12), "the limit is 5,000"),
        ("advanced", first_cell("USG_PCT", 22.5), "from 0 to 1"),
        ("base", first_cell("GP", None), "GP on line 2 is empty"),
        ("base", first_cell("TEAM_ABBREVIATION", None), "abbreviation"),
        ("player_index", first_cell("POSITION", "Coach"), "holds 'Coach'"),
    ],
)
def test_a_table_that_would_mislead_is_refused_with_its_cause(data, name, change, cause):
    edit_table(data, name, change)
    assert f"{name}.csv" in refusal(data)
    assert cause in refusal(data)


def test_one_defender_table_saved_under_two_names_is_refused(data):
    shutil.copy(table_path(data, "shots_defender_4-6"), table_path(data, "shots_defender_6-plus"))
    assert "same attempts as shots_defender_4-6.csv" in refusal(data)


@pytest.mark.parametrize("spans", list(combinations(DEFENDER_RANGES, 2)))
def test_swapped_defender_tables_are_refused_by_both_names(data, spans):
    first, second = (table_path(data, f"shots_defender_{span}") for span in spans)
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1])
    second.write_bytes(contents[0])
    assert f"{first.name}: it has more threes than {second.name}" in refusal(data)


def swap_speeds(table):
    return table.assign(AVG_SPEED_OFF=table.AVG_SPEED_DEF, AVG_SPEED_DEF=table.AVG_SPEED_OFF)


@pytest.mark.parametrize(
    ("name", "change", "reason", "metrics"),
    [
        (
            "defense",
            lambda t: t.assign(DREB=t.DREB // 4),
            "DREB averages 0.7",
            ["defensive_rebounds"],
        ),
        ("rebounding", lambda t: t.assign(REB=t.GP), "REB averages 1 a game", ["rebound_distance"]),
        ("drives", lambda t: t.assign(DRIVES=0), "DRIVES is 0 for", ["drives"]),
        ("drives", lambda t: t.assign(DRIVES=t.DRIVES * (t.index % 3 > 0)), "is 0 for", ["drives"]),
        ("advanced", lambda t: t.assign(PACE=100), "PACE is 100 for", ["pace"]),
        ("speed_distance", swap_speeds, "is usual", ["offensive_speed", "defensive_speed"]),
        (
            "passing",
            lambda t: t.assign(AST=t.AST * 2),
            "AST averages 4.",
            ["assist_efficiency", "assist_points_per_assist"],
        ),
    ],
)
def test_a_figure_that_no_league_has_is_left_out_by_name(data, name, change, reason, metrics):
    sound = qualifiers(data)
    edit_table(data, name, change)
    note = read_season(data, SEASON).left_out[0]
    assert f"of {name}.csv is left out" in note
    assert reason in note
    players = qualifiers(data)
    assert left_out(players) == metrics
    pd.testing.assert_frame_equal(predictors(players), predictors(sound).drop(columns=metrics))
    assert players.imputed.isna().all()


@pytest.mark.real
def test_of_eleven_real_seasons_only_the_rebounds_of_one_are_left_out(real_data):
    folders = (real_data / "league", real_data / "more-seasons")
    lacking = {s: left_out(statistics(data, s)) for data in folders for s in list_seasons(data)}
    assert lacking.pop("2023-24") == ["defensive_rebounds", "rebound_distance"]
    assert list(lacking.values()) == [[]] * 10


def test_ages_are_optional_but_must_be_ages(data):
    edit_table(data, "base", lambda table: table.assign(AGE=None))
    assert statistics(data).age.isna().all()
    edit_table(data, "base", first_cell("AGE", 1988))
    assert all(part in refusal(data) for part in ("base.csv", "AGE", "15 to 60"))


def test_positions_may_be_words(data):
    edit_table(data, "player_index", first_cell("POSITION", "forward / Center"))
    assert statistics(data).position[0] == "F-C"


def test_a_misnamed_season_is_passed_over(data):
    shutil.copytree(season_folder(data, SEASON), season_folder(data, "2016-2017"))
    season_folder(data, "2017-18").mkdir()
    assert list_seasons(data) == [SEASON]


@pytest.mark.real
def test_untouched_responses_give_what_the_csv_files_do(real_data, tmp_path):
    season, source = "2019-20", real_data / "more-seasons"
    folder = season_folder(tmp_path, season)
    folder.mkdir(parents=True)
    responses = {"drives": "Drives", "passing": "Passing", "possessions": "Possessions"}
    responses |= {f"{area.lower()}_touch": f"{area}Touch" for area in ("Elbow", "Post", "Paint")}
    for path in season_folder(source, season).iterdir():
        if measure := responses.get(path.stem):
            response = real_data / f"samples/stats-responses/leaguedashptstats-{measure}.json"
            shutil.copyfile(response, folder / f"{path.stem}.json")
        else:
            shutil.copyfile(path, folder / path.name)
    pd.testing.assert_frame_equal(statistics(tmp_path, season), statistics(source, season))
