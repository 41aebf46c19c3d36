"""Gathering the files of a data folder into games, of which there may be several copies."""

import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

from nba_shots_dag.sources.provider import EVERY_GAME, Found, GameFiles, Part
from nba_shots_dag.sources.providers import PROVIDERS
from nba_shots_dag.storage.store import fingerprint

UNREADABLE = "unreadable-"


def copies_by_game(data: Path, files: list[Found]) -> dict[str, list[GameFiles]]:
    """By game id, in order. A game that shows no id has a key of its own."""
    together: dict[tuple, list[Found]] = defaultdict(list)
    shared: dict[str | None, list[Found]] = defaultdict(list)
    for found in files:
        if (game := _part(found).game) == EVERY_GAME:
            shared[found.provider].append(found)
        else:
            together[found.provider, PurePosixPath(found.name).parent, game].append(found)
    games = defaultdict(list)
    for own in together.values():
        own.sort(key=lambda found: _part(found).game_id is None)
        key = _part(own[0]).game_id or _unreadable_key(own[0].name)
        games[key].append(_copy(data, own + _nearest(shared[own[0].provider], own[0])))
    return dict(sorted(games.items()))


def printable(name: str) -> str:
    """A file's name need not be valid text."""
    return name.encode(errors="backslashreplace").decode()


def _part(found: Found) -> Part:
    return found.part or Part("unknown", found.name)


def _nearest(shared: list[Found], to: Found) -> list[Found]:
    """Of each role, the shared file whose folder lies closest above the game's, or else any."""
    above = PurePosixPath(to.name).parents
    in_order = sorted(
        shared, key=lambda f: (PurePosixPath(f.name).parent in above, f.name.count("/"))
    )
    return list({_part(found).role: found for found in in_order}.values())


def _copy(data: Path, files: list[Found]) -> GameFiles:
    paths: dict[str, Path] = {}
    faults = [(data / found.name, *found.fault) for found in files if found.fault]
    for found in files:
        role, path = _part(found).role, data / found.name
        if paths.setdefault(role, path) != path:
            cause = f"both it and {paths[role].name} are the game's {role} file"
            faults.append((path, cause, "Remove one of them"))
    digests = [fingerprint(f.fault) if f.fault else f.digests[_part(f).role] for f in files]
    digest = digests[0] if len(files) == 1 else fingerprint(sorted(digests), list(paths))
    return GameFiles(
        next((provider for provider in PROVIDERS if provider.name == files[0].provider), None),
        paths,
        printable(files[0].name),
        "" if any(found.retry for found in files) else digest,
        next(iter(faults), None),
    )


def _unreadable_key(name: str) -> str:
    """A key names a folder and a partition, so it is kept plain."""
    return f"{UNREADABLE}{re.sub(r'[^A-Za-z0-9]+', '-', name)[:60]}-{fingerprint(name)[:6]}"
