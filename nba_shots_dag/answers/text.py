"""Names and counts, made fit to show."""


def printable(text: str) -> str:
    """Without control characters, which would steer a terminal or break an SVG figure."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 shot", "1,200 shots" or, with a `plural`, "2 misses"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
