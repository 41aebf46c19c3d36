"""Games, play-by-play and the shot chart from the public mirror of the 2015-16 tracking."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.download import Client, DownloadError, ShowProgress, Tally
from nba_shots_dag.sources.sportvu.reader import peek_game_id

REPOSITORY = "sealneaward/nba-movement-data"
LISTING_URL = f"https://api.github.com/repos/{REPOSITORY}/git/trees/master?recursive=1"
FILES_URL = f"https://raw.githubusercontent.com/{REPOSITORY}/master"
TRACKED_SEASON = "2015-16"
SHOT_CHART = "shots/shots.csv"
# Only these names are taken from the listing, so none can lead out of the data folder.
WANTED = re.compile(r"data/(\w[\w.-]*\.7z|events/[0-9]{10}\.csv|shots/shots\.csv)")
FAILURES_IN_A_ROW = 3


class _Entry(msgspec.Struct):
    path: str
    sha: str


class _Listing(msgspec.Struct):
    tree: list[_Entry]
    truncated: bool = False


@dataclass(frozen=True)
class Mirror:
    """Where the repository's files are listed, as a GitHub tree, and where they are served."""

    client: Client
    listing_url: str = LISTING_URL
    files_url: str = FILES_URL

    def fetch_games(self, data: Path, games: int | None, tally: Tally, show: ShowProgress) -> None:
        """Fetch the shot chart and the earliest `games` games, or all, with their play-by-play."""
        try:
            listing = self.client.fetch(self.listing_url, _hashes_by_name)
        except DownloadError as error:
            tally.failures.append(f"The mirror's files could not be listed. {error}.")
            return
        archives = sorted((name for name in listing if name.endswith(".7z")), key=_date)[:games]
        fetch = partial(self._fetch_file, data, listing, tally)
        show("games", 0, len(archives))
        fetch(SHOT_CHART)
        failures = 0
        for done, archive in enumerate(archives, start=1):
            failures = 0 if fetch(archive) else failures + 1
            if failures == FAILURES_IN_A_ROW:
                tally.failures.append(f"Gave up on the mirror, with {len(archives) - done} to go.")
                return
            # A few of the mirror's archives are empty. The pipeline reports those.
            with suppress(InputError):
                fetch(f"events/{peek_game_id(data / archive)}.csv")
            show("games", done, len(archives))

    def _fetch_file(self, data: Path, listing: dict[str, str], tally: Tally, name: str) -> bool:
        path = data / name
        if name not in listing:
            tally.warnings.append(f"The mirror has no {name}.")
        elif path.is_file() and path.stat().st_size:
            tally.already_there.append(path)
            if _git_hash(path.read_bytes()) != listing[name]:
                tally.warnings.append(
                    f"{path} differs from the mirror's, and was kept. Delete it to fetch it again."
                )
        else:
            try:
                url = f"{self.files_url}/data/{name}"
                self.client.fetch(url, partial(_save, path, listing[name]))
            except DownloadError as error:
                tally.failures.append(f"{error}.")
                return False
            tally.downloaded.append(path)
        return True


def _hashes_by_name(reply: bytes) -> dict[str, str]:
    try:
        listing = msgspec.json.decode(reply, type=_Listing)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DownloadError(f"the reply is not a list of files ({error})") from error
    hashes = {name[1]: file.sha for file in listing.tree if (name := WANTED.fullmatch(file.path))}
    if listing.truncated or not hashes:
        raise DownloadError("the list of files is empty or incomplete")
    return hashes


def _date(archive: str) -> tuple[str, str]:
    """Names begin month.day.year. The few that don't come last."""
    dated = re.match(r"[0-9]{2}\.[0-9]{2}\.([0-9]{4})", archive)
    return (dated[1] if dated else "undated"), archive


def _git_hash(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _save(path: Path, git_hash: str, reply: bytes) -> None:
    if _git_hash(reply) != git_hash:
        raise DownloadError("the reply does not match the mirror's checksum")
    with replacing(path) as scratch:
        scratch.write_bytes(reply)
