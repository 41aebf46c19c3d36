"""What is declared about a filter, and how its value is read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from nba_shots_dag.errors import SettingsError
from nba_shots_dag.reports.text import printable

Grain = Literal["shots", "actions", "possessions"]
Kind = Literal["team", "player", "choice", "flag", "number", "date", "text"]
_FLAG = {"1": True, "true": True, "0": False, "false": False}


@dataclass(frozen=True)
class Filter:
    name: str
    """As in `--name` and `?name=`."""
    kind: Kind
    of: Literal["games", "any"] | Grain
    """The rows that `sql` is a condition on. It reaches the other grains through them."""
    sql: str
    words: str
    help: str
    choices: Mapping[Any, str] = field(default_factory=dict)
    many: bool = False
    """Whether it may be given several times."""

    @property
    def label(self) -> str:
        return self.name.replace("-", " ").capitalize()

    def read(self, given: Any) -> Any:
        """The value that `given` spells. Names stay as typed until a warehouse is at hand."""
        text = str(given).strip()
        if self.kind in ("choice", "flag"):
            known = {_letters(str(each)): each for each in self.choices} or _FLAG
            if _letters(text) in known:
                return known[_letters(text)]
            wanted = "one of: " + ", ".join(map(str, self.choices or _FLAG))
        elif self.kind == "number":
            if re.fullmatch("[1-9][0-9]{0,5}", text):
                return int(text)
            wanted = "a whole number from 1 to 999999"
        elif self.kind == "date":
            try:
                return date.fromisoformat(text)
            except ValueError:
                wanted = "a date such as 2016-01-22"
        else:
            return text
        raise SettingsError(printable(f'{self.name} is "{text[:60]}"; give {wanted}.'))


def _letters(text: str) -> str:
    """So that "Pull-up", "pull up" and pull_up are one choice."""
    return re.sub("[-_ ]", "", text.casefold())
