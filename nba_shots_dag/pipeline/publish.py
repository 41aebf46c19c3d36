"""The last stage: whatever the others hold now becomes the warehouse."""

from pathlib import Path

import pandas as pd

from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.games import (
    corrected_games,
    game_rows,
    players_and_teams,
    stored_games,
)
from nba_shots_dag.pipeline.versions import CODE_VERSIONS
from nba_shots_dag.storage.store import Facts, Output, Store, fingerprint, outputs_under
from nba_shots_dag.warehouse.build import TABLES, build_warehouse
from nba_shots_dag.warehouse.tables.games import GAMES, PLAYERS, TEAMS
from nba_shots_dag.warehouse.tables.model import PROVENANCE


def warehouse_is_stale(home: Home) -> bool:
    return not (home.warehouse.exists() and _store(home).holds(_wanted(home, _shares(home))))


def publish(home: Home) -> Output:
    """Rebuild the warehouse if any table would change. Its facts give each table's `rows`."""
    shares = _shares(home)
    wanted = _wanted(home, shares)

    def build(folder: Path) -> Facts:
        _write_own_tables(home, folder, wanted)
        everywhere = [folder, *(share.folder for share in shares)]
        folders = {table: [f for f in everywhere if table.path(f).exists()] for table in TABLES}
        return {"rows": build_warehouse(home.warehouse, folders)}

    if warehouse_is_stale(home):
        # Were a kill to fall between the new warehouse and its record, the old record would lie.
        _store(home).clear()
    return _store(home).ensure(wanted, build)


def _store(home: Home) -> Store:
    return Store(home.league / "warehouse")


def _shares(home: Home) -> list[Output]:
    """Every other stage's result that holds rows of a table."""
    outputs = list(corrected_games(home).values())
    for folder in (home.league, *sorted(home.seasons.glob("*/"))):
        outputs += [
            output
            for output in outputs_under(folder)
            if output.folder.parent != _store(home).folder
            and any(table.path(output.folder).exists() for table in TABLES)
        ]
    return outputs


def _wanted(home: Home, shares: list[Output]) -> str:
    games = [(game.tracking.fingerprint, game.rejected) for game in stored_games(home)]
    results = [share.fingerprint for share in shares]
    return fingerprint(CODE_VERSIONS["warehouse"], TABLES, games, results)


def _write_own_tables(home: Home, folder: Path, wanted: str) -> None:
    def model_behind(stage: str) -> str | None:
        output = Store(home.league / stage).current()
        return output.facts.get("model_id") if output else None

    players, teams = players_and_teams(home)
    provenance = {
        "fingerprint": wanted,
        "simulated": home.simulated,
        "quality_model_id": model_behind("shot_quality"),
        "embedding_model_id": model_behind("embeddings"),
    }
    GAMES.write(folder, game_rows(stored_games(home)))
    PLAYERS.write(folder, players)
    TEAMS.write(folder, teams)
    PROVENANCE.write(folder, pd.DataFrame([provenance]))
