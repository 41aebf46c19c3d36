"""Names, counts and figures, made fit to show. The command loads this, so it stays light."""

import string
from collections import Counter
from collections.abc import Mapping
from typing import Any

MISSING = "–"


def printable(text: str) -> str:
    """Without control characters, which would steer a terminal or break an SVG figure."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 shot", "1,200 shots" or, with a `plural`, "2 misses"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def number(value: Any, spec: str) -> str:
    """The value formatted, or a dash if it is missing."""
    return MISSING if _is_missing(value) else format(value, spec)


def fields_of(cell: str) -> dict[str, str | None]:
    """The names in a format string, each with its format."""
    return {name: spec for _, name, spec, _ in string.Formatter().parse(cell) if name}


def filled(cell: str, row: Mapping[str, Any]) -> str:
    """A format string over a row's fields, or a dash if one of them is missing."""
    is_missing = any(_is_missing(row[name]) for name in fields_of(cell))
    return MISSING if is_missing else cell.format_map(row)


def short_names(names: Mapping[int, str]) -> dict[int, str]:
    """Each player's surname, with as much of his first name as tells him from the others."""
    forms = {player_id: _short_forms(name) for player_id, name in names.items()}
    bearers = Counter(form for own in forms.values() for form in own)
    return {
        player_id: next((form for form in own if bearers[form] == 1), names[player_id])
        for player_id, own in forms.items()
    }


def _short_forms(name: str) -> list[str]:
    first, _, rest = name.partition(" ")
    return [rest, f"{first[0]}. {rest}"] if first and rest else [name]


def _is_missing(value: Any) -> bool:
    """Like `pd.isna`, for the answers that are made without loading pandas."""
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT"))
