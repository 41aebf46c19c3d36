import pandas as pd
import pytest

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables import declared_tables

TABLES = declared_tables()
PROMISED = {
    "games": "game_id source_file status reason",
    "shots": "game_id event_id period shooter_id team_id made points status logged_clock "
    "release_clock release_unix_ms shot_distance_ft closest_defender_ft",
    "predictions": "game_id event_id model fold p_make",
    "shot_quality": "game_id event_id p_make expected_points",
    "situation_embeddings": "game_id event_id embedding",
    "shooter_embeddings": "player_id player_name shots embedding",
    "team_embeddings": "team_id side embedding",
    "player_metrics": "season player_id player_name three_point_rating steals defensive_speed",
    "coefficients": "season model tau term mean sd lower upper ess r_hat",
}


@pytest.mark.parametrize("table", PROMISED)
def test_the_tables_that_users_script_against_are_filled(built_site, table):
    columns = ", ".join(f'"{column}"' for column in PROMISED[table].split())
    assert built_site.query(f"SELECT {columns} FROM {table}")


def test_every_table_and_column_has_a_comment(built_site):
    for listing in ("duckdb_tables()", "duckdb_columns()"):
        comments = built_site.query(f"SELECT comment FROM {listing} WHERE NOT internal")
        assert len(comments) >= len(TABLES)
        assert all(comment for (comment,) in comments)


def test_no_table_has_two_rows_with_one_key(built_site):
    for table in TABLES:
        key = ", ".join(f'"{name}"' for name in table.key)
        assert not built_site.query(
            f"SELECT 1 FROM {table.name} GROUP BY {key} HAVING count(*) > 1"
        )


def test_every_sound_shot_has_each_models_prediction_and_an_embedding(built_site):
    [(found,)] = built_site.query("SELECT count(*) FROM shots WHERE status = 'ok' AND doubts = []")
    models = ("constant", "shot_log", "logistic", "boosting", "gnn_brier", "gnn_log_loss")
    counts = built_site.query("SELECT model, count(fold) FROM predictions GROUP BY model")
    assert dict(counts) == dict.fromkeys(models, found)
    assert built_site.query(
        "SELECT count(*), max(abs(expected_points - p_make * points)) < 1e-6,"
        " max(array_distance(embedding, embedding)) FROM shots"
        " JOIN shot_quality USING (game_id, event_id)"
        " JOIN situation_embeddings USING (game_id, event_id)"
    ) == [(found, True, 0)]


def test_the_chances_cover_fouled_misses_too(built_site):
    sound = "SELECT game_id, event_id FROM {} WHERE status = 'ok' AND doubts = []"
    both = f"{sound.format('shots')} UNION {sound.format('fouled_misses')} ORDER BY ALL"
    assert built_site.query(sound.format("fouled_misses"))
    assert built_site.query("SELECT game_id, event_id FROM shot_chances") == built_site.query(both)


def test_a_table_keeps_its_declared_types_whatever_pandas_made_of_them(tmp_path):
    types = {"stamp": "BIGINT", "flag": "BOOLEAN", "note": "TEXT"}
    table = Table("t", "", ("stamp",), tuple(Column(*column, "") for column in types.items()))
    rows = pd.DataFrame(
        {"stamp": [1451606400040.0, None], "flag": [True, None], "note": float("nan")}
    )
    table.write(tmp_path, rows.assign(undeclared=1))
    assert table.read_arrow(tmp_path).to_pydict() == {
        "stamp": [1451606400040, None],
        "flag": [True, None],
        "note": [None, None],
    }
    with pytest.raises(ValueError, match="truncated"):
        table.write(tmp_path, rows.assign(stamp=0.5))


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"id": 1}, "two rows for"),
        ({"feet": [0, 94.5]}, "94.5 as feet"),
        ({"side": "left"}, "'left'"),
    ],
)
def test_a_repeated_key_or_an_impossible_value_is_never_written(tmp_path, wrong, named):
    columns = (
        Column("id", "INTEGER", ""),
        Column("feet", "DOUBLE", "", (0, 94)),
        Column("side", "TEXT", "", values=("attack", "defence")),
    )
    table = Table("t", "", ("id",), columns)
    rows = pd.DataFrame({"id": [1, 2], "feet": [94, None], "side": ["attack", None]})
    table.write(tmp_path, rows)
    with pytest.raises(NbaShotsError, match=named):
        table.write(tmp_path, rows.assign(**wrong))
    assert len(table.read(tmp_path)) == 2
