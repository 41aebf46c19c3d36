import csv
import gzip
import io
import json
import pickle

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files import read_table as tables
from nba_shots_dag.sources.files.read_table import read_table

HEADER = ["PLAYER_ID", "PLAYER_NAME", "TOUCHES", "SHARE"]
ROWS = [["7", "Éta O'Random, Jr.", "1234", "0.5"], ["8", "Axis Simwell", "", "-1.25"]]
CLEAN = (
    'PLAYER_ID,PLAYER_NAME,TOUCHES,SHARE\n7,"Éta O\'Random, Jr.",1234,0.5\n8,Axis Simwell,,-1.25\n'
)
SEMICOLONS = (
    "PLAYER_ID;PLAYER_NAME;TOUCHES;SHARE\n7;Éta O'Random, Jr.;1234;0.5\n8;Axis Simwell;;-1.25\n"
)
DECIMAL_COMMAS = SEMICOLONS.replace("0.5", "0,5").replace("1.25", "1,25")
SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "title": "Touches, by player, 2015-16, regular season, totals\n\n" + CLEAN,
    "names as words": CLEAN.replace("PLAYER_ID,PLAYER_NAME", "playerId, Player Name "),
    "empty rows": CLEAN.replace("\n8", "\n\n , ,,\n8") + ",,,\n  \n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces after separators": CLEAN.replace("7,", "7, ").replace(",0.5", ", 0.5"),
    "pandas index": "," + CLEAN.replace("\n7", "\n0,7").replace("\n8", "\n1,8"),
    "repeated header": CLEAN.replace("\n8", "\n" + ",".join(HEADER) + "\n8"),
    "NA": CLEAN.replace(",,", ",#N/A,"),
    "thousands commas": CLEAN.replace("1234", '"1,234"'),
    "decimal commas": DECIMAL_COMMAS,
    "thousands points": DECIMAL_COMMAS.replace("1234", "1.234"),
    "thousands spaces": DECIMAL_COMMAS.replace("1234", "1\u202f234"),
    "typography": CLEAN.replace("'", "\u2019").replace("-", "\u2212").replace("Axis ", "Axis\xa0"),
    "separate accents": CLEAN.replace("É", "E\u0301"),
}
VALUES = [[7, "Éta O'Random, Jr.", 1234, 0.5], [8, "Axis Simwell", None, -1.25]]
RESULT_SET = {"name": "Players", "headers": HEADER, "rowSet": VALUES}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(content, name="table.csv", required=HEADER):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, required)

    return read


def cells(table):
    return table.fillna("").to_numpy().tolist()


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_same_cells(read, way):
    table = read(SAVED_AS[way])
    assert list(table) == HEADER
    assert cells(table) == ROWS
    assert table["TOUCHES"].isna().tolist() == [False, True]


@pytest.mark.parametrize(
    "response",
    [
        {"resultSets": [{"headers": ["VIDEO"], "rowSet": [[1]]}, RESULT_SET]},
        {"resultSets": RESULT_SET},
        {"resultSet": RESULT_SET},
        {"Players": [dict(zip(HEADER, row, strict=True)) for row in VALUES], "Video": []},
        [dict(zip(HEADER, row, strict=True)) for row in VALUES],
    ],
)
def test_every_json_layout_gives_the_same_cells(read, response):
    assert cells(read(json.dumps(response), "table.JSON")) == ROWS


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table"])
def test_what_pandas_saves_gives_the_same_cells(read, orient):
    saved = pd.DataFrame(VALUES, columns=HEADER, dtype=object).to_json(orient=orient)
    assert cells(read(saved, "table.json")[HEADER]) == ROWS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_encoding_gives_the_same_cells(read, encoding, pack):
    assert cells(read(pack(CLEAN.replace("'", "\u2019").encode(encoding)))) == ROWS


def test_any_bytes_become_text_without_a_guess_or_a_warning(caplog):
    assert tables.as_text(bytes(range(256))) == bytes(range(256)).decode("latin-1")
    assert not caplog.text


