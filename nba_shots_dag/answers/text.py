"""Names from users' files, made fit to show."""


def printable(text: str) -> str:
    """Without control characters, which would steer a terminal or break an SVG figure."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
