"""Opening the warehouse for reading."""

from pathlib import Path

import duckdb

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home
from nba_shots_dag.threads import workers_asked_for


def sql_text(text: str | Path) -> str:
    """A string literal, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def open_offline() -> duckdb.DuckDBPyConnection:
    """An empty database in memory that downloads no extensions."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    if workers := workers_asked_for():  # Otherwise DuckDB takes the cores, or a container's limit.
        connection.execute(f"SET threads = {workers}")
    return connection


def connect(home: Home) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the warehouse as it is now. Close it, as with `with`.

    It never blocks a rebuild, and goes on seeing the file that it opened. Opening the path
    directly would hand a long-lived process DuckDB's cached copy of the old file.
    """
    home.check_format()
    if not home.warehouse.is_file():
        raise InputError(
            home.root,
            "there is no warehouse here yet",
            "Build one with `nba-shots run DATA` or `nba-shots demo`, or name another --home",
        )
    connection = open_offline()
    try:
        connection.execute(f"ATTACH {sql_text(home.warehouse)} AS warehouse (READ_ONLY)")
    except duckdb.Error as error:
        connection.close()
        raise InputError(
            home.warehouse,
            f"it cannot be opened ({error})",
            "Close any program that has it open for writing, or delete it and run again",
        ) from error
    if connection.sql("FROM duckdb_tables() WHERE table_name = 'unused_files'").fetchall():
        connection.execute("USE warehouse")
    else:  # The home's own format can't tell: it is raised before the warehouse is rebuilt.
        from nba_shots_dag.warehouse.format_1 import present_as_current

        present_as_current(connection, "warehouse")
    return connection
