"""Finding a player or a team from a name as people type it."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.reports.text import printable
from nba_shots_dag.warehouse.reader import Warehouse

MOST_CANDIDATES = 12
LONGEST_NAME = 200
# Unicode does not count these as a plain letter with an accent.
_STROKED = str.maketrans("đðøłı", "ddoli")
# What people call a team, where that is not how a word of its name begins.
_NICKNAMES = {
    "cavs": "cavaliers",
    "clips": "clippers",
    "celts": "celtics",
    "dubs": "warriors",
    "mavs": "mavericks",
    "nola": "orleans",
    "nugs": "nuggets",
    "pels": "pelicans",
    "philly": "philadelphia",
    "raps": "raptors",
    "sixers": "76ers",
    "t wolves": "timberwolves",
    "twolves": "timberwolves",
    "wolves": "timberwolves",
}


@dataclass(frozen=True)
class Named:
    """A player, whose `abbreviation` is empty, or a team."""

    id: int
    name: str
    abbreviation: str = ""


class PlayerNames(dict[int, str]):
    """By id. One whom no roster or scorer names goes by his id."""

    def __missing__(self, player_id: int) -> str:
        return f"Player {player_id}"


class NotFoundError(NbaShotsError):
    """A question about a shot, game, player or team that the warehouse cannot single out."""

    def __str__(self) -> str:
        return printable(super().__str__())


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """Lower-case words without accents or punctuation: "D'Angelo Nenê" gives "dangelo nene"."""
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_STROKED)
    return " ".join(re.sub(r"[^\w\s]", "", letters.replace("-", " ")).split())


def formal_words(typed: str) -> set[str]:
    """The folded words, with each nickname of a team as the word of its name."""
    return {_NICKNAMES.get(word, word) for word in re.findall(r"t wolves|\S+", folded(typed))}


def players(warehouse: Warehouse) -> list[Named]:
    rows = warehouse.rows(
        """SELECT coalesce(player_id, shooter_id) AS id,
            coalesce(player_name, shooter_name, 'Player ' || id) AS name
        FROM players FULL JOIN (
            SELECT shooter_id, max(shooter_name) AS shooter_name FROM shots GROUP BY ALL
        ) ON player_id = shooter_id ORDER BY name, id"""
    )
    return [Named(**row) for row in rows]


def player_names(warehouse: Warehouse) -> PlayerNames:
    return PlayerNames((player.id, player.name) for player in players(warehouse))


def teams(warehouse: Warehouse) -> list[Named]:
    rows = warehouse.rows("SELECT team_id AS id, name, abbreviation FROM teams ORDER BY name")
    return [Named(**row) for row in rows]


def find_player(warehouse: Warehouse, name: str | int) -> Named:
    """The one player with this id, this name or this part of a name."""
    return single(str(name), players(warehouse), "player")


def find_team(warehouse: Warehouse, name: str | int) -> Named:
    """The one team with this id, abbreviation, name or part of a name."""
    return single(str(name), teams(warehouse), "team")


def matching(typed: str, known: Sequence[Named]) -> list[Named]:
    """Those that fit best: by id or full name, else by whole words, else by their beginnings.

    A team's nickname counts as a whole word.
    """
    wanted = folded(typed[:LONGEST_NAME])
    if not wanted:
        return []
    names = {each: folded(each.name) for each in known}
    words = wanted.split()
    formal = formal_words(wanted)
    return (
        [e for e, name in names.items() if wanted in (name, str(e.id), folded(e.abbreviation))]
        or [e for e, name in names.items() if set(words) <= set(name.split())]
        or [e for e, name in names.items() if formal <= set(name.split())]
        or [e for e, name in names.items() if all(f" {word}" in f" {name}" for word in words)]
    )


def resembling(typed: str, known: Sequence[Named]) -> list[Named]:
    """Those that a slip of the finger could have meant, likeliest first."""
    wanted = folded(typed[:LONGEST_NAME])

    def likeness(each: Named) -> float:
        name = folded(each.name)
        spellings = (name, *name.split(), folded(each.abbreviation) or name)
        return max(difflib.SequenceMatcher(None, wanted, other).ratio() for other in spellings)

    scores = {each: likeness(each) for each in known}
    ranked = sorted(known, key=scores.__getitem__, reverse=True)
    return [each for each in ranked[:5] if wanted and scores[each] >= 0.5]


def single(typed: str, known: Sequence[Named], kind: str) -> Named:
    found = matching(typed, known)
    if len(found) == 1:
        return found[0]
    quoted = f'"{typed[:LONGEST_NAME]}"'
    if found:
        raise NotFoundError(
            f"{quoted} fits {len(found)} {kind}s: {_listed(found)}. Give the full name or the id."
        )
    if near := resembling(typed, known):
        raise NotFoundError(f"No {kind} is called {quoted}. Did you mean {_listed(near)}?")
    advice = f"They include {_listed(known)}." if known else "Run the pipeline on some games."
    raise NotFoundError(f"No {kind} of the tracked games is called {quoted}. {advice}")


def _listed(candidates: Sequence[Named]) -> str:
    shown = [f"{each.name} ({each.abbreviation or each.id})" for each in candidates]
    more = len(shown) - MOST_CANDIDATES
    return ", ".join(shown[:MOST_CANDIDATES]) + (f" and {more} more" if more > 0 else "")
