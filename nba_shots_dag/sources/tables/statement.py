"""`game.toml`: which game the tables hold, under which rules, and what their numbers mean."""

import datetime
import json
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import RULE_BOOKS, Competition
from nba_shots_dag.basketball.court import FEET_PER_METRE, Court
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.read_table import start_of
from nba_shots_dag.sources.provider import GameFiles

GAME_FILE = "game.toml"
SEE_THE_MANUAL = "docs/own-tracking.md describes the format"
FEET_IN = {"feet": 1.0, "metres": FEET_PER_METRE, "centimetres": FEET_PER_METRE / 100}
ORIGINS = ("corner", "centre")
_CHOICES = {"rules": (*RULE_BOOKS,), "units": (*FEET_IN,), "origin": ORIGINS}
_AMERICAN = {"meters": "metres", "centimeters": "centimetres", "center": "centre"}
# It names a folder and a partition, and stands before the colon in GAME:EVENT.
_GAME_ID = re.compile(r"(?!unreadable-|.*\.\.)[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
_Name = Annotated[str, msgspec.Meta(min_length=1, max_length=100)]


class Side(msgspec.Struct, forbid_unknown_fields=True):
    team_id: int | _Name
    name: _Name
    abbreviation: _Name


class Statement(msgspec.Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """Nothing that could change a number has a default."""

    game_id: int | str
    date: datetime.date
    competition: _Name
    rules: str
    season: int | _Name
    playoffs: bool
    units: str
    origin: str
    y_axis: Literal["up", "down"]
    """Seen from above with x running to the right. No data shows it, but left and right need it."""
    home: Side
    away: Side
    doubts: list[str] = []

    @property
    def id(self) -> str:
        return str(self.game_id)

    @property
    def league(self) -> Competition:
        return RULE_BOOKS[self.rules].for_league(self.competition)

    def in_feet(self, x: pd.Series, y: pd.Series) -> tuple[pd.Series, pd.Series]:
        """A step along the stated axes, as one along ours."""
        scale = FEET_IN[self.units]
        return x * scale, y * (scale if self.y_axis == "down" else -scale)

    def on_the_court(self, x: pd.Series, y: pd.Series) -> tuple[pd.Series, pd.Series]:
        """Points as `Tracking` has them."""
        (x_ft, y_ft), (x0_ft, y0_ft) = self.in_feet(x, y), self._origin_ft(self.league.court)
        return x_ft + x0_ft, y_ft + y0_ft

    def _origin_ft(self, court: Court) -> np.ndarray:
        share = (0.5, 0.5) if self.origin == "centre" else (0, self.y_axis == "up")
        return np.multiply(share, (court.length_ft, court.width_ft))

    def as_toml(self) -> str:
        return "".join(f"{k} = {_toml(v)}\n" for k, v in msgspec.to_builtins(self).items())


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(inner)}" for key, inner in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


def statement_of(files: GameFiles) -> Statement:
    fix = f"Write one that states the competition, units and origin; {SEE_THE_MANUAL}"
    return read_statement(files.path(GAME_FILE, fix))


def read_statement(path: Path) -> Statement:
    try:
        stated = msgspec.convert(
            tomllib.loads(unicodedata.normalize("NFC", start_of(path))), Statement
        )
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        fix = 'Write lines like units = "feet", with text in straight quotes'
        raise InputError(path, f"it is not valid TOML ({error})", fix) from error
    except msgspec.ValidationError as error:
        cause = f"it does not state a game ({error})"
        fix = "Write it like 2025-10-05" if "$.date" in cause else f"Mend it; {SEE_THE_MANUAL}"
        raise InputError(path, cause, fix) from error
    for key, choices in _CHOICES.items():
        written = getattr(stated, key).strip().lower()
        by_spelling = {choice.lower(): choice for choice in choices}
        if not (choice := by_spelling.get(_AMERICAN.get(written, written))):
            cause = f"{key} is {getattr(stated, key)[:40]!r}"
            raise InputError(path, cause, f"Give one of {', '.join(choices)}")
        setattr(stated, key, choice)
    if not _GAME_ID.fullmatch(stated.id):
        fix = "Use up to 64 letters, digits, hyphens, underscores and single points"
        raise InputError(path, f"game_id is {stated.id[:40]!r}", fix)
    if str(stated.home.team_id) == str(stated.away.team_id):
        raise InputError(path, "home and away have the same team_id", "Give each its own")
    stated.competition = " ".join(stated.competition.split())
    return stated
