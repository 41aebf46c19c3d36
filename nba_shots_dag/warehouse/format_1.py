"""A warehouse of format 1, shown with today's tables and columns until a run rebuilds it."""

import duckdb

from nba_shots_dag.warehouse.schema import Table
from nba_shots_dag.warehouse.tables import declared_tables

# All its games are the NBA's, whose ids hold the season.
_OF_A_GAME = {
    "competition": "'NBA'",
    "season": "printf('20%s-%02d', game_id[4:5], (game_id[4:5]::INTEGER + 1) % 100)",
    "playoffs": "game_id[3] = '4'",
}
_SEASONS = "SELECT DISTINCT " + ", ".join(f"{sql} AS {name}" for name, sql in _OF_A_GAME.items())


def present_as_current(connection: duckdb.DuckDBPyConnection, attached_as: str) -> None:
    """Make a view in memory for every table, of today or of then."""
    listed = "SELECT table_name, list(column_name) FROM duckdb_columns() WHERE database_name = ?"
    stored = dict(connection.execute(f"{listed} GROUP BY ALL", [attached_as]).fetchall())
    connection.execute(f"CREATE TEMP TABLE seasons_held AS {_SEASONS} FROM {attached_as}.shots")
    for table in declared_tables():
        query = _query(table, stored.pop(table.name, []), attached_as)
        connection.execute(f"CREATE VIEW {table.name} AS {query}")
    for name in stored:
        connection.execute(f'CREATE VIEW "{name}" AS FROM {attached_as}."{name}"')


def _query(table: Table, stored: list[str], attached_as: str) -> str:
    rows = f"{attached_as}.{table.name}" if stored else "(SELECT 1 LIMIT 0)"
    known = {name: f'"{name}"' for name in stored}
    if "game_id" in stored:
        known = _OF_A_GAME | known
    elif stored and "playoffs" in table.column_names:
        # These pooled all games, so they stand only if the home holds a single season.
        rows += ", seasons_held WHERE (SELECT count(*) FROM seasons_held) = 1"
        known |= {name: name for name in _OF_A_GAME}
    absent = {c.name: f"{'[]' if c.type == 'TEXT[]' else 'NULL'}::{c.type}" for c in table.columns}
    columns = ", ".join(f'{known.get(name, sql)} AS "{name}"' for name, sql in absent.items())
    return f"SELECT {columns} FROM {rows}"
