"""The files of a public GitHub repository, each checked against the repository's own list."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from nba_shots_dag.atomic import replacing
from nba_shots_dag.sources.files.download import (
    Client,
    DownloadError,
    RateLimitError,
    ShowProgress,
    Tally,
)

API_URL = "https://api.github.com"
LFS_POINTER = re.compile(
    rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})\s+size ([0-9]{1,12})"
)
FAILURES_IN_A_ROW = 3


class Addresses(NamedTuple):
    """Where a repository's tree is listed, and where its files and its Git LFS files are served."""

    listing: str | None = None
    files: str | None = None
    lfs: str | None = None

    def or_github(self, repository: str, revision: str) -> Self:
        return self._replace(
            listing=self.listing
            or f"{API_URL}/repos/{repository}/git/trees/{revision}?recursive=1",
            files=self.files or f"https://raw.githubusercontent.com/{repository}/{revision}",
            lfs=self.lfs or f"https://media.githubusercontent.com/media/{repository}/{revision}",
        )


@dataclass(frozen=True)
class Order:
    """What `fetch` asks of a provider."""

    data: Path
    games: int | None
    """The first so many, or all."""
    client: Client
    addresses: Addresses
    """Those to use in place of the provider's own."""
    tally: Tally
    show: ShowProgress


class Entry(msgspec.Struct):
    path: str
    sha: str
    size: int | None = None


class _Listing(msgspec.Struct):
    tree: list[Entry]
    truncated: bool = False


class Repository:
    """Fills an order, and notes in its tally what came of it."""

    def __init__(self, order: Order, name: str, revision: str, title: str) -> None:
        self.order, self.title = order, title
        self.addresses = order.addresses.or_github(name, revision)
        self.entries: dict[str, Entry] = {}

    def list_files(self, wanted: re.Pattern[str]) -> None:
        """Set `entries`, each under its pattern's first group: its path in the data folder.

        Only `wanted` names are taken, so that none can lead out of that folder.
        """
        url = str(self.addresses.listing)
        token = os.environ.get("GITHUB_TOKEN", "").strip() if url.startswith(f"{API_URL}/") else ""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            self.entries = self.order.client.fetch(url, partial(_entries, wanted), headers=headers)
        except DownloadError as error:
            failure = f"The files of {self.title} could not be listed. {error}."
            if token:
                failure += " Check GITHUB_TOKEN, or unset it."
            elif isinstance(error, RateLimitError):
                failure += " GitHub allows more requests if you set GITHUB_TOKEN."
            self.order.tally.failures.append(failure)

    def fetch_games(self, games: Sequence[str], fetch_game: Callable[[str], bool]) -> None:
        """Fetch as many of `games` as were ordered, until the server seems to be out of reach."""
        games, failures = games[: self.order.games], 0
        self.order.show("games", 0, len(games))
        for done, game in enumerate(games, start=1):
            failures = 0 if fetch_game(game) else failures + 1
            if failures == FAILURES_IN_A_ROW:
                left = len(games) - done
                self.order.tally.failures.append(f"Gave up on {self.title}, with {left} to go.")
                return
            self.order.show("games", done, len(games))

    def fetch_file(self, name: str, *, in_lfs: bool = False) -> bool:
        """False if it failed. A file that is there stays, unless it is just the LFS pointer."""
        path, tally = self.order.data / name, self.order.tally
        if not (entry := self.entries.get(name)):
            tally.warnings.append(f"There is no {name} in {self.title}.")
            return True
        fetch, url = self.order.client.fetch, f"{self.addresses.files}/{entry.path}"
        is_right: Callable[[bytes], bool] = partial(_has_git_hash, entry.sha)
        kept = path.read_bytes() if path.is_file() else b""
        try:
            if in_lfs:
                pointer = fetch(url, partial(_pointer, is_right))
                kept = b"" if _points_to(kept) == pointer else kept
                url, is_right = f"{self.addresses.lfs}/{entry.path}", partial(_is_file_of, pointer)
            if not kept:
                fetch(url, partial(_save, path, is_right))
        except DownloadError as error:
            if (failure := f"{error}.") not in tally.failures:
                tally.failures.append(failure)
            return False
        (tally.already_there if kept else tally.downloaded).append(path)
        if kept and not is_right(kept):
            tally.warnings.append(
                f"{path} differs from the copy in {self.title}, and was kept. "
                "Delete it to fetch it again."
            )
        return True


def _entries(wanted: re.Pattern[str], reply: bytes) -> dict[str, Entry]:
    try:
        listing = msgspec.json.decode(reply, type=_Listing)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DownloadError(f"the reply is not a list of files ({error})") from error
    entries = {name[1]: file for file in listing.tree if (name := wanted.fullmatch(file.path))}
    if listing.truncated or not entries:
        raise DownloadError("the list of files is empty or incomplete")
    return entries


def _has_git_hash(sha: str, content: bytes) -> bool:
    blob = b"blob %d\0%b" % (len(content), content)
    return hashlib.sha1(blob, usedforsecurity=False).hexdigest() == sha


def _points_to(content: bytes) -> tuple[str, int] | None:
    """The SHA-256 and the size, if this is a Git LFS pointer."""
    pointer = LFS_POINTER.match(content)
    return (pointer[1].decode(), int(pointer[2])) if pointer else None


def _pointer(is_right: Callable[[bytes], bool], reply: bytes) -> tuple[str, int]:
    if not (is_right(reply) and (pointer := _points_to(reply))):
        raise DownloadError("the reply is not the listed Git LFS pointer")
    return pointer


def _is_file_of(pointer: tuple[str, int], content: bytes) -> bool:
    return (hashlib.sha256(content).hexdigest(), len(content)) == pointer


def _save(path: Path, is_right: Callable[[bytes], bool], reply: bytes) -> None:
    if not is_right(reply):
        raise DownloadError("the reply does not match the published checksum")
    with replacing(path) as scratch:
        scratch.write_bytes(reply)
