"""The layering that docs/architecture.md describes."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "nba_shots_dag"
SHARED = {"errors", "atomic", "jobs", "threads", "home", "settings"}
LAYERS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs" / "architecture.md").read_text(), re.M)


def imports_of(package):
    for path in (PACKAGE / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom | ast.Import):
                for name in [getattr(node, "module", None) or node.names[0].name]:
                    yield path.relative_to(PACKAGE).as_posix(), name.split(".")


def test_the_manual_lists_every_package():
    assert set(LAYERS) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}


@pytest.mark.parametrize("package", LAYERS)
def test_a_package_imports_only_from_those_before_it(package):
    allowed = SHARED | set(LAYERS[: LAYERS.index(package) + 1])
    upwards = [
        (file, name)
        for file, name in imports_of(package)
        if name[0] == PACKAGE.name and name[1] not in allowed
    ]
    assert upwards == []


def test_only_the_definitions_and_the_command_know_dagster_and_mlflow():
    found = [(file, name[0]) for package in LAYERS for file, name in imports_of(package)]
    assert {file.split("/")[0] for file, name in found if name == "dagster"} == {"defs", "cli"}
    assert {file for file, name in found if name == "mlflow"} == {"defs/tracker.py"}
