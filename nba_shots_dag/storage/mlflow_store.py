"""The home's own MLflow store, which must go wherever the home goes."""

import sqlite3
from contextlib import closing
from pathlib import Path

from nba_shots_dag.home import Home

# MLflow keeps absolute addresses, and has no call that changes them.
_ADDRESSES = {
    "experiments": ("artifact_location",),
    "runs": ("artifact_uri",),
    "model_versions": ("source", "storage_location"),
}


def database_file(home: Home) -> Path:
    return home.mlflow / "mlflow.db"


def artifacts_uri(home: Home) -> str:
    return (home.mlflow / "artifacts").as_uri()


def relocate(home: Home) -> None:
    """Point a copied or moved home's runs at its own files, and not at the original's."""
    if not database_file(home).exists():
        return
    here = artifacts_uri(home) + "/"
    with closing(sqlite3.connect(database_file(home), timeout=60)) as database, database:
        places = database.execute(
            "SELECT DISTINCT substr(artifact_location, 1, length(artifact_location) - length(name))"
            " FROM experiments WHERE artifact_location LIKE 'file:%/mlflow/artifacts/' || name"
        )
        for there in {place for (place,) in places} - {here}:
            for table, columns in _ADDRESSES.items():
                changes = ", ".join(f"{c} = replace({c}, :there, :here)" for c in columns)
                database.execute(f"UPDATE {table} SET {changes}", {"there": there, "here": here})
