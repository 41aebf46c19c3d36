"""The errors that users are meant to read."""

from pathlib import Path


class NbaShotsError(Exception):
    """A failure whose message tells a user what went wrong and what to do about it."""


class InputError(NbaShotsError):
    """A file that cannot be used as it is."""

    def __init__(self, path: Path, cause: str, fix: str) -> None:
        # All three go to the base class so that the error survives the trip back from a worker.
        super().__init__(path, cause, fix)
        self.path, self.cause, self.fix = path, cause, fix

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}. {self.fix}."


class UnusableGameError(NbaShotsError):
    """A game that can be read, but whose numbers would mislead. The caller knows its file."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause, self.fix = cause, fix

    def __str__(self) -> str:
        return f"{self.cause}. {self.fix}."


class SettingsError(NbaShotsError):
    """A setting outside the values that it may take."""


class TooFewGamesError(NbaShotsError):
    """No game can be held out and still leave something to train on."""


def require_setting(holds: bool, message: str) -> None:
    """Refuse a setting with `message` unless the condition on it `holds`."""
    if not holds:
        raise SettingsError(message)
