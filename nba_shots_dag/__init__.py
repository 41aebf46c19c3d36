"""Shot quality, similar plays and shooter profiles from NBA tracking data."""

from importlib import import_module
from typing import Any

# Each is imported at its first use, so that the command starts without pandas.
_MODULES = {
    "NbaShotsError": "nba_shots_dag.errors",
    "open_home": "nba_shots_dag.library.home",
    "read_possessions": "nba_shots_dag.possessions.read",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]
