"""Reading what the per-game stages have stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.versions import CODE_VERSIONS
from nba_shots_dag.storage.catalog import UNREADABLE
from nba_shots_dag.storage.store import Output, Store, fingerprint
from nba_shots_dag.warehouse.tables.games import GAMES, PLAYERS, TEAMS
from nba_shots_dag.warehouse.tables.shots import SHOOTING_FOULS, SHOTS

TRACKING_FILE, GRAPHS_FILE = "tracking.npz", "graphs.npz"


def game_store(home: Home, game_id: str, stage: str) -> Store:
    return Store(home.games / game_id / stage)


def graphs_fingerprint(shots: Output, settings: GraphSettings) -> str:
    return fingerprint(CODE_VERSIONS["shot_graphs"], shots.fingerprint, settings)


@dataclass(frozen=True)
class StoredGame:
    """A game whose files have been read. `shots` is None until they match its tracking."""

    id: str
    tracking: Output
    shots: Output | None

    @property
    def rejected(self) -> str | None:
        """The reason, if either stage turned it down."""
        return (self.shots or self.tracking).facts.get("rejected")


def stored_game(home: Home, game_id: str) -> StoredGame | None:
    tracking = game_store(home, game_id, "raw_tracking").current()
    if tracking is None:
        return None
    shots = game_store(home, game_id, "corrected_shots").current()
    matches = shots is not None and shots.facts["content"] == tracking.facts["content"]
    return StoredGame(game_id, tracking, shots if matches else None)


def stored_games(home: Home) -> list[StoredGame]:
    games = (stored_game(home, folder.name) for folder in sorted(home.games.glob("*/")))
    return [game for game in games if game]


def corrected_games(home: Home) -> dict[str, Output]:
    """The corrected shots of every game that was not rejected."""
    return {game.id: game.shots for game in stored_games(home) if game.shots and not game.rejected}


def scorable_games(home: Home) -> dict[str, str]:
    """For each game with a found shot, the fingerprint of its corrected shots."""
    corrected = corrected_games(home).items()
    return {game_id: shots.fingerprint for game_id, shots in corrected if shots.facts["found"]}


def load_tracking(home: Home, game_id: str) -> Tracking:
    return Tracking.load(_folder(home, game_id, "raw_tracking") / TRACKING_FILE)


def load_shots(home: Home, game_ids: Iterable[str]) -> pd.DataFrame:
    """Every attempt of these games, found or not."""
    return SHOTS.read(*(_folder(home, game_id, "corrected_shots") for game_id in game_ids))


def load_shooting_fouls(home: Home, game_ids: Iterable[str]) -> pd.DataFrame:
    folders = (_folder(home, game_id, "corrected_shots") for game_id in game_ids)
    return SHOOTING_FOULS.read(*(f for f in folders if SHOOTING_FOULS.path(f).exists()))


def load_graphs(home: Home, game_id: str, settings: GraphSettings) -> ShotGraphs:
    """A game's graphs. They are built afresh if those stored have other settings."""
    shots = game_store(home, game_id, "corrected_shots").current()
    graphs = game_store(home, game_id, "shot_graphs").current()
    if shots and graphs and graphs.fingerprint == graphs_fingerprint(shots, settings):
        return ShotGraphs.load(graphs.folder / GRAPHS_FILE)
    return build_graphs(load_tracking(home, game_id), load_shots(home, [game_id]), settings)


def load_league_graphs(home: Home, game_ids: Iterable[str], settings: GraphSettings) -> ShotGraphs:
    return ShotGraphs.concatenate([load_graphs(home, game_id, settings) for game_id in game_ids])


def game_rows(games: Iterable[StoredGame]) -> pd.DataFrame:
    """The `games` table: one row for each file of a game that is ready or rejected."""
    rows = []
    for game in games:
        if not (game.shots or game.rejected):
            continue
        facts = game.tracking.facts
        for name, file_reason in facts["files"].items():
            reason = file_reason or game.rejected
            rows.append(
                {
                    "game_id": None if game.id.startswith(UNREADABLE) else game.id,
                    "source_file": _printable(name),
                    "status": "rejected" if reason else "ok",
                    "reason": reason and _printable(reason),
                    **({} if file_reason else facts["game"]),
                }
            )
    return pd.DataFrame(rows, columns=GAMES.column_names)


def rejected_files(home: Home) -> pd.DataFrame:
    rows = game_rows(stored_games(home))
    return rows.loc[rows["status"] == "rejected", ["source_file", "game_id", "reason"]]


def players_and_teams(home: Home) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each player and team as their latest game lists them."""
    tracked = [game.tracking.facts for game in stored_games(home) if not game.rejected]
    tracked.sort(key=lambda facts: facts["game"]["game_date"])
    players = {row["player_id"]: row for facts in tracked for row in facts["players"]}
    teams = {row["team_id"]: row for facts in tracked for row in facts["teams"]}
    return (
        pd.DataFrame(list(players.values()), columns=PLAYERS.column_names),
        pd.DataFrame(list(teams.values()), columns=TEAMS.column_names),
    )


def _folder(home: Home, game_id: str, stage: str) -> Path:
    output = game_store(home, game_id, stage).current()
    if output is None or "rejected" in output.facts:
        raise NbaShotsError(
            f"Game {game_id} has no {stage} in {home.root}. Run the pipeline again."
        )
    return output.folder


def _printable(text: str) -> str:
    """A file's name need not be valid text."""
    return text.encode(errors="replace").decode()
