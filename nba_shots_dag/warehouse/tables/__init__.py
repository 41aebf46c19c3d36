"""The warehouse's tables, each declared once."""

import importlib
import pkgutil

from nba_shots_dag.warehouse.schema import Table


def declared_tables() -> list[Table]:
    modules = (
        importlib.import_module(f".{m.name}", __name__) for m in pkgutil.iter_modules(__path__)
    )
    found = (value for module in modules for value in vars(module).values())
    return list(dict.fromkeys(value for value in found if isinstance(value, Table)))
