"""One spelling for each cell of a table, whichever program and locale saved it."""

import re
import unicodedata
from pathlib import Path

from nba_shots_dag.errors import InputError

TYPOGRAPHY = str.maketrans("\u2018\u2019\u2010\u2011\u2013\u2014\u2212", "''-----")
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", "-"}
# Control characters, and halves of a character that a JSON escape left alone.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff]")


def _number_pattern(decimal_mark: str, group_marks: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{group_marks}][0-9]{{3}})+|[0-9]*)"
    ending = "(?:[eE][+-]?[0-9]+| ?%)?"
    return re.compile(rf"[+-]?{whole}(?:[{decimal_mark}][0-9]+)?(?<=[0-9]){ending}")


NUMBERS = {".": _number_pattern(".", ", '"), ",": _number_pattern(",", ". '")}


def plain_spellings(path: Path, cells: list[str], separator: str) -> list[str | None]:
    """A table's distinct cells as tidy text, numbers like 1234.5, and None for an empty one."""
    tidy = [_tidy(cell) for cell in cells]
    marked = [text for text in tidy if not text.isdigit() and not text[:1].isalpha()]
    numbers = {mark: set(filter(pattern.fullmatch, marked)) for mark, pattern in NUMBERS.items()}
    mark = _decimal_mark(path, numbers, separator)
    plain = {
        text: re.sub(rf"[^0-9eE+%{mark}-]", "", text).replace(",", ".") for text in numbers[mark]
    }
    return [None if text.lower() in MISSING else plain.get(text, text) for text in tidy]


def _tidy(cell: str) -> str:
    if cell.isascii() and cell.isprintable():
        return " ".join(cell.split())
    words = UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", cell)).split()
    return " ".join(words).translate(TYPOGRAPHY)


def _decimal_mark(path: Path, numbers: dict[str, set[str]], separator: str) -> str:
    """A figure like 0,5 or 1,234.5 settles what 1,234 means in the rest of the table."""
    only_with_point, only_with_comma = numbers["."] - numbers[","], numbers[","] - numbers["."]
    either_way = sorted(text for text in numbers["."] & numbers[","] if re.search("[.,]", text))
    if only_with_point and only_with_comma and either_way:
        reason = f"it has both {min(only_with_point)} and {min(only_with_comma)}"
    elif only_with_point or only_with_comma:
        return "," if len(only_with_comma) > len(only_with_point) else "."
    elif separator == "," or not either_way:
        return "."
    else:
        reason = "no other figure shows its decimal mark"
    raise InputError(
        path,
        f"{either_way[0]} could be a fraction or a number of thousands, as {reason}",
        "Save it with decimal points and without thousands separators",
    )