def test_symbols_stay_in_a_columns_name_and_no_column_is_lost(read):
    table = read("FG,FG%,+/-,TS+,$,FG\n1,2,3,4,5,6\n", required=[])
    assert list(table) == ["FG", "FG_PCT", "PLUS_MINUS", "TS_PLUS", "$", "FG_2"]


def test_a_response_keeps_its_request(read):
    response = {"parameters": {"PerMode": "Totals"}, "resultSets": [RESULT_SET]}
    assert read(json.dumps(response), "table.json").attrs["parameters"] == {"PerMode": "Totals"}


def test_rows_are_indexed_by_their_line_in_the_file(read):
    assert read("Title\n\n" + SAVED_AS["empty rows"]).index.tolist() == [4, 7]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("\n", "table.csv", "it is empty"),
        (CLEAN.replace("TOUCHES", "OTHER"), "table.csv", "no column TOUCHES"),
        (CLEAN[:-12], "table.csv", "line 3 has 2 cells where the header has 4"),
        (CLEAN.replace('"', ""), "table.csv", "line 2 has 5 cells"),
        (CLEAN.replace("0.5", '"0.5'), "table.csv", "not valid CSV after line 1"),
        ("PLAYER_ID,PLAYER_NAME,TOUCHES,SHARE,share\n7,A,1,2,3\n", "table.csv", "two different"),
        (";".join(HEADER) + "\n7;A;1.234;1\n", "table.csv", "1.234 could be a fraction"),
        (DECIMAL_COMMAS + "9;B;1,234;0.5\n", "table.csv", "1,234 could be a fraction"),
        (",".join(HEADER) + ",X" * 600, "table.csv", "the limit is 500"),
        ("{}", "table.json", "holds no table"),
        ("<html>Access denied</html>", "table.json", "not valid JSON"),
        pytest.param("[" * 100_000, "table.json", "not valid JSON", id="nested"),
    ],
)
def test_a_bad_table_is_refused_with_its_name_and_the_cause(read, content, name, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(content, name)
    assert name in str(refusal.value)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_a_table_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(tables.MAX_TABLE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MB"):
        read_table(tmp_path / "huge.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps([dict.fromkeys(map(str, range(400)))] + [{}] * 700_000), "most of its 700,001"),
        ("[" + "{}," * 2_000_000 + "{}]", "2,000,002 lists and objects"),
        ("A,B" + "\n" * 2_000_001, "2,000,001 lines"),
    ],
    ids=["sparse", "objects", "lines"],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, required=[])


@given(
    names=st.lists(st.text('xyé,;|"=', min_size=1), min_size=1, max_size=5),
    separator=st.sampled_from(tables.SEPARATORS),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_text_survives_any_dialect(read, names, separator, quoting):
    rows = [[str(number), name, "1", "2"] for number, name in enumerate(names)]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator, quoting=quoting).writerows([HEADER, *rows])
    assert cells(read(saved.getvalue())) == rows


@given(
    figures=st.lists(
        st.integers(-(10**10), 10**10).map(lambda n: n / 1000), min_size=1, max_size=4
    ),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_a_figure_in_any_locale_is_read_rightly_or_refused(read, figures, marks):
    lines = [f"{figure:,};x".translate(str.maketrans(",.", marks)) for figure in figures]
    try:
        table = read("\n".join(["SHARE;NOTE", *lines]), required=["SHARE"])
    except InputError as refusal:
        assert "could be a fraction" in refusal.cause  # noqa: PT017
    else:
        assert pd.to_numeric(table["SHARE"]).tolist() == pytest.approx(figures)


@pytest.mark.real
def test_every_sample_response_is_read_whole(real_data):
    for path in (real_data / "samples" / "stats-responses").iterdir():
        response = json.loads(path.read_text(encoding="utf-8"))
        rows = response.get("game", {}).get("actions") or response["resultSets"][0]["rowSet"]
        assert len(read_table(path)) == len(rows)
