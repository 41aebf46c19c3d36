"""Which games and seasons a home holds, and which data folder each came from.

A home may gather from several folders. Something leaves it only when it is gone from its own
folder, so running another folder, or one whose drive is not mounted, removes nothing.
"""

from dataclasses import dataclass
from pathlib import Path

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home, read_json, write_json
from nba_shots_dag.storage.catalog import Catalog
from nba_shots_dag.storage.games import game_store


@dataclass(frozen=True)
class Holdings:
    """The games, or the seasons, of a home that has adopted a data folder."""

    origins: dict[str, Path]
    in_folder: list[str]
    removed: list[str]
    poorer: list[str]
    """Games whose copy in this folder has fewer labels than the home has from another."""
    unused: dict[str, str]
    charts: dict[str, Path]
    """Each shot chart's folder, by its digest. They come and go as games do."""


def require_input(data: Path, catalog: Catalog) -> None:
    if not (catalog.games or catalog.seasons):
        unused = "".join(f". {name}: {why}" for name, why in list(catalog.unused.items())[:5])
        raise InputError(
            data,
            "it holds no games in a format that nba-shots reads, and no player tables "
            "(seasons/2015-16/)" + unused.rstrip("."),
            "Name the folder that holds them, or fill this one with `nba-shots fetch`",
        )


def origins(home: Home, kind: str) -> dict[str, Path]:
    """The data folder of each of the home's games, seasons or charts."""
    return {key: home.root / folder for key, folder in _record(home).get(kind, {}).items()}


def unused_files(home: Home) -> dict[str, str]:
    """The files that the last adopted folder has no use for, each with the reason."""
    return _record(home).get("unused", {})


def survey(home: Home, data: Path, catalog: Catalog, kind: str) -> Holdings:
    require_input(data, catalog)
    recorded = origins(home, kind)
    elsewhere = {key: folder for key, folder in recorded.items() if folder != data}
    found = catalog.games if kind == "games" else catalog.seasons
    copies = sorted(found.keys() & elsewhere.keys()) if kind == "games" else []
    poorer = [game_id for game_id in copies if _has_fewer_labels(home, catalog, game_id)]
    in_folder = sorted(found.keys() - set(poorer))
    charts = {key: folder for key, folder in origins(home, "charts").items() if folder != data}
    charts |= dict.fromkeys(catalog.charts, data)
    held = dict(sorted((elsewhere | dict.fromkeys(in_folder, data)).items()))
    return Holdings(
        held, in_folder, sorted(recorded.keys() - held.keys()), poorer, catalog.unused, charts
    )


def is_recorded(home: Home, kind: str, holdings: Holdings) -> bool:
    record = _record(home)
    return all(record.get(name) == entry for name, entry in _entries(home, kind, holdings).items())


def record_holdings(home: Home, kind: str, holdings: Holdings) -> None:
    with home.lock():
        if not is_recorded(home, kind, holdings):
            write_json(_origins_file(home), _record(home) | _entries(home, kind, holdings))


def _entries(home: Home, kind: str, holdings: Holdings) -> dict[str, dict[str, str]]:
    def portable(folders: dict[str, Path]) -> dict[str, str]:
        return {key: home.portable(folder) for key, folder in folders.items()}

    labels = {"unused": holdings.unused, "charts": portable(holdings.charts)}
    return {kind: portable(holdings.origins)} | (labels if kind == "games" else {})


def _has_fewer_labels(home: Home, catalog: Catalog, game_id: str) -> bool:
    log, copy = game_store(home, game_id, "game_log").current(), catalog.labels(game_id)
    has = {"play_by_play": copy.has_play_by_play, "shot_chart": copy.has_chart}
    return log is not None and any(log.facts.get(kind) and not has[kind] for kind in has)


def _record(home: Home) -> dict:
    return read_json(_origins_file(home)) or {}


def _origins_file(home: Home) -> Path:
    return home.league / "origins.json"
