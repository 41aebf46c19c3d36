"""What a data folder holds. Only new and touched files are opened."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import msgspec

from nba_shots_dag.atomic import replacing
from nba_shots_dag.home import Home
from nba_shots_dag.simulation.marker import MARKER, is_simulated
from nba_shots_dag.sources.files.archive import file_state
from nba_shots_dag.sources.folder import data_files, examine
from nba_shots_dag.sources.nba.label_tables import COLUMNS
from nba_shots_dag.sources.nba.labels import GameLabels, labels_by_game
from nba_shots_dag.sources.nba.seasons import season_of_table, table_name
from nba_shots_dag.sources.provider import Found, GameFiles, Kind
from nba_shots_dag.sources.providers import PROVIDERS
from nba_shots_dag.storage.game_copies import copies_by_game, printable
from nba_shots_dag.storage.store import fingerprint
from nba_shots_dag.threads import worker_count

# Raise the number when `examine` would find something else in the same file.
READER_VERSION = fingerprint(2, COLUMNS, [provider.name for provider in PROVIDERS])
_TRUTH = "truth/"
_SIMULATED = "it is simulated, and the data folder is not", "Run its own folder, with another home"


@dataclass(frozen=True)
class Catalog:
    """What a data folder held at one look."""

    data: Path
    games: dict[str, list[GameFiles]]
    """The copies of each game, under its id. A game that shows no id has a key of its own."""
    seasons: dict[str, str]
    """The digest of each season's player tables."""
    charts: dict[str, Path | None]
    """The shot charts of any games, by a digest of their rows. None if one can't be read now."""
    unused: dict[str, str]
    """For every other file that labels none of the `games`, the reason and the fix."""
    _labels: dict[str, GameLabels]

    def labels(self, game_id: str) -> GameLabels | GameFiles:
        """What a game's log is read from: its own files, or else the NBA's tables."""
        if own := [files for files in self.games.get(game_id, ()) if files.has_own_log]:
            return own[0]
        return self._labels.get(game_id) or GameLabels(game_id, self.data)


@dataclass(frozen=True)
class _Entry:
    """A file on the disk, as it was when it was last opened."""

    version: str
    state: list[int]
    found: list[Found]


def read_catalog(home: Home, data: Path) -> Catalog:
    """Look at the folder, with the help of what `home` remembers of the last look."""
    files = _without_simulators_own(data, _look(home, data))
    games = copies_by_game(data, [found for found in files if found.kind is Kind.GAME])
    tables: dict[str, list[tuple]] = defaultdict(list)
    for found in files:
        path = data / found.name
        if found.kind is Kind.PLAYER_TABLE and (season := season_of_table(data, path)):
            tables[season].append((table_name(path), found.fault or found.digests[season]))
    labels = labels_by_game(data, files)
    charted = {f.path for game in labels.values() for f in game.files if f.kind is Kind.CHART}
    unlogged = {key for key, copies in games.items() if not any(c.has_own_log for c in copies)}
    used = charted | {f.path for key in unlogged & labels.keys() for f in labels[key].files}
    charts = {
        fingerprint(found.digests): None if found.fault else data / found.name
        for found in sorted(files, key=lambda found: not found.fault)
        if data / found.name in charted
    }
    unused = {
        printable(found.name): "{}. {}.".format(*_why_unused(found, games))
        for found in files
        if found.kind not in (Kind.GAME, Kind.PLAYER_TABLE)
        and (found.fault or data / found.name not in used)
    }
    seasons = {season: fingerprint(sorted(tables[season], key=str)) for season in sorted(tables)}
    return Catalog(data, games, seasons, charts, unused, labels)


def folder_state(data: Path) -> str:
    """Changes when any file is touched, so it stands still only once copying has ended."""
    return fingerprint({str(path): file_state(path) for path in data_files(data)})


def _look(home: Home, data: Path) -> list[Found]:
    cache = home.league / "catalog" / f"{fingerprint(str(data.resolve()))}.json"
    known: dict[str, _Entry] = {}
    with suppress(OSError, ValueError, RecursionError, msgspec.ValidationError):
        known = msgspec.convert(json.loads(cache.read_bytes()), dict[str, _Entry])

    def opened(name: str) -> _Entry:
        found = examine(data, data / name)
        found = _remembering(found, known[name].found, name) if name in known else found
        return _Entry(READER_VERSION, states[name], found)

    paths = data_files(data)
    leads = {provider.lead_file for provider in PROVIDERS}
    led = {path.parent for path in paths if path.name in leads}
    states = {p.relative_to(data).as_posix(): [*file_state(p), int(p.parent in led)] for p in paths}
    stale = [name for name, state in states.items() if not _is_fresh(known.get(name), state)]
    with ThreadPoolExecutor(min(worker_count(), 4)) as pool:
        fresh = known | dict(zip(stale, pool.map(opened, stale), strict=True))
    entries = {name: fresh[name] for name in states}
    # An empty folder may be a drive that is not mounted. Without a cache, a look is only slower.
    if entries and entries != known:
        with suppress(OSError), replacing(cache) as scratch:
            scratch.write_text(json.dumps(msgspec.to_builtins(entries)), encoding="utf-8")
    return [found for entry in entries.values() for found in entry.found]


def _is_fresh(entry: _Entry | None, state: list[int]) -> bool:
    if entry is None or any(found.retry for found in entry.found):
        return False
    return (entry.version, entry.state) == (READER_VERSION, state)


def _remembering(now: list[Found], before: list[Found], name: str) -> list[Found]:
    """A file that can no longer be read stays with its games, so that they don't go on without."""
    held = {found.name: found for found in before if found.digests}
    remembered = []
    for found in now:
        was = held.get(found.name, found).part
        if found.part and was and not found.part.game_id:
            found = replace(found, part=replace(found.part, game_id=was.game_id))
        # A broken zip archive takes all its members with it.
        lost = [old for old in held.values() if found.fault and found.name in (name, old.name)]
        remembered += [replace(old, fault=found.fault, retry=found.retry) for old in lost] or [
            found
        ]
    return remembered


def _without_simulators_own(data: Path, files: list[Found]) -> list[Found]:
    """Drop the simulator's marker and truth, and never let a simulated subfolder pass for real."""
    names = (PurePosixPath(found.name) for found in files)
    roots = [name.as_posix().removesuffix(MARKER) for name in names if name.name == MARKER]
    own = tuple(root + part for root in roots for part in (MARKER, _TRUTH))
    foreign = () if is_simulated(data) else tuple(roots)
    return [
        Found(found.name, fault=_SIMULATED) if found.name.startswith(foreign) else found
        for found in files
        if not found.name.startswith(own)
    ]


def _why_unused(found: Found, games: dict[str, list[GameFiles]]) -> tuple[str, str]:
    if found.fault:
        return found.fault
    if found.kind is not Kind.CHART and games.keys().isdisjoint(found.digests):
        return f"it is a {found.kind} of no game that is tracked here", "Add the game's tracking"
    return f"it is a {found.kind} that adds nothing to the other files", "It can be removed"
