"""Building the warehouse from the stages' Parquet files, beside the old one."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from nba_shots_dag.atomic import replacing
from nba_shots_dag.warehouse.connection import open_offline, sql_text
from nba_shots_dag.warehouse.schema import VECTOR, Column, Table
from nba_shots_dag.warehouse.tables import games, model, profiles, scoring, shooters, shots
from nba_shots_dag.warehouse.tables.columns import SHOT_KEY

TABLES = (
    *games.TABLES,
    *shots.TABLES,
    *model.TABLES,
    *profiles.TABLES,
    *scoring.TABLES,
    *shooters.TABLES,
)


def build_warehouse(path: Path, folders: Mapping[Table, Sequence[Path]]) -> dict[str, int]:
    """Replace `path` with every table, even if empty, and return the number of rows in each."""
    for left_by_a_kill in path.parent.glob(f".partial-*-{path.name}*"):
        left_by_a_kill.unlink()
    try:
        with replacing(path) as scratch, open_offline() as database:
            database.execute(f"ATTACH {sql_text(scratch)} AS built; USE built; BEGIN")
            rows = {t.name: _create(database, t, t.read_arrow(*folders[t])) for t in TABLES}
            database.execute("COMMIT; CHECKPOINT built")
    except (duckdb.OperationalError, duckdb.FatalException) as error:
        raise OSError(f"{path} could not be written, so the last one stays: {error}") from error
    return rows


def _create(database: duckdb.DuckDBPyConnection, table: Table, rows: pa.Table) -> int:
    columns = ", ".join(f'"{c.name}"::{_sql_type(c, rows)} AS "{c.name}"' for c in table.columns)
    order = ", ".join(f'"{name}"' for name in table.key)
    # Scores outlive their game if the model's stages have not run since it left or changed.
    found = "SEMI JOIN (FROM shots WHERE status = 'ok') USING (game_id, event_id)"
    of_shots = table in model.TABLES and table.key[:2] == SHOT_KEY
    database.register("incoming", rows)
    database.execute(
        f"CREATE TABLE {table.name} AS "
        f"SELECT {columns} FROM incoming {found if of_shots else ''} ORDER BY {order}"
    )
    database.execute(f"COMMENT ON TABLE {table.name} IS {sql_text(table.comment)}")
    for column in table.columns:
        comment = sql_text(column.comment)
        database.execute(f'COMMENT ON COLUMN {table.name}."{column.name}" IS {comment}')
    return database.table(table.name).shape[0]


def _sql_type(column: Column, rows: pa.Table) -> str:
    """Only vectors of a fixed width work with `array_distance`."""
    if column.type == VECTOR and len(rows):
        return f"FLOAT[{len(rows[column.name][0])}]"
    return column.type
