"""A home of a season's size for the answers: python -m benchmarks.season_home HOME FOLDER.

The home's games are repeated under new ids, a day apart, until there are 1,230. Only the warehouse
is copied. The rest is linked, so FOLDER is for asking questions, never for a run.
"""

import argparse
import itertools
import math
from pathlib import Path

from nba_shots_dag.home import Home
from nba_shots_dag.warehouse.connection import open_offline, sql_text
from nba_shots_dag.warehouse.reader import Warehouse

GAMES = 1230


def repeat_games(source: Home, season: Home) -> None:
    """Fill `season` with copies of the games. Their vectors are jittered, so that none tie."""
    with Warehouse(source) as warehouse:
        game_ids = warehouse.table("SELECT game_id FROM games WHERE status = 'ok'")["game_id"]
    copies = math.ceil(GAMES / len(game_ids))
    season.games.mkdir(parents=True)
    season.models.symlink_to(source.models)
    for game_id, copy in itertools.product(game_ids, range(copies)):
        linked = season.folder_of("games", f"{game_id}-{copy}")
        linked.symlink_to(source.folder_of("games", game_id))
    with open_offline() as database:
        database.execute(f"ATTACH {sql_text(source.warehouse)} AS source (READ_ONLY)")
        database.execute(f"ATTACH {sql_text(season.warehouse)} AS season; USE source")
        for (table,) in database.execute("SHOW TABLES").fetchall():
            rows = database.table(table)
            query = _repeated(table, dict(zip(rows.columns, rows.types, strict=True)), copies)
            database.execute(f"CREATE TABLE season.{table} AS {query}")


def _repeated(table: str, types: dict[str, object], copies: int) -> str:
    if "game_id" not in types:
        return f"FROM {table}"
    changes = {
        "game_id": "game_id || '-' || copy",
        "game_date": "game_date + copy::INTEGER",
        "embedding": f"[x + random() / 100 FOR x IN embedding]::{types.get('embedding')}",
    }
    replaced = ", ".join(f"{sql} AS {name}" for name, sql in changes.items() if name in types)
    return f"""FROM (
        SELECT {table}.* REPLACE ({replaced}) FROM {table}, range({copies}) AS copies(copy)
    ) ORDER BY game_id, 2"""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    repeat_games(Home(arguments.home), Home(arguments.folder))
