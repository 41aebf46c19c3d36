import pytest

from nba_shots_dag.sources.nba.heights import read_heights


def write_index(data, season, text):
    (data / "seasons" / season).mkdir(parents=True)
    (data / "seasons" / season / "player_index.csv").write_text(text)


def test_heights_are_read_as_people_write_them_and_the_latest_stands(tmp_path):
    write_index(tmp_path, "2014-15", "PERSON_ID,HEIGHT\n1,6-5\n5,5-11\n")
    write_index(tmp_path, "2015-16", 'person id,Height\n1,6-7\n2,"7\' 1"""\n3,74.5\n4,\n')
    write_index(tmp_path, "2016-17", "PERSON_ID,POSITION\n1,G\n")
    assert read_heights([tmp_path, tmp_path / "gone"]) == ({1: 79, 2: 85, 3: 74.5, 5: 71}, [])


@pytest.mark.parametrize("cell", ["7-Jun", "201", "6.7", "6-13"])
def test_a_file_with_an_impossible_height_is_left_out_with_the_reason(tmp_path, cell):
    write_index(tmp_path, "2015-16", f"PERSON_ID,HEIGHT\n1,6-7\n2,{cell}\n")
    height_in, [warning] = read_heights([tmp_path])
    assert height_in == {}
    assert all(part in warning for part in ("player_index.csv", "line 3", cell, "such as 6-7"))
