"""Building the warehouse from the stages' Parquet files, beside the old one."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from nba_shots_dag.atomic import replacing
from nba_shots_dag.home import Home
from nba_shots_dag.warehouse.connection import connect, open_offline, sql_text
from nba_shots_dag.warehouse.schema import VECTOR, Column, Table
from nba_shots_dag.warehouse.tables import model
from nba_shots_dag.warehouse.tables.games import GAMES


def build_warehouse(home: Home, folders: Mapping[Table, Sequence[Path] | None]) -> dict[str, int]:
    """Replace the file with every table, even if empty, and return the number of rows in each.

    A table whose folders are None keeps the rows that it has.
    """
    path = home.warehouse
    for left_by_a_kill in path.parent.glob(f".partial-*-{path.name}*"):
        left_by_a_kill.unlink()
    kept = _kept_rows(home, [table for table in folders if folders[table] is None])
    try:
        with replacing(path) as scratch, open_offline() as database:
            database.execute(f"ATTACH {sql_text(scratch)} AS built; USE built; BEGIN")
            rows = {}
            for table in sorted(folders, key=lambda table: table != GAMES):
                its_rows = kept[table] if table in kept else table.read_arrow(*folders[table] or ())
                rows[table.name] = _create(database, table, its_rows)
            database.execute("COMMIT; CHECKPOINT built")
    except (duckdb.OperationalError, duckdb.FatalException) as error:
        raise OSError(f"{path} could not be written, so the last one stays: {error}") from error
    return rows


def _kept_rows(home: Home, tables: list[Table]) -> dict[Table, pa.Table]:
    """What the last warehouse holds of these tables, if it has them."""
    if not tables:
        return {}
    with connect(home) as last:
        there = {name for (name,) in last.execute("SHOW TABLES").fetchall()}
        return {t: t.conform(pa.table(last.table(t.name))) for t in tables if t.name in there}


def _create(database: duckdb.DuckDBPyConnection, table: Table, rows: pa.Table) -> int:
    columns = ", ".join(f'"{c.name}"::{_sql_type(c, rows)} AS "{c.name}"' for c in table.columns)
    order = ", ".join(f'"{name}"' for name in table.key)
    database.register("incoming", rows)
    database.execute(
        f"CREATE TABLE {table.name} AS "
        f"SELECT {columns} FROM incoming {_standing(table)} ORDER BY {order}"
    )
    comments = {f"TABLE {table.name}": table.comment}
    comments |= {f'COLUMN {table.name}."{c.name}"': c.comment for c in table.columns}
    database.execute(";".join(f"COMMENT ON {on} IS {sql_text(c)}" for on, c in comments.items()))
    return database.table(table.name).shape[0]


def _standing(table: Table) -> str:
    """Rows outlive their game if a later stage rejected it, or the model has not run since."""
    if table in (model.PREDICTIONS, model.SHOT_QUALITY, model.SITUATION_EMBEDDINGS):
        return (
            "SEMI JOIN (FROM shots WHERE status = 'ok' AND doubts = []) USING (game_id, event_id)"
        )
    if table != GAMES and "game_id" in table.key:
        return "SEMI JOIN (FROM games WHERE status = 'ok') USING (game_id)"
    return ""


def _sql_type(column: Column, rows: pa.Table) -> str:
    """Only vectors of a fixed width work with `array_distance`."""
    if column.type == VECTOR and len(rows):
        return f"FLOAT[{len(rows[column.name][0])}]"
    return column.type
